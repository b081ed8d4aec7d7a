-- A model that a user brought. The key is encrypted under the installation's secret key.
CREATE TABLE own_model (
    account_id TEXT PRIMARY KEY REFERENCES account ON DELETE CASCADE,
    choice TEXT NOT NULL,
    sealed_key TEXT
);

-- Work under way for a user: a call to a model, or a result that other requests wait for.
CREATE TABLE model_turn (
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    subject TEXT NOT NULL,
    id TEXT NOT NULL UNIQUE,
    ends_at BIGINT NOT NULL,
    PRIMARY KEY (account_id, subject)
);

-- Calls to the operator's model on each day, counted from 1970 in UTC.
CREATE TABLE model_day (
    day BIGINT PRIMARY KEY,
    calls BIGINT NOT NULL
);
