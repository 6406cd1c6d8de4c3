-- A replica of an older version would take the new fingerprints for none, and let planted values through.
-- Its commits name this column, so from here on they fail and its callers get 503.
ALTER TABLE log_heads RENAME COLUMN at TO last_at;
