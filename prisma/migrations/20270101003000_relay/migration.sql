CREATE TABLE providers (
  workspace_id text NOT NULL REFERENCES workspaces ON DELETE CASCADE,
  id text COLLATE "C" NOT NULL,
  name text NOT NULL,
  protocol text NOT NULL,
  base_url text NOT NULL,
  api_key text,
  api_key_hint text,
  models text[] NOT NULL,
  prices jsonb NOT NULL DEFAULT '[]',
  timeout_seconds integer NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (workspace_id, id),
  UNIQUE (workspace_id, name)
);

-- No foreign key: checking one for every model call costs more than the row, and the rows lapse by themselves.
CREATE TABLE memos (
  workspace_id text COLLATE "C" NOT NULL,
  key text COLLATE "C" NOT NULL,
  value text NOT NULL,
  expires_at bigint NOT NULL,
  PRIMARY KEY (workspace_id, key)
);
CREATE INDEX memos_workspace_id_expires_at_idx ON memos (workspace_id, expires_at);
