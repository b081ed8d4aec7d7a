-- A board that is followed, and how its last read ended.
CREATE TABLE source (
    id TEXT PRIMARY KEY,
    -- Null for the operator's, which fill the shared catalog.
    account_id TEXT REFERENCES account ON DELETE CASCADE,
    address TEXT NOT NULL,
    company TEXT,
    -- Encrypted.
    token TEXT,
    created_at BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    -- The board that was read, which for a careers page can be one that it embeds.
    board TEXT,
    synced_at BIGINT,
    outcome TEXT,
    reason TEXT,
    -- Incomplete reads in a row.
    failures BIGINT NOT NULL DEFAULT 0,
    -- It had postings and then read empty, so the next empty read closes them.
    looked_empty BOOLEAN NOT NULL DEFAULT FALSE,
    validators TEXT NOT NULL DEFAULT '{}'
);
CREATE UNIQUE INDEX source_by_address ON source (coalesce(account_id, ''), address);

-- Which source lists which job. A job's origin cannot say: one tenant has several Workday sites,
-- and all of Workable is one origin.
CREATE TABLE source_job (
    source_id TEXT NOT NULL REFERENCES source ON DELETE CASCADE,
    job_id TEXT NOT NULL REFERENCES job ON DELETE CASCADE,
    external_id TEXT NOT NULL,
    seen_at BIGINT NOT NULL,
    -- When its text was last fetched.
    read_at BIGINT NOT NULL,
    form TEXT,
    form_expires_at BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (source_id, job_id)
);
CREATE INDEX source_job_by_job ON source_job (job_id);
CREATE INDEX source_job_by_external_id ON source_job (external_id);

-- Pacing and robots.txt, shared by all replicas.
CREATE TABLE host (
    name TEXT PRIMARY KEY,
    -- The last moment booked for a request.
    turn_at BIGINT NOT NULL,
    paused_until BIGINT NOT NULL DEFAULT 0,
    crawl_delay BIGINT NOT NULL DEFAULT 0,
    robots TEXT NOT NULL DEFAULT '',
    robots_read_at BIGINT NOT NULL DEFAULT 0
);
