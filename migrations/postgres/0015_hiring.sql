-- All that is known of a candidate hangs from their row, so deleting it erases them.

CREATE TABLE hiring_job (
    id TEXT PRIMARY KEY,
    org_id TEXT NOT NULL REFERENCES organisation ON DELETE CASCADE,
    title TEXT NOT NULL,
    company TEXT NOT NULL,
    location TEXT NOT NULL,
    description TEXT NOT NULL,
    -- Those of its application form.
    questions TEXT NOT NULL,
    status TEXT NOT NULL,
    -- Changes with anything that a score depends on.
    stamp TEXT NOT NULL,
    published_at BIGINT,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL
);
CREATE INDEX hiring_job_by_org ON hiring_job (org_id);

CREATE TABLE candidate (
    id TEXT PRIMARY KEY,
    org_id TEXT NOT NULL REFERENCES organisation ON DELETE CASCADE,
    name TEXT NOT NULL,
    email TEXT,
    phone TEXT,
    title TEXT,
    company TEXT,
    location TEXT,
    -- The folded words of the name, and the last digits of the phone: what duplicates share.
    name_key TEXT NOT NULL,
    phone_key TEXT,
    -- The folded words by which they are looked up.
    words TEXT NOT NULL,
    -- Of the resume's text; NULL without one.
    resume_hash TEXT,
    flags TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    -- The retention period runs from here.
    active_at BIGINT NOT NULL
);
CREATE INDEX candidate_by_activity ON candidate (org_id, active_at);
CREATE INDEX candidate_by_email ON candidate (org_id, email);
CREATE INDEX candidate_by_name ON candidate (org_id, name_key);
CREATE INDEX candidate_by_phone ON candidate (org_id, phone_key);
CREATE INDEX candidate_by_resume ON candidate (org_id, resume_hash);

CREATE TABLE candidate_resume (
    candidate_id TEXT PRIMARY KEY REFERENCES candidate ON DELETE CASCADE,
    facts TEXT NOT NULL,
    text TEXT NOT NULL,
    hidden_text TEXT NOT NULL,
    file_name TEXT NOT NULL,
    mime TEXT NOT NULL,
    bytes BYTEA NOT NULL
);

-- Apart from the resume, so that ranking a whole pool reads nothing else.
CREATE TABLE candidate_digest (
    candidate_id TEXT PRIMARY KEY REFERENCES candidate ON DELETE CASCADE,
    org_id TEXT NOT NULL,
    digest TEXT NOT NULL
);
CREATE INDEX candidate_digest_by_org ON candidate_digest (org_id, candidate_id);

-- One candidate for one job. The analysis is NULL until one is made.
CREATE TABLE report (
    id TEXT PRIMARY KEY,
    org_id TEXT NOT NULL REFERENCES organisation ON DELETE CASCADE,
    job_id TEXT NOT NULL REFERENCES hiring_job ON DELETE CASCADE,
    candidate_id TEXT NOT NULL REFERENCES candidate ON DELETE CASCADE,
    created_at BIGINT NOT NULL,
    -- The latest row of `decision`; NULL when there is none, or it clears.
    decision TEXT,
    merit DOUBLE PRECISION,
    analysed_at BIGINT,
    -- What was analysed: the job's stamp and the resume's hash.
    job_stamp TEXT,
    resume_hash TEXT,
    fit TEXT,
    UNIQUE (job_id, candidate_id)
);
CREATE INDEX report_by_candidate ON report (candidate_id);
CREATE INDEX report_by_org ON report (org_id, analysed_at);

CREATE TABLE decision (
    id TEXT PRIMARY KEY,
    report_id TEXT NOT NULL REFERENCES report ON DELETE CASCADE,
    decision TEXT NOT NULL,
    note TEXT,
    decided_by TEXT REFERENCES account ON DELETE SET NULL,
    decided_at BIGINT NOT NULL
);
CREATE INDEX decision_by_report ON decision (report_id, decided_at);

-- A report has one interview: inviting again replaces one that is neither under way nor done.
CREATE TABLE interview (
    id TEXT PRIMARY KEY,
    org_id TEXT NOT NULL REFERENCES organisation ON DELETE CASCADE,
    report_id TEXT NOT NULL UNIQUE REFERENCES report ON DELETE CASCADE,
    token_hash TEXT NOT NULL UNIQUE,
    cost BIGINT NOT NULL,
    delivery TEXT NOT NULL,
    invited_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    consented_at BIGINT,
    completed_at BIGINT,
    result TEXT
);
CREATE INDEX interview_by_org ON interview (org_id);

CREATE TABLE interview_turn (
    interview_id TEXT NOT NULL REFERENCES interview ON DELETE CASCADE,
    position BIGINT NOT NULL,
    question TEXT NOT NULL,
    answer TEXT,
    answered_at BIGINT,
    PRIMARY KEY (interview_id, position)
);

-- Analyses and searches of the pool, which run in the background behind a handle.
CREATE TABLE hiring_task (
    id TEXT PRIMARY KEY,
    org_id TEXT NOT NULL REFERENCES organisation ON DELETE CASCADE,
    kind TEXT NOT NULL,
    job_id TEXT NOT NULL REFERENCES hiring_job ON DELETE CASCADE,
    job_stamp TEXT NOT NULL,
    -- How many candidates it covers.
    size BIGINT NOT NULL,
    cost BIGINT NOT NULL,
    refunded BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    finished_at BIGINT
);
CREATE INDEX hiring_task_by_job ON hiring_task (job_id, kind, created_at);

-- The candidates that an analysis is of, or that a search found.
CREATE TABLE hiring_task_item (
    task_id TEXT NOT NULL REFERENCES hiring_task ON DELETE CASCADE,
    candidate_id TEXT NOT NULL REFERENCES candidate ON DELETE CASCADE,
    position BIGINT NOT NULL,
    cost BIGINT NOT NULL,
    -- NULL while it waits, and if it failed.
    fit TEXT,
    PRIMARY KEY (task_id, candidate_id)
);
CREATE INDEX hiring_task_item_by_candidate ON hiring_task_item (candidate_id);
