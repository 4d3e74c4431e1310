-- Jobs that are planned into tasks. A plan has the tasks from first_task up to next_task.
CREATE TABLE plans (
  run_id        BIGINT NOT NULL,
  job           INTEGER NOT NULL,
  first_task    INTEGER NOT NULL,
  next_task     INTEGER NOT NULL,
  owner_task    INTEGER NOT NULL,
  owner_attempt INTEGER NOT NULL,
  number        INTEGER NOT NULL,
  secret        TEXT NOT NULL,
  parcel        TEXT,
  definition    TEXT NOT NULL,
  carried       TEXT NOT NULL,
  start_time    BIGINT NOT NULL,
  status        TEXT NOT NULL,
  reason        TEXT,
  end_time      BIGINT NOT NULL,
  PRIMARY KEY (run_id, job, first_task),
  FOREIGN KEY (run_id, job) REFERENCES jobs
);
CREATE INDEX unfinished_plans ON plans (parcel) WHERE end_time < 0;

ALTER TABLE attempts ADD COLUMN facts TEXT;

-- The archives that were sent for plans, and when.
CREATE TABLE parcels (
  hash TEXT PRIMARY KEY,
  time BIGINT NOT NULL
);
