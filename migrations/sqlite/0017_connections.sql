-- When a token was first used, from which a refresh token's grace period runs.
ALTER TABLE oauth_token ADD COLUMN spent_at BIGINT;

-- When a metadata document is fetched again. Its copy lasts longer, for when that fails.
ALTER TABLE oauth_client ADD COLUMN stale_at BIGINT;
