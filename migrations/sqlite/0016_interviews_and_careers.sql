-- The questions, fixed when the candidate consents, and whether they agreed to a model's follow-ups.
ALTER TABLE interview ADD COLUMN plan TEXT;
ALTER TABLE interview ADD COLUMN allows_model BOOLEAN NOT NULL DEFAULT FALSE;
-- The candidate declined, or had their answers erased.
ALTER TABLE interview ADD COLUMN is_withdrawn BOOLEAN NOT NULL DEFAULT FALSE;

-- A turn is added when its question is shown. A skipped one has an empty answer.
ALTER TABLE interview_turn ADD COLUMN asked_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE interview_turn ADD COLUMN is_follow_up BOOLEAN NOT NULL DEFAULT FALSE;
-- As the candidate's browser counted them: characters pasted, and times that the page was left.
ALTER TABLE interview_turn ADD COLUMN pasted BIGINT NOT NULL DEFAULT 0;
ALTER TABLE interview_turn ADD COLUMN absences BIGINT NOT NULL DEFAULT 0;

-- What a candidate sent through a job's careers page, apart from the resume.
CREATE TABLE job_application (
    report_id TEXT NOT NULL REFERENCES report ON DELETE CASCADE,
    -- The confirmation number. It follows from the content, so sending twice adds nothing.
    reference TEXT NOT NULL,
    answers TEXT NOT NULL,
    received_at BIGINT NOT NULL,
    PRIMARY KEY (report_id, reference)
);
