-- One row. Imports take numbers from it, which also makes them take turns.
CREATE TABLE sponsor_counter (
    last BIGINT NOT NULL
);
INSERT INTO sponsor_counter VALUES (0);

-- One fiscal year of one file from the H-1B hub.
CREATE TABLE h1b_export (
    id BIGINT PRIMARY KEY,
    file TEXT NOT NULL,
    fiscal_year BIGINT NOT NULL,
    petitioners BIGINT NOT NULL,
    approvals BIGINT NOT NULL,
    through TEXT,
    had_ended BOOLEAN NOT NULL
);

-- An entry is an organisation's name exactly as a register spells it.
CREATE TABLE h1b_filing (
    export_id BIGINT NOT NULL REFERENCES h1b_export ON DELETE CASCADE,
    entry TEXT COLLATE "C" NOT NULL,
    tax_id BIGINT,
    approvals BIGINT NOT NULL,
    new_hires BIGINT NOT NULL,
    PRIMARY KEY (entry, export_id)
);
CREATE INDEX h1b_filing_by_export ON h1b_filing (export_id);

CREATE TABLE uk_licence (
    entry TEXT COLLATE "C" PRIMARY KEY,
    routes TEXT NOT NULL
);

-- Each legal, trading and former name in an entry. Keys are searched by range, in byte order.
CREATE TABLE sponsor_name (
    key TEXT COLLATE "C" NOT NULL,
    entry TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (key, entry)
);

-- The operator's word on whether an entry is the employer with this key.
CREATE TABLE employer_link (
    brand TEXT NOT NULL,
    entry TEXT NOT NULL,
    is_linked BOOLEAN NOT NULL,
    PRIMARY KEY (brand, entry)
);

ALTER TABLE company ADD COLUMN uk_sponsor TEXT;
