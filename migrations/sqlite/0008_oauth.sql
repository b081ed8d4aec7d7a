-- A client that registered, or a metadata document as it was last fetched, under its URL.
CREATE TABLE oauth_client (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    redirect_uris TEXT NOT NULL,
    secret_hash TEXT,
    expires_at BIGINT NOT NULL
);

-- One approval, which the person sees as a connected agent. Deleting it ends all its tokens.
CREATE TABLE oauth_grant (
    id TEXT PRIMARY KEY,
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    -- Set for the hiring resource.
    org_id TEXT REFERENCES account ON DELETE CASCADE,
    client_id TEXT NOT NULL,
    name TEXT NOT NULL,
    scopes TEXT NOT NULL,
    -- All that the person was offered. Null once this consent may no longer be reused.
    offered TEXT,
    redirect_uri TEXT NOT NULL,
    code_challenge TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    -- Null until the code is exchanged.
    last_used_at BIGINT,
    expires_at BIGINT NOT NULL
);
CREATE INDEX oauth_grant_by_account ON oauth_grant (account_id);

-- Codes, access tokens and refresh tokens. A spent one stays, so that a replay is recognised.
CREATE TABLE oauth_token (
    hash TEXT PRIMARY KEY,
    grant_id TEXT NOT NULL REFERENCES oauth_grant ON DELETE CASCADE,
    -- Set where a refresh asked for less than the grant has.
    narrowed_to TEXT,
    is_spent BOOLEAN NOT NULL DEFAULT FALSE,
    expires_at BIGINT NOT NULL
);
CREATE INDEX oauth_token_by_grant ON oauth_token (grant_id);
