-- The account's revision that a change made, and the form on the site that sent it.
ALTER TABLE activity ADD COLUMN revision BIGINT;
ALTER TABLE activity ADD COLUMN tab BIGINT;
ALTER TABLE activity ADD COLUMN form BIGINT;
CREATE INDEX activity_by_revision ON activity (account_id, revision) WHERE revision IS NOT NULL;
