-- Times are Unix milliseconds, JSON is text, and ids are made by the program. A row that belongs to
-- a person says so in a column named account_id.

-- Facts about this installation, such as the address that it last listened on.
CREATE TABLE installation (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE account (
    id TEXT PRIMARY KEY,
    email TEXT UNIQUE,
    created_at BIGINT NOT NULL,
    -- Raised at the start of every check-and-write, which makes the row that account's lock.
    revision BIGINT NOT NULL DEFAULT 0
);

-- Header keys and connector URLs. The secret itself is never stored.
CREATE TABLE credential (
    id TEXT PRIMARY KEY,
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    hash TEXT NOT NULL UNIQUE,
    prefix TEXT NOT NULL,
    name TEXT NOT NULL,
    scopes TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT,
    last_used_at BIGINT,
    revoked_at BIGINT,
    used_in_url BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE INDEX credential_by_account ON credential (account_id);

-- Rows of many accounts are written in one statement, so there is no foreign key: an account
-- erased a moment ago must not fail the others' requests. Ids sort by time.
CREATE TABLE activity (
    account_id TEXT NOT NULL,
    id TEXT NOT NULL,
    at BIGINT NOT NULL,
    actor TEXT NOT NULL,
    actor_name TEXT NOT NULL,
    connection_id TEXT,
    action TEXT NOT NULL,
    target TEXT,
    outcome TEXT NOT NULL,
    kind TEXT NOT NULL,
    summary TEXT,
    PRIMARY KEY (account_id, id)
) WITHOUT ROWID;
CREATE INDEX activity_changes ON activity (account_id, id) WHERE kind <> 'request';

-- Background work. A replica holds a row for as long as it keeps renewing the lease.
CREATE TABLE work (
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    due_at BIGINT NOT NULL,
    -- Raised when the work is asked for again, so that a run in progress does not swallow that.
    requests BIGINT NOT NULL DEFAULT 0,
    failures BIGINT NOT NULL DEFAULT 0,
    lease TEXT,
    lease_ends_at BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (kind, subject)
);
CREATE INDEX work_by_due ON work (due_at);
