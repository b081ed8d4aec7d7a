-- A browser's profile, which moves into a real account when its visitor signs in.
ALTER TABLE account ADD COLUMN is_anonymous BOOLEAN NOT NULL DEFAULT FALSE;
-- For a job that has moved so: the id that it would have had under its new owner.
ALTER TABLE job ADD COLUMN alias TEXT;

-- A browser's cookie. As with every secret here, only its hash is stored.
CREATE TABLE session (
    hash TEXT PRIMARY KEY,
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    expires_at BIGINT NOT NULL
);
CREATE INDEX session_by_account ON session (account_id);

CREATE TABLE sign_in_link (
    hash TEXT PRIMARY KEY,
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    expires_at BIGINT NOT NULL
);

-- The latest code that was mailed to an address.
CREATE TABLE sign_in_code (
    email TEXT PRIMARY KEY,
    signature TEXT NOT NULL,
    attempts BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);

-- A person as Google or Microsoft knows them.
CREATE TABLE identity (
    issuer TEXT NOT NULL,
    subject TEXT NOT NULL,
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    PRIMARY KEY (issuer, subject)
);
CREATE INDEX identity_by_account ON identity (account_id);

-- Uses of a limit in its present window, shared by all replicas.
CREATE TABLE throttle (
    key TEXT PRIMARY KEY,
    uses BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);

-- Mail that had no SMTP server to go to.
CREATE TABLE outbox (
    id TEXT PRIMARY KEY,
    recipient TEXT NOT NULL,
    subject TEXT NOT NULL,
    text TEXT NOT NULL,
    written_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);
