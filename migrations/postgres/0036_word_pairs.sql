-- A Bloom filter of the pairs of words in `terms`. Null until the posting is next read.
ALTER TABLE job_search ADD COLUMN pairs VARBIT;
ALTER TABLE job_search ALTER COLUMN pairs SET STORAGE MAIN;

-- As before, but a row is unpacked to test a phrase only if it may have all the `wanted` pairs.
DROP FUNCTION job_search;
CREATE FUNCTION job_search(query TEXT, lowest BIGINT, wanted TEXT DEFAULT NULL)
    RETURNS TABLE (rowid BIGINT)
    LANGUAGE sql STABLE SET enable_seqscan = off SET work_mem = '64MB' SET jit = off
    AS $$
        SELECT rowid FROM job_search
        WHERE terms @@ replace(query, '<->', '&')::tsquery AND CASE
            WHEN rowid < lowest THEN FALSE
            WHEN (SELECT strpos(query, '<->') = 0) THEN TRUE
            WHEN pairs & (SELECT wanted::varbit) <> (SELECT wanted::varbit) THEN FALSE
            ELSE terms @@ (SELECT query::tsquery)
        END
    $$;
