-- One row can hold the changes of a whole policy file. Decisions wait while it is written, so it is neither converted nor compressed.
ALTER TABLE policy_changes ALTER COLUMN change TYPE json;
ALTER TABLE policy_changes ALTER COLUMN change SET STORAGE EXTERNAL;
