CREATE TABLE data_keys (
  name text PRIMARY KEY,
  salt text NOT NULL,
  wrapped text NOT NULL
);
