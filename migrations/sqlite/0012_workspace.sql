ALTER TABLE board_entry ADD COLUMN moved_at BIGINT NOT NULL DEFAULT 0;
-- The employer's first reply.
ALTER TABLE board_entry ADD COLUMN replied_at BIGINT;
-- YYYY-MM-DD.
ALTER TABLE board_entry ADD COLUMN follow_up_on TEXT;
-- As the user names it. Without one, the job's origin stands in.
ALTER TABLE board_entry ADD COLUMN source TEXT;
ALTER TABLE board_entry ADD COLUMN contacts TEXT NOT NULL DEFAULT '[]';
-- A claim holds until its time, or until the job moves.
ALTER TABLE board_entry ADD COLUMN claim_holder TEXT;
ALTER TABLE board_entry ADD COLUMN claim_name TEXT;
ALTER TABLE board_entry ADD COLUMN claim_ends_at BIGINT;
CREATE INDEX board_entry_by_move ON board_entry (account_id, moved_at, position);
CREATE INDEX board_entry_claims ON board_entry (account_id, claim_ends_at) WHERE claim_ends_at IS NOT NULL;
CREATE INDEX board_entry_follow_ups ON board_entry (account_id, follow_up_on) WHERE follow_up_on IS NOT NULL;

CREATE TABLE board_note (
    id TEXT PRIMARY KEY,
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    job_id TEXT NOT NULL,
    at BIGINT NOT NULL,
    by_agent BOOLEAN NOT NULL,
    note TEXT NOT NULL
);
CREATE INDEX board_note_by_job ON board_note (account_id, job_id);

-- The ids of jobs that have left the board stay in job_ids, and do not count.
CREATE TABLE job_list (
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    name TEXT NOT NULL,
    job_ids TEXT NOT NULL,
    PRIMARY KEY (account_id, name)
);

CREATE TABLE saved_search (
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    name TEXT NOT NULL,
    filters TEXT NOT NULL,
    PRIMARY KEY (account_id, name)
);

CREATE TABLE match_setting (
    account_id TEXT PRIMARY KEY REFERENCES account ON DELETE CASCADE,
    -- No tool returns it.
    rubric TEXT NOT NULL DEFAULT '[]',
    daily_mail BOOLEAN NOT NULL DEFAULT FALSE,
    -- Of all that the stored matches were made from, and the catalog's counter at that time.
    stamp TEXT NOT NULL DEFAULT '',
    matched_through BIGINT NOT NULL DEFAULT 0,
    -- Each run's found_at is higher than the last, whichever replica's clock it reads.
    last_run_at BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE job_match (
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    job_id TEXT NOT NULL REFERENCES job ON DELETE CASCADE,
    found_at BIGINT NOT NULL,
    job_stamp TEXT NOT NULL,
    fit_score BIGINT,
    -- The blended score above the job's number, so that no two are equal.
    ranking BIGINT NOT NULL,
    searches TEXT NOT NULL,
    -- Positions in the rubric.
    wishes_met TEXT NOT NULL,
    PRIMARY KEY (account_id, job_id)
);
CREATE INDEX job_match_by_job ON job_match (job_id);

-- How far each connection, the site and the daily mail have read the matches.
CREATE TABLE match_look (
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    viewer TEXT NOT NULL,
    seen_through BIGINT NOT NULL,
    PRIMARY KEY (account_id, viewer)
);

-- It holds for the role, so it outlives the posting.
CREATE TABLE dismissal (
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    job_id TEXT NOT NULL,
    role_key TEXT NOT NULL,
    PRIMARY KEY (account_id, job_id)
);
CREATE INDEX dismissal_by_role ON dismissal (account_id, role_key);

CREATE TABLE saved_report (
    id TEXT PRIMARY KEY,
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    name TEXT NOT NULL,
    saved_at BIGINT NOT NULL,
    insights TEXT NOT NULL
);
CREATE INDEX saved_report_by_account ON saved_report (account_id);
