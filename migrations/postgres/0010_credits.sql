-- The ledger. Rows are only ever added, and a balance is the sum of its account's rows.
CREATE TABLE credit_entry (
    id TEXT COLLATE "C" PRIMARY KEY,
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    at BIGINT NOT NULL,
    kind TEXT NOT NULL,
    purpose TEXT,
    reference TEXT NOT NULL,
    -- What it adds to the credits that can be spent, and to those held for work in progress.
    available BIGINT NOT NULL,
    reserved BIGINT NOT NULL,
    -- What it adds to the part of the balance that came from monthly allowances.
    allowance BIGINT NOT NULL,
    -- Whose daily budget it counts against, and on which day: that of its reservation.
    connection_id TEXT,
    budget_day BIGINT NOT NULL
);
CREATE INDEX credit_entry_by_account ON credit_entry (account_id, id, available, reserved, allowance);
CREATE INDEX credit_entry_by_reference ON credit_entry (account_id, reference);
CREATE INDEX credit_entry_by_connection ON credit_entry (connection_id, budget_day);

-- A connection without a row has the operator's default budgets.
CREATE TABLE credit_budget (
    connection_id TEXT PRIMARY KEY,
    account_id TEXT NOT NULL REFERENCES account ON DELETE CASCADE,
    per_task BIGINT NOT NULL,
    daily BIGINT NOT NULL
);
