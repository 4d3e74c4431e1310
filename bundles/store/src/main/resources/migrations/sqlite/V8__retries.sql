-- The version that a run was submitted on, if a retry has moved it to a newer one. Otherwise 0.
ALTER TABLE runs ADD COLUMN first_version INTEGER NOT NULL DEFAULT 0;
CREATE INDEX moved_runs ON runs (project_id) WHERE first_version > 0;

-- When the run last lost its directory, or -1.
ALTER TABLE runs ADD COLUMN directory_since INTEGER NOT NULL DEFAULT -1;

-- The project's version. 0 stands for the one that the run was submitted on.
ALTER TABLE attempts ADD COLUMN version INTEGER NOT NULL DEFAULT 0;

-- What an attempt at a job ran with, masked, as gzipped JSON.
CREATE TABLE attempt_properties (
  run_id     INTEGER NOT NULL,
  job        INTEGER NOT NULL,
  attempt    INTEGER NOT NULL,
  properties BLOB NOT NULL,
  PRIMARY KEY (run_id, job, attempt)
);
