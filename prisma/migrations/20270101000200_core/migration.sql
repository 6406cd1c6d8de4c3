CREATE TABLE workspaces (
  id text PRIMARY KEY,
  name text NOT NULL,
  settings jsonb NOT NULL DEFAULT '{}',
  break_glass jsonb,
  registry_version integer NOT NULL DEFAULT 0,
  matchers jsonb NOT NULL DEFAULT '{}',
  created_at timestamptz(3) NOT NULL DEFAULT now()
);

CREATE TABLE agent_keys (
  workspace_id text NOT NULL REFERENCES workspaces ON DELETE CASCADE,
  id text COLLATE "C" NOT NULL,
  name text NOT NULL,
  hash text NOT NULL UNIQUE,
  hint text NOT NULL,
  scopes text[] NOT NULL DEFAULT '{}',
  template text,
  policy_id text,
  mode text NOT NULL DEFAULT 'enforce',
  options jsonb NOT NULL DEFAULT '{}',
  expires_at timestamptz(3),
  revoked_at timestamptz(3),
  created_by text,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (workspace_id, id)
);

CREATE TABLE policies (
  workspace_id text NOT NULL REFERENCES workspaces ON DELETE CASCADE,
  id text COLLATE "C" NOT NULL,
  name text NOT NULL,
  is_default boolean NOT NULL DEFAULT false,
  default_verdict text NOT NULL DEFAULT 'allow',
  shadow_mode boolean NOT NULL DEFAULT false,
  inherit_default boolean NOT NULL DEFAULT true,
  version integer NOT NULL DEFAULT 0,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  updated_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (workspace_id, id),
  UNIQUE (workspace_id, name)
);
CREATE UNIQUE INDEX policies_one_default ON policies (workspace_id) WHERE is_default;

CREATE TABLE rules (
  workspace_id text NOT NULL,
  id text COLLATE "C" NOT NULL,
  policy_id text COLLATE "C" NOT NULL,
  spec jsonb NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  updated_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (workspace_id, id),
  FOREIGN KEY (workspace_id, policy_id) REFERENCES policies ON DELETE CASCADE
);

CREATE TABLE tools (
  workspace_id text NOT NULL REFERENCES workspaces ON DELETE CASCADE,
  id text COLLATE "C" NOT NULL,
  tool_id text COLLATE "C" NOT NULL,
  enabled boolean NOT NULL DEFAULT true,
  spec json NOT NULL,
  schema_hash text,
  version integer NOT NULL DEFAULT 1,
  mcp_server_id text,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  updated_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (workspace_id, id),
  UNIQUE (workspace_id, tool_id)
);

CREATE TABLE freezes (
  workspace_id text NOT NULL REFERENCES workspaces ON DELETE CASCADE,
  id text COLLATE "C" NOT NULL,
  target text NOT NULL,
  target_id text NOT NULL,
  reason text NOT NULL,
  created_by text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (workspace_id, id),
  UNIQUE (workspace_id, target, target_id)
);

CREATE TABLE signing_keys (
  id text COLLATE "C" PRIMARY KEY,
  public_jwk jsonb NOT NULL,
  private_key text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  retired_at timestamptz(3)
);

-- The tables below are written for every decision, so they have no foreign keys and compare text bytewise.

CREATE TABLE log_heads (
  workspace_id text COLLATE "C" PRIMARY KEY,
  seq bigint NOT NULL DEFAULT 0,
  at bigint NOT NULL DEFAULT 0,
  hash text NOT NULL DEFAULT '',
  folded_seq bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 50);

CREATE TABLE events (
  workspace_id text COLLATE "C" NOT NULL,
  seq bigint NOT NULL,
  at bigint NOT NULL,
  body text NOT NULL,
  hash text NOT NULL,
  PRIMARY KEY (workspace_id, seq)
);

CREATE TABLE payloads (
  workspace_id text COLLATE "C" NOT NULL,
  seq bigint NOT NULL,
  kind text COLLATE "C" NOT NULL,
  data text NOT NULL,
  expires_at bigint,
  PRIMARY KEY (workspace_id, seq, kind)
);
CREATE INDEX payloads_expiry ON payloads (workspace_id, expires_at) WHERE expires_at IS NOT NULL;

CREATE TABLE cells (
  workspace_id text COLLATE "C" NOT NULL,
  key text COLLATE "C" NOT NULL,
  seq bigint NOT NULL,
  value text NOT NULL,
  expires_at bigint,
  PRIMARY KEY (workspace_id, key)
) WITH (fillfactor = 70);
CREATE INDEX cells_expiry ON cells (workspace_id, expires_at) WHERE expires_at IS NOT NULL;
-- Digests and ciphertext hardly compress, and trying would slow the commit that carries them.
ALTER TABLE cells ALTER COLUMN value SET STORAGE EXTERNAL;
ALTER TABLE payloads ALTER COLUMN data SET STORAGE EXTERNAL;

CREATE TABLE log_cursors (
  workspace_id text COLLATE "C" NOT NULL,
  name text NOT NULL,
  seq bigint NOT NULL DEFAULT 0,
  PRIMARY KEY (workspace_id, name)
) WITH (fillfactor = 50);

CREATE TABLE event_terms (
  workspace_id text COLLATE "C" NOT NULL,
  term text COLLATE "C" NOT NULL,
  last_seq bigint NOT NULL,
  offsets text NOT NULL,
  PRIMARY KEY (workspace_id, term, last_seq)
);
ALTER TABLE event_terms ALTER COLUMN offsets SET STORAGE EXTERNAL;

CREATE TABLE runs (
  workspace_id text COLLATE "C" NOT NULL,
  run_id text COLLATE "C" NOT NULL,
  first_seq bigint NOT NULL,
  last_seq bigint NOT NULL,
  started_at bigint NOT NULL,
  last_at bigint NOT NULL,
  key_id text NOT NULL,
  agent_id text,
  user_id text,
  tenant_id text,
  conversation_id text,
  calls integer NOT NULL,
  model_calls integer NOT NULL,
  flagged integer NOT NULL,
  held integer NOT NULL,
  denied integer NOT NULL,
  chains integer NOT NULL,
  cost_micros bigint NOT NULL,
  PRIMARY KEY (workspace_id, run_id)
);
CREATE INDEX runs_workspace_id_last_seq_idx ON runs (workspace_id, last_seq);
CREATE INDEX runs_stopped ON runs (workspace_id, last_seq) WHERE denied > 0 OR held > 0 OR chains > 0;

CREATE TABLE rollups (
  workspace_id text COLLATE "C" NOT NULL,
  dimension text COLLATE "C" NOT NULL,
  bucket_seconds integer NOT NULL,
  bucket bigint NOT NULL,
  value text COLLATE "C" NOT NULL,
  allow integer NOT NULL,
  audit integer NOT NULL,
  sanitize integer NOT NULL,
  pending_approval integer NOT NULL,
  deny integer NOT NULL,
  shadowed integer NOT NULL,
  limit_hits integer NOT NULL,
  cost_micros bigint NOT NULL,
  last_at bigint NOT NULL,
  PRIMARY KEY (workspace_id, dimension, bucket_seconds, bucket, value)
) WITH (fillfactor = 70);

CREATE TABLE discovered_tools (
  workspace_id text COLLATE "C" NOT NULL,
  name text COLLATE "C" NOT NULL,
  calls integer NOT NULL,
  key_id text NOT NULL,
  first_at bigint NOT NULL,
  last_at bigint NOT NULL,
  definition_seq bigint,
  PRIMARY KEY (workspace_id, name)
);

CREATE TABLE approvals (
  workspace_id text COLLATE "C" NOT NULL,
  seq bigint NOT NULL,
  state text NOT NULL,
  expires_at bigint NOT NULL,
  run_id text,
  record jsonb NOT NULL,
  PRIMARY KEY (workspace_id, seq)
);
CREATE INDEX approvals_workspace_id_state_expires_at_idx ON approvals (workspace_id, state, expires_at);
