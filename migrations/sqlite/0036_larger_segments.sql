-- FTS5 writes a segment whenever it holds this many bytes of new words, 1 MB by default. With room
-- for the largest batch of postings, each becomes one segment, and less must be merged.
INSERT INTO job_search (job_search, rank) VALUES ('hashsize', 16777216);
