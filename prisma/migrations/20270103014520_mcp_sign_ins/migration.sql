CREATE TABLE mcp_sign_ins (
  workspace_id text NOT NULL,
  id text NOT NULL,
  member_id text NOT NULL,
  key_id text NOT NULL,
  client_id text NOT NULL,
  client_name text NOT NULL,
  redirect_host text NOT NULL,
  server text,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  CONSTRAINT mcp_sign_ins_pkey PRIMARY KEY (workspace_id, id),
  CONSTRAINT mcp_sign_ins_workspace_id_member_id_fkey FOREIGN KEY (workspace_id, member_id)
    REFERENCES memberships (workspace_id, id) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE UNIQUE INDEX mcp_sign_ins_id_key ON mcp_sign_ins (id);
CREATE INDEX mcp_sign_ins_workspace_id_member_id_idx ON mcp_sign_ins (workspace_id, member_id);

CREATE TABLE oauth_records (
  kind text NOT NULL,
  hash text NOT NULL,
  sign_in_id text,
  payload text NOT NULL,
  consumed_at timestamptz(3),
  expires_at timestamptz(3) NOT NULL,
  CONSTRAINT oauth_records_pkey PRIMARY KEY (kind, hash),
  CONSTRAINT oauth_records_sign_in_id_fkey FOREIGN KEY (sign_in_id)
    REFERENCES mcp_sign_ins (id) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE INDEX oauth_records_sign_in_id_idx ON oauth_records (sign_in_id);
