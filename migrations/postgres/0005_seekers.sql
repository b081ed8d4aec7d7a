CREATE TABLE profile (
    account_id TEXT PRIMARY KEY REFERENCES account ON DELETE CASCADE,
    preferences TEXT,
    work_rights TEXT,
    needs_sponsorship BOOLEAN,
    -- Resume facts that the user overrode. They are here, so that they outlive an upload.
    corrections TEXT
);

CREATE TABLE resume (
    id TEXT PRIMARY KEY,
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    is_default BOOLEAN NOT NULL,
    file_name TEXT NOT NULL,
    mime TEXT NOT NULL,
    size_bytes BIGINT NOT NULL,
    hash TEXT NOT NULL,
    uploaded_at BIGINT NOT NULL,
    parsed_by TEXT NOT NULL,
    facts TEXT NOT NULL,
    warnings TEXT NOT NULL,
    text TEXT NOT NULL,
    bytes BYTEA NOT NULL
);
CREATE INDEX resume_by_account ON resume (account_id);
CREATE UNIQUE INDEX resume_default ON resume (account_id) WHERE is_default;

-- Form questions that a pack could not answer.
CREATE TABLE open_question (
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    key TEXT NOT NULL,
    question TEXT NOT NULL,
    options TEXT NOT NULL,
    asked_at BIGINT NOT NULL,
    PRIMARY KEY (account_id, key)
);

-- Files behind short-lived links.
CREATE TABLE download (
    id TEXT PRIMARY KEY,
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    expires_at BIGINT NOT NULL,
    file_name TEXT NOT NULL,
    mime TEXT NOT NULL,
    bytes BYTEA NOT NULL
);

CREATE TABLE board_entry (
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    job_id TEXT NOT NULL REFERENCES job ON DELETE CASCADE,
    stage TEXT NOT NULL,
    note TEXT,
    added_at BIGINT NOT NULL,
    -- Breaks ties in added_at.
    position BIGINT NOT NULL,
    applied_at BIGINT,
    PRIMARY KEY (account_id, job_id)
);
CREATE INDEX board_entry_by_job ON board_entry (job_id);

-- Every report on a job. The daily limit counts these, so they outlive the entry and the job.
CREATE TABLE board_event (
    id TEXT COLLATE "C" PRIMARY KEY,
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    job_id TEXT NOT NULL,
    stage TEXT NOT NULL,
    at BIGINT NOT NULL,
    by_agent BOOLEAN NOT NULL,
    note TEXT,
    confirmation TEXT,
    questions TEXT NOT NULL
);
CREATE INDEX board_event_by_stage ON board_event (account_id, stage, at);
CREATE INDEX board_event_by_job ON board_event (account_id, job_id);

-- Fit results and letters. One holds while its stamp equals that of its inputs.
CREATE TABLE computed (
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    job_id TEXT NOT NULL REFERENCES job ON DELETE CASCADE,
    kind TEXT NOT NULL,
    stamp TEXT NOT NULL,
    model TEXT NOT NULL,
    computed_at BIGINT NOT NULL,
    score BIGINT,
    value TEXT NOT NULL,
    PRIMARY KEY (account_id, job_id, kind)
);
CREATE INDEX computed_by_job ON computed (job_id);

-- One row for each use of an hourly budget.
CREATE TABLE budget_use (
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    kind TEXT NOT NULL,
    at BIGINT NOT NULL
);
CREATE INDEX budget_use_by_account ON budget_use (account_id, kind, at);
