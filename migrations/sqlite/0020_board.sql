-- What a tracker last said of the job, so that a later import applies only what the file changed.
ALTER TABLE board_entry ADD COLUMN imported TEXT;

-- It was recorded after the fact, so `at` does not say when it happened.
ALTER TABLE board_event ADD COLUMN is_undated BOOLEAN NOT NULL DEFAULT FALSE;
-- An old application, which uses none of the daily limit.
ALTER TABLE board_event ADD COLUMN is_history BOOLEAN NOT NULL DEFAULT FALSE;
-- Only the daily limit still counts it.
ALTER TABLE board_event ADD COLUMN is_undone BOOLEAN NOT NULL DEFAULT FALSE;

-- A job that came onto the board beyond `applied` got both of its events at once.
UPDATE board_event SET is_undated = TRUE
WHERE stage IN ('screening', 'interview', 'offer', 'rejected', 'withdrawn') AND EXISTS (
    SELECT 1 FROM board_event AS sent
    WHERE sent.account_id = board_event.account_id AND sent.job_id = board_event.job_id
        AND sent.stage = 'applied' AND board_event.at - sent.at BETWEEN 0 AND 1000);

-- A job of the board as it was before its last change.
CREATE TABLE board_undo (
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    job_id TEXT NOT NULL REFERENCES job ON DELETE CASCADE,
    expires_at BIGINT NOT NULL,
    by_agent BOOLEAN NOT NULL,
    snapshot TEXT NOT NULL,
    PRIMARY KEY (account_id, job_id)
);
CREATE INDEX board_undo_by_job ON board_undo (job_id);

-- Finds an account's own jobs at an employer, however its name ends.
CREATE INDEX job_by_own_employer ON job (account_id, substr(company_slug, 1, 2))
    WHERE account_id IS NOT NULL;

CREATE TABLE match_bookmark AS SELECT * FROM match_look;
DROP TABLE match_look;

-- The matches that each connection, the site and the daily mail have seen. A row outlives its
-- match, so one that a wish hid for a while does not come back as new.
CREATE TABLE match_look (
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    viewer TEXT NOT NULL,
    job_id TEXT NOT NULL REFERENCES job ON DELETE CASCADE,
    PRIMARY KEY (account_id, viewer, job_id)
);
CREATE INDEX match_look_by_job ON match_look (job_id);

INSERT INTO match_look
SELECT job_match.account_id, viewer, job_id FROM job_match
JOIN match_bookmark ON match_bookmark.account_id = job_match.account_id AND found_at <= seen_through;
DROP TABLE match_bookmark;
