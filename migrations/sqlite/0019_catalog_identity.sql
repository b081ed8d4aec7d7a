-- Equal for the addresses of one posting. Filled when stored postings are read again.
ALTER TABLE job ADD COLUMN link_key TEXT;

-- Each finds the open firsts that are like a job, without reading through their copies.
DROP INDEX job_by_role;
DROP INDEX job_by_body;
DROP INDEX job_duplicates;
CREATE INDEX job_by_link ON job (link_key, duplicate_of, closed_at);
CREATE INDEX job_by_role ON job (role_key, duplicate_of, closed_at, origin);
CREATE INDEX job_by_body ON job (body_key, duplicate_of, closed_at, company_slug, role_key);
CREATE INDEX job_duplicates ON job (duplicate_of, origin) WHERE duplicate_of IS NOT NULL;

-- Since when every read has been told that there is no such board.
ALTER TABLE source ADD COLUMN gone_since BIGINT;

-- A job's role changes with its posting and with the rules, so a dismissal keeps no copy of it.
DROP INDEX dismissal_by_role;
ALTER TABLE dismissal DROP COLUMN role_key;

-- Two reads at once could close open postings, which "not modified" then kept closed.
UPDATE source SET validators = '{}';
