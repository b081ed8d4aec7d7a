-- An employer, as the sponsor registers know it.
CREATE TABLE company (
    slug TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    h1b TEXT,
    filer BOOLEAN NOT NULL DEFAULT FALSE
);

-- One row. Writers take numbers from it, which also makes them take turns.
CREATE TABLE job_counter (
    last BIGINT NOT NULL
);
INSERT INTO job_counter VALUES (0);

CREATE TABLE job (
    id TEXT PRIMARY KEY,
    slug TEXT NOT NULL UNIQUE,
    -- Null in the shared catalog.
    account_id TEXT REFERENCES account ON DELETE CASCADE,
    origin TEXT NOT NULL,
    -- The order of arrival.
    number BIGINT NOT NULL UNIQUE,
    -- The minute of posting above the number: the sort order and the search index's row id.
    sort_key BIGINT NOT NULL,
    company_slug TEXT NOT NULL REFERENCES company,
    company_name TEXT NOT NULL,
    title TEXT NOT NULL,
    location TEXT NOT NULL,
    url TEXT NOT NULL,
    apply_url TEXT NOT NULL,
    posted_at BIGINT,
    reading TEXT NOT NULL,
    sponsor_status TEXT NOT NULL,
    top_yearly_pay DOUBLE PRECISION,
    -- The rules that made the reading and the index entry.
    rules_version BIGINT NOT NULL,
    -- Of the posting as its source gave it.
    posting_hash TEXT NOT NULL,
    -- Of what a fit score or a letter is made from.
    stamp TEXT NOT NULL,
    role_key TEXT NOT NULL,
    body_key TEXT,
    duplicate_of TEXT,
    reopenings BIGINT NOT NULL DEFAULT 0,
    first_seen_at BIGINT NOT NULL,
    last_seen_at BIGINT NOT NULL,
    closed_at BIGINT
);
-- Finds a job by its sort key, and covers the two filters that the search index cannot answer alone.
CREATE INDEX job_filters ON job (sort_key, top_yearly_pay, sponsor_status, company_slug);
CREATE INDEX job_by_origin ON job (origin, account_id);
CREATE INDEX job_by_account ON job (account_id) WHERE account_id IS NOT NULL;
CREATE INDEX job_by_role ON job (role_key);
CREATE INDEX job_by_body ON job (body_key);
CREATE INDEX job_by_rules ON job (rules_version);
CREATE INDEX job_duplicates ON job (duplicate_of) WHERE duplicate_of IS NOT NULL;
CREATE INDEX job_rollup ON job (company_slug, sponsor_status)
    WHERE closed_at IS NULL AND duplicate_of IS NULL AND account_id IS NULL;

-- Apart from job, which keeps that table narrow.
CREATE TABLE job_posting (
    job_id TEXT PRIMARY KEY REFERENCES job ON DELETE CASCADE,
    posting TEXT NOT NULL
);

-- The words and filter tags of each open job that repeats no other. The program splits the words.
CREATE TABLE job_search (
    rowid BIGINT PRIMARY KEY,
    terms TSVECTOR NOT NULL
);
CREATE INDEX job_search_terms ON job_search USING gin (terms);

-- Any plan but an exact bitmap scan unpacks every row's vector, which is many times slower. The index
-- holds no positions, so it finds a phrase's words, and only the rows from `lowest` up are unpacked to
-- test their order. No query excludes a phrase.
CREATE FUNCTION job_search(query TEXT, lowest BIGINT) RETURNS TABLE (rowid BIGINT)
    LANGUAGE sql STABLE SET enable_seqscan = off SET work_mem = '64MB' SET jit = off
    AS $$
        SELECT rowid FROM job_search
        WHERE terms @@ replace(query, '<->', '&')::tsquery AND CASE
            WHEN rowid < lowest THEN FALSE
            WHEN (SELECT strpos(query, '<->') = 0) THEN TRUE
            ELSE terms @@ (SELECT query::tsquery)
        END
    $$;
