-- An interview outlives its invitations. The latest one names the link.
ALTER TABLE interview ADD COLUMN invitation_id TEXT NOT NULL DEFAULT '';
ALTER TABLE interview ADD COLUMN is_cancelled BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE interview SET invitation_id = id;

-- An invitation while its mail is being sent. It reaches its interview only once that has worked.
CREATE TABLE pending_invitation (
    id TEXT PRIMARY KEY,
    interview_id TEXT NOT NULL,
    job_id TEXT NOT NULL REFERENCES hiring_job ON DELETE CASCADE,
    candidate_id TEXT NOT NULL REFERENCES candidate ON DELETE CASCADE,
    began_at BIGINT NOT NULL,
    UNIQUE (candidate_id, job_id)
);
DELETE FROM interview WHERE delivery = 'pending' AND consented_at IS NULL;
-- Frees what is still held for those, and for candidates who have been erased.
UPDATE work SET due_at = 0 WHERE kind = 'release_invitation';

-- A model was to read the answer for a follow-up question, and gave no reply.
ALTER TABLE interview_turn ADD COLUMN model_failed BOOLEAN NOT NULL DEFAULT FALSE;

-- The questions that a job had before an edit, which an applicant may still have open.
CREATE TABLE former_form (
    id TEXT PRIMARY KEY,
    job_id TEXT NOT NULL REFERENCES hiring_job ON DELETE CASCADE,
    questions TEXT NOT NULL
);
CREATE INDEX former_form_by_job ON former_form (job_id);

-- Jobs follow their organisation's name. Its earlier names are its slug, and those in its log.
UPDATE hiring_job SET company = (SELECT name FROM organisation WHERE id = hiring_job.org_id)
WHERE company = (SELECT slug FROM organisation WHERE id = hiring_job.org_id)
    OR EXISTS (SELECT 1 FROM activity
        WHERE account_id = hiring_job.org_id AND summary = 'Named it ' || hiring_job.company);

-- The log called everyone who joined "You".
UPDATE activity
SET actor_name = coalesce((SELECT email FROM account WHERE id = activity.target), 'A former member')
WHERE account_id IN (SELECT id FROM organisation) AND action = 'join' AND actor_name = 'You';
