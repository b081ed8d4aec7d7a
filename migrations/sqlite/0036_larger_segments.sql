-- A large batch of postings becomes one segment of the index, and not several that must be merged.
INSERT INTO job_search (job_search, rank) VALUES ('hashsize', 16777216);
