-- Proofs of work that have been used, until they would have expired anyway.
CREATE TABLE spent_proof (
    challenge TEXT PRIMARY KEY,
    expires_at BIGINT NOT NULL
);
CREATE INDEX spent_proof_by_expiry ON spent_proof (expires_at);
