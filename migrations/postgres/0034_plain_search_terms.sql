-- A vector barely compresses, and a phrase is tested against each that has its words.
ALTER TABLE job_search ALTER COLUMN terms SET STORAGE EXTERNAL;
