-- 'sealed' is the encrypted JSON of the connection's URL, user, password and driver.
CREATE TABLE connections (
  name     TEXT PRIMARY KEY,
  set_by   TEXT NOT NULL,
  set_time BIGINT NOT NULL,
  sealed   BYTEA NOT NULL
);

CREATE TABLE connection_projects (
  project_id BIGINT NOT NULL,
  name       TEXT NOT NULL,
  PRIMARY KEY (project_id, name)
);

-- JSON with what the JobTracker waits for, once the attempt's worker has handed it over.
ALTER TABLE attempts ADD COLUMN deferred TEXT;

-- The run, and the nested id of its job, that started this run.
ALTER TABLE runs ADD COLUMN caller BIGINT NOT NULL DEFAULT -1;
ALTER TABLE runs ADD COLUMN caller_job TEXT NOT NULL DEFAULT '';
