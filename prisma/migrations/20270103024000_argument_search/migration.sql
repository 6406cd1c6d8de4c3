CREATE TABLE argument_segments (
  workspace_id text NOT NULL,
  last_seq bigint NOT NULL,
  first_seq bigint NOT NULL,
  deletions integer NOT NULL DEFAULT 0,
  indexed_deletions integer,
  PRIMARY KEY (workspace_id, last_seq)
);

CREATE TABLE argument_words (
  workspace_id text NOT NULL,
  bucket integer NOT NULL,
  last_seq bigint NOT NULL,
  postings text NOT NULL,
  PRIMARY KEY (workspace_id, bucket, last_seq)
);

-- Whatever deletes arguments, their segment is indexed again, so that no trace of their words stays.
CREATE FUNCTION count_deleted_arguments() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  UPDATE argument_segments SET deletions = deletions + 1 WHERE (workspace_id, last_seq) IN (
    SELECT workspace_id,
      (SELECT min(last_seq) FROM argument_segments WHERE workspace_id = gone.workspace_id AND last_seq >= gone.seq)
    FROM gone WHERE kind = 'arguments');
  RETURN NULL;
END $$;

CREATE TRIGGER count_deleted_arguments AFTER DELETE ON payloads REFERENCING OLD TABLE AS gone
  FOR EACH STATEMENT EXECUTE FUNCTION count_deleted_arguments();
