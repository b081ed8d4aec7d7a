-- A resume is kept as its own lines. Until a stored one is read again, its text stands in for them.
ALTER TABLE resume ADD COLUMN document TEXT;
ALTER TABLE resume ADD COLUMN reader_version BIGINT NOT NULL DEFAULT 0;
-- The doubtful readings that the user has said are right.
ALTER TABLE resume ADD COLUMN confirmed TEXT NOT NULL DEFAULT '[]';
ALTER TABLE resume DROP COLUMN outline;
