-- What a resume has beside its facts: its own headings and its other sections.
ALTER TABLE resume ADD COLUMN outline TEXT NOT NULL DEFAULT '{}';
-- Corrections of its history wait here while another resume is the default.
ALTER TABLE resume ADD COLUMN corrections TEXT;

-- The latest tailored resume and prep packet for each job.
CREATE TABLE document (
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    job_id TEXT NOT NULL REFERENCES job ON DELETE CASCADE,
    purpose TEXT NOT NULL,
    -- No reference: what was paid for outlives the resume that it came from.
    resume_id TEXT NOT NULL,
    -- Of the profile and the posting that it was made from.
    stamp TEXT NOT NULL,
    -- Of those and the request. It is the ledger's reference too.
    reference TEXT NOT NULL,
    model TEXT NOT NULL,
    made_at BIGINT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (account_id, job_id, purpose)
);
CREATE INDEX document_by_job ON document (job_id);
