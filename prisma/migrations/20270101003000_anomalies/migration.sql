CREATE TABLE anomaly_hours (
  workspace_id text NOT NULL REFERENCES workspaces ON DELETE CASCADE,
  key_id text COLLATE "C" NOT NULL,
  tool_name text COLLATE "C" NOT NULL,
  metric text COLLATE "C" NOT NULL,
  start double precision NOT NULL,
  total double precision NOT NULL,
  calls double precision NOT NULL,
  first_at double precision NOT NULL,
  last_at double precision NOT NULL,
  risky boolean NOT NULL,
  run_id text,
  imported boolean NOT NULL,
  expected double precision NOT NULL,
  forecast jsonb,
  PRIMARY KEY (workspace_id, key_id, tool_name, metric, start)
) WITH (fillfactor = 80);

CREATE TABLE anomaly_stale_series (
  workspace_id text NOT NULL REFERENCES workspaces ON DELETE CASCADE,
  key_id text COLLATE "C" NOT NULL,
  tool_name text COLLATE "C" NOT NULL,
  metric text COLLATE "C" NOT NULL,
  start double precision NOT NULL,
  PRIMARY KEY (workspace_id, key_id, tool_name, metric)
);

CREATE TABLE anomaly_paths (
  workspace_id text NOT NULL REFERENCES workspaces ON DELETE CASCADE,
  path text COLLATE "C" NOT NULL,
  first_seen double precision NOT NULL,
  PRIMARY KEY (workspace_id, path)
);

CREATE TABLE anomalies (
  workspace_id text NOT NULL REFERENCES workspaces ON DELETE CASCADE,
  id text COLLATE "C" NOT NULL,
  kind text NOT NULL,
  subject text COLLATE "C" NOT NULL,
  quota text COLLATE "C",
  key_id text COLLATE "C" NOT NULL,
  tool_name text NOT NULL,
  from_tool text,
  run_id text,
  conversation_id text,
  first_seen double precision NOT NULL,
  last_seen double precision NOT NULL,
  count double precision NOT NULL,
  observed double precision NOT NULL,
  baseline double precision NOT NULL,
  z_score double precision NOT NULL,
  risky boolean NOT NULL,
  imported boolean NOT NULL,
  severity integer NOT NULL,
  logged_severity integer,
  status text NOT NULL,
  snoozed_until timestamptz(3),
  snoozed_by text,
  rule_id text,
  PRIMARY KEY (workspace_id, id)
);
CREATE INDEX anomalies_feed ON anomalies (workspace_id, status, severity, last_seen, id);
CREATE INDEX anomalies_subject ON anomalies (workspace_id, subject, last_seen);
CREATE INDEX anomalies_quota ON anomalies (workspace_id, quota) WHERE quota IS NOT NULL;
CREATE INDEX anomalies_unlogged ON anomalies (workspace_id)
  WHERE NOT imported AND status <> 'withdrawn' AND (logged_severity IS NULL OR severity > greatest(logged_severity, 1));

CREATE TABLE anomaly_notes (
  workspace_id text NOT NULL,
  anomaly_id text COLLATE "C" NOT NULL,
  id text COLLATE "C" NOT NULL,
  author text NOT NULL,
  action text NOT NULL,
  text text,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (workspace_id, anomaly_id, id),
  FOREIGN KEY (workspace_id, anomaly_id) REFERENCES anomalies ON DELETE CASCADE
);

CREATE TABLE anomaly_snoozes (
  workspace_id text PRIMARY KEY REFERENCES workspaces ON DELETE CASCADE,
  snoozed_until timestamptz(3) NOT NULL,
  snoozed_by text NOT NULL
);

CREATE TABLE imports (
  workspace_id text NOT NULL REFERENCES workspaces ON DELETE CASCADE,
  id text COLLATE "C" NOT NULL,
  name text,
  state text NOT NULL,
  digest text,
  calls integer NOT NULL DEFAULT 0,
  scored integer NOT NULL DEFAULT 0,
  first_at double precision,
  last_at double precision,
  created_by text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  updated_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (workspace_id, id),
  UNIQUE (workspace_id, digest)
);

-- No foreign key: checking one for each row would double the time of an import.
CREATE TABLE imported_calls (
  workspace_id text COLLATE "C" NOT NULL,
  import_id text COLLATE "C" NOT NULL,
  at double precision NOT NULL,
  line integer NOT NULL,
  tool_name text NOT NULL,
  key_name text NOT NULL,
  run_id text,
  conversation_id text,
  args_digest text,
  egress boolean NOT NULL,
  cost_micros double precision NOT NULL,
  PRIMARY KEY (workspace_id, import_id, at, line)
);
