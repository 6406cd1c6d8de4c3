CREATE TABLE users (
  id text PRIMARY KEY,
  email text NOT NULL,
  name text NOT NULL,
  password_hash text,
  sso_subject text,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE UNIQUE INDEX users_email_key ON users (email);
CREATE UNIQUE INDEX users_sso_subject_key ON users (sso_subject);

CREATE TABLE sessions (
  id text PRIMARY KEY,
  user_id text NOT NULL REFERENCES users (id) ON DELETE CASCADE ON UPDATE CASCADE,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  expires_at timestamptz(3) NOT NULL
);
CREATE INDEX sessions_user_id_idx ON sessions (user_id);

CREATE TABLE memberships (
  workspace_id text NOT NULL,
  id text NOT NULL,
  email text NOT NULL,
  user_id text REFERENCES users (id) ON DELETE CASCADE ON UPDATE CASCADE,
  role text NOT NULL,
  can_approve boolean NOT NULL DEFAULT false,
  invitation_hash text,
  invited_by text,
  invitation_expires_at timestamptz(3),
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  last_active_at timestamptz(3),
  PRIMARY KEY (workspace_id, id)
);
CREATE UNIQUE INDEX memberships_workspace_id_email_key ON memberships (workspace_id, email);
CREATE UNIQUE INDEX memberships_invitation_hash_key ON memberships (invitation_hash);
CREATE INDEX memberships_user_id_idx ON memberships (user_id);

CREATE TABLE access_tokens (
  workspace_id text NOT NULL,
  id text NOT NULL,
  membership_id text NOT NULL,
  name text NOT NULL,
  role text NOT NULL,
  hash text NOT NULL,
  hint text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  expires_at timestamptz(3),
  last_used_at timestamptz(3),
  PRIMARY KEY (workspace_id, id),
  CONSTRAINT access_tokens_workspace_id_membership_id_fkey FOREIGN KEY (workspace_id, membership_id)
    REFERENCES memberships (workspace_id, id) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE UNIQUE INDEX access_tokens_hash_key ON access_tokens (hash);
CREATE INDEX access_tokens_workspace_id_membership_id_idx ON access_tokens (workspace_id, membership_id);

CREATE TABLE sign_in_counters (
  subject text PRIMARY KEY,
  attempts integer NOT NULL,
  resets_at timestamptz(3) NOT NULL
);

CREATE TABLE setup_links (
  hash text PRIMARY KEY,
  expires_at timestamptz(3) NOT NULL
);
