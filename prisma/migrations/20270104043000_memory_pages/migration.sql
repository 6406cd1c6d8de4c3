CREATE TABLE memory_pages (
  workspace_id text COLLATE "C" NOT NULL,
  key text COLLATE "C" NOT NULL,
  number integer NOT NULL,
  data bytea NOT NULL,
  PRIMARY KEY (workspace_id, key, number)
);
-- Keyed hashes do not compress.
ALTER TABLE memory_pages ALTER COLUMN data SET STORAGE EXTERNAL;

-- A foreign key would look for pages once for every deleted cell, and few cells have any.
CREATE FUNCTION delete_memory_pages() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM memory_pages WHERE ctid = ANY(ARRAY(
    SELECT page.ctid FROM gone, LATERAL (
      SELECT ctid FROM memory_pages WHERE workspace_id = gone.workspace_id AND key = gone.key OFFSET 0) AS page
    WHERE gone.key LIKE 'm:%'));
  RETURN NULL;
END $$;

CREATE TRIGGER delete_memory_pages AFTER DELETE ON cells REFERENCING OLD TABLE AS gone
  FOR EACH STATEMENT EXECUTE FUNCTION delete_memory_pages();
