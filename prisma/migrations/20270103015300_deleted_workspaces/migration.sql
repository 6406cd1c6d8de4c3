CREATE TABLE deleted_workspaces (
  id text PRIMARY KEY,
  name text NOT NULL,
  deleted_by text NOT NULL,
  deleted_at timestamptz(3) NOT NULL DEFAULT now(),
  last_seq bigint NOT NULL,
  last_hash text NOT NULL,
  purged boolean NOT NULL DEFAULT false
);
