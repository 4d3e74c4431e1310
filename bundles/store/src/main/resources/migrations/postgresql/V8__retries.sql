ALTER TABLE runs ADD COLUMN first_version INTEGER NOT NULL DEFAULT 0;
CREATE INDEX moved_runs ON runs (project_id) WHERE first_version > 0;

ALTER TABLE runs ADD COLUMN directory_since BIGINT NOT NULL DEFAULT -1;

ALTER TABLE attempts ADD COLUMN version INTEGER NOT NULL DEFAULT 0;

CREATE TABLE attempt_properties (
  run_id     BIGINT NOT NULL,
  job        INTEGER NOT NULL,
  attempt    INTEGER NOT NULL,
  properties BYTEA NOT NULL,
  PRIMARY KEY (run_id, job, attempt)
);
