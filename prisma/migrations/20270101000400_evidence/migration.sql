CREATE TABLE log_checkpoints (
  workspace_id text COLLATE "C" NOT NULL,
  seq bigint NOT NULL,
  jws text NOT NULL,
  PRIMARY KEY (workspace_id, seq)
);
