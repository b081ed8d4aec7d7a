-- A correction is now one field of one entry. The facts that were read tell the program which
-- fields of a list that was stored whole are the user's own.
UPDATE profile SET corrections = '{"values":' || corrections
    || ',"read":' || coalesce(
        (SELECT facts FROM resume WHERE account_id = profile.account_id AND is_default), 'null')
    || ',"is_file_newer":' || CASE WHEN EXISTS (
        SELECT 1 FROM resume
        JOIN activity upload ON upload.account_id = resume.account_id AND upload.target = resume.id
        WHERE resume.account_id = profile.account_id AND is_default
            AND upload.summary = 'Uploaded a resume' AND NOT EXISTS (
                SELECT 1 FROM activity later WHERE later.account_id = resume.account_id
                    AND later.at >= upload.at AND later.summary LIKE 'Corrected %experience%')
    ) THEN 'true}' ELSE 'false}' END
WHERE corrections IS NOT NULL;

UPDATE resume SET corrections = '{"values":' || corrections || ',"read":' || facts || ',"is_file_newer":false}'
WHERE corrections IS NOT NULL;

-- An employer goes with the last job that names it.
CREATE INDEX job_by_company ON job (company_slug);
DELETE FROM company WHERE NOT EXISTS (SELECT 1 FROM job WHERE company_slug = company.slug);
