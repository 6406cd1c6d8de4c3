CREATE TABLE notification_channels (
  workspace_id text NOT NULL REFERENCES workspaces ON DELETE CASCADE,
  id text COLLATE "C" NOT NULL,
  name text NOT NULL,
  type text NOT NULL,
  destination text NOT NULL,
  origin text NOT NULL,
  events text[] NOT NULL,
  enabled boolean NOT NULL DEFAULT true,
  disabled_reason text,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (workspace_id, id),
  UNIQUE (workspace_id, name)
);

CREATE TABLE notification_deliveries (
  workspace_id text NOT NULL,
  id text COLLATE "C" NOT NULL,
  channel_id text COLLATE "C" NOT NULL,
  notification json NOT NULL,
  bucket text,
  summarised integer,
  state text NOT NULL DEFAULT 'pending',
  attempts integer NOT NULL DEFAULT 0,
  next_attempt_at timestamptz(3),
  last_attempt_at timestamptz(3),
  last_status integer,
  last_error text,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (workspace_id, id),
  FOREIGN KEY (workspace_id, channel_id) REFERENCES notification_channels ON DELETE CASCADE
);
CREATE INDEX ON notification_deliveries (workspace_id, channel_id, id);
CREATE INDEX ON notification_deliveries (workspace_id, channel_id, bucket);
CREATE INDEX ON notification_deliveries (workspace_id, channel_id, next_attempt_at) WHERE next_attempt_at IS NOT NULL;
