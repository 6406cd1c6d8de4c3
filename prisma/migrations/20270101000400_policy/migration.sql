CREATE TABLE policy_changes (
  workspace_id text NOT NULL,
  policy_id text COLLATE "C" NOT NULL,
  version integer NOT NULL,
  position integer NOT NULL,
  change jsonb NOT NULL,
  author text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (workspace_id, policy_id, version, position),
  FOREIGN KEY (workspace_id, policy_id) REFERENCES policies ON DELETE CASCADE
);

CREATE TABLE tool_versions (
  workspace_id text NOT NULL,
  registry_id text COLLATE "C" NOT NULL,
  version integer NOT NULL,
  definition json NOT NULL,
  schema_hash text,
  author text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (workspace_id, registry_id, version),
  FOREIGN KEY (workspace_id, registry_id) REFERENCES tools ON DELETE CASCADE
);

CREATE TABLE tool_names (
  workspace_id text NOT NULL,
  folded text COLLATE "C" NOT NULL,
  registry_id text COLLATE "C" NOT NULL,
  PRIMARY KEY (workspace_id, folded),
  FOREIGN KEY (workspace_id, registry_id) REFERENCES tools ON DELETE CASCADE
);
CREATE INDEX tool_names_by_tool ON tool_names (workspace_id, registry_id);
