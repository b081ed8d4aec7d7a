-- The address of the removed source that listed a job, which can close it if it is followed again.
ALTER TABLE job ADD COLUMN former_source TEXT;
CREATE INDEX job_by_former_source ON job (former_source) WHERE former_source IS NOT NULL;
