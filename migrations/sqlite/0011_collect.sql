-- A collection task. Its id is also the reference of its credits in the ledger.
CREATE TABLE task (
    id TEXT PRIMARY KEY,
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    status TEXT NOT NULL,
    input TEXT NOT NULL,
    -- The prices at which it was accepted, whatever they are when it ends.
    pricing_version TEXT NOT NULL,
    unit_price BIGINT NOT NULL,
    reserved BIGINT NOT NULL,
    charged BIGINT NOT NULL DEFAULT 0,
    runs BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL
);
CREATE INDEX task_by_account ON task (account_id, id);

CREATE TABLE task_source (
    task_id TEXT NOT NULL REFERENCES task ON DELETE CASCADE,
    number BIGINT NOT NULL,
    -- Null for a company that has stored postings and no known board.
    address TEXT,
    company TEXT,
    -- Null until it is read.
    outcome TEXT,
    reason TEXT,
    matched BIGINT NOT NULL DEFAULT 0,
    delivered BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (task_id, number)
);

CREATE TABLE task_result (
    task_id TEXT NOT NULL REFERENCES task ON DELETE CASCADE,
    job_id TEXT NOT NULL REFERENCES job ON DELETE CASCADE,
    -- The order of delivery, from 1.
    position BIGINT NOT NULL,
    PRIMARY KEY (task_id, job_id)
);
CREATE INDEX task_result_by_job ON task_result (job_id);

-- What became of a command key.
CREATE TABLE command_receipt (
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    kind TEXT NOT NULL,
    command_key TEXT NOT NULL,
    -- Null if the key was sealed before its command came.
    input_hash TEXT,
    outcome TEXT NOT NULL,
    task_id TEXT,
    failure TEXT,
    updated_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    PRIMARY KEY (account_id, kind, command_key)
);
CREATE INDEX command_receipt_by_expiry ON command_receipt (account_id, expires_at);
