-- Each is empty if the version has none.
ALTER TABLE project_versions ADD COLUMN environment TEXT NOT NULL DEFAULT '';
ALTER TABLE project_versions ADD COLUMN git_commit TEXT NOT NULL DEFAULT '';
ALTER TABLE project_versions ADD COLUMN is_git_clean BOOLEAN NOT NULL DEFAULT FALSE;

-- The id of the one project that the token may upload to, or -1 for a token with all its user's rights.
ALTER TABLE tokens ADD COLUMN uploads_to BIGINT NOT NULL DEFAULT -1;
