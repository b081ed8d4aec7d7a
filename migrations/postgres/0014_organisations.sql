-- An organisation has an account row of its own, which is its lock and owns its credits and activity.
CREATE TABLE organisation (
    id TEXT PRIMARY KEY REFERENCES account ON DELETE CASCADE,
    slug TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    allows_assistants BOOLEAN NOT NULL DEFAULT TRUE,
    -- By the operator: its published jobs may then enter the seekers' catalog.
    is_approved BOOLEAN NOT NULL DEFAULT FALSE,
    -- A candidate is erased after so many days without activity. NULL keeps them.
    retention_days BIGINT
);

CREATE TABLE membership (
    org_id TEXT NOT NULL REFERENCES organisation ON DELETE CASCADE,
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    role TEXT NOT NULL,
    -- Set while it is only an invitation, which grants nothing.
    invited_until BIGINT,
    PRIMARY KEY (org_id, account_id)
);
CREATE INDEX membership_by_account ON membership (account_id);

-- The organisation that a member's key is bound to.
ALTER TABLE credential ADD COLUMN org_id TEXT REFERENCES organisation ON DELETE CASCADE;

-- The hiring requests of a person or an organisation in the minute now running.
CREATE TABLE request_window (
    holder TEXT PRIMARY KEY REFERENCES account ON DELETE CASCADE,
    ends_at BIGINT NOT NULL,
    requests BIGINT NOT NULL
);
