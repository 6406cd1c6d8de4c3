ALTER TABLE anomaly_hours ADD COLUMN slots double precision[];

ALTER TABLE anomaly_paths
  ADD COLUMN import_id text NOT NULL DEFAULT '',
  DROP CONSTRAINT anomaly_paths_pkey,
  ADD PRIMARY KEY (workspace_id, path, import_id);

ALTER TABLE anomalies
  ADD COLUMN destination text,
  ADD COLUMN import_id text,
  ADD COLUMN muted boolean NOT NULL DEFAULT false;
CREATE INDEX anomalies_muted ON anomalies (workspace_id) WHERE muted AND status IN ('open', 'snoozed');
CREATE INDEX anomalies_snoozed ON anomalies (workspace_id, snoozed_until) WHERE snoozed_until IS NOT NULL;
CREATE INDEX anomalies_new_hosts ON anomalies (workspace_id, first_seen) WHERE kind = 'novel_destination';

ALTER TABLE imports ADD COLUMN undoable boolean NOT NULL DEFAULT false;
ALTER TABLE imported_calls ADD COLUMN destinations text[] NOT NULL DEFAULT '{}', ADD COLUMN output_digest text;

CREATE TABLE imported_hours (
  workspace_id text NOT NULL REFERENCES workspaces ON DELETE CASCADE,
  import_id text NOT NULL,
  key_id text COLLATE "C" NOT NULL,
  tool_name text COLLATE "C" NOT NULL,
  metric text COLLATE "C" NOT NULL,
  start double precision NOT NULL,
  total double precision NOT NULL,
  calls double precision NOT NULL,
  slots double precision[],
  PRIMARY KEY (workspace_id, import_id, key_id, tool_name, metric, start)
);

-- The hosts that were reached before the feed looked for new ones are not new. An entry's first verdict is its own.
INSERT INTO anomaly_paths (workspace_id, path, first_seen)
SELECT workspace_id, 'host ' || host, min(at)
FROM events, json_array_elements_text(substring(body FROM '"destinations":(\[(?:"(?:[^"\\]|\\.)*",?)*\])')::json) AS host
WHERE strpos(body, '"destinations":[') > 0 AND strpos(body, '"type":"decision"') > 0 AND strpos(body, '"ran_anyway":true') = 0
  AND substring(body FROM '"verdict":"(\w+)"') IN ('allow', 'audit', 'sanitize') AND host NOT IN ('?', '(unknown)')
  AND workspace_id IN (SELECT id FROM workspaces)
GROUP BY workspace_id, host;
