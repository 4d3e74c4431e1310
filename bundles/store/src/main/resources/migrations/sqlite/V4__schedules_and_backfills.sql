-- An Occasion. Earlier runs were started by hand, for the UTC day before their own.
ALTER TABLE runs ADD COLUMN source TEXT NOT NULL DEFAULT 'MANUAL';
ALTER TABLE runs ADD COLUMN origin_id BIGINT NOT NULL DEFAULT -1;
ALTER TABLE runs ADD COLUMN logical_time BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN interval_start BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN interval_end BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN zone TEXT NOT NULL DEFAULT 'UTC';
UPDATE runs SET logical_time = submit_time, interval_end = submit_time - submit_time % 86400000,
  interval_start = submit_time - submit_time % 86400000 - 86400000;
CREATE INDEX runs_by_interval ON runs (project_id, flow, interval_end);
CREATE INDEX runs_of_backfills ON runs (origin_id) WHERE source = 'BACKFILL';
-- The SLA rules that have been acted on, with spaces between them.
ALTER TABLE runs ADD COLUMN breaches TEXT NOT NULL DEFAULT '';

-- The version that the project's schedules have followed.
ALTER TABLE projects ADD COLUMN followed_version INTEGER NOT NULL DEFAULT 0;

CREATE TABLE schedules (
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  project_id BIGINT NOT NULL REFERENCES projects,
  flow       TEXT NOT NULL,
  name       TEXT NOT NULL,
  -- A Schedule as JSON.
  schedule   TEXT NOT NULL,
  UNIQUE (project_id, flow, name)
);

-- The key is what keeps a tick from starting two runs.
CREATE TABLE ticks (
  schedule_id    BIGINT NOT NULL REFERENCES schedules,
  time           BIGINT NOT NULL,
  interval_start BIGINT NOT NULL,
  is_late        BOOLEAN NOT NULL,
  state          TEXT NOT NULL,
  run_id         BIGINT NOT NULL,
  reason         TEXT,
  change_time    BIGINT NOT NULL,
  deadline       BIGINT NOT NULL,
  PRIMARY KEY (schedule_id, time)
) WITHOUT ROWID;
CREATE INDEX waiting_ticks ON ticks (time) WHERE state = 'WAITING';
CREATE INDEX tick_deadlines ON ticks (deadline) WHERE deadline >= 0;

CREATE TABLE events (
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  project_id BIGINT NOT NULL,
  name       TEXT NOT NULL,
  payload    TEXT NOT NULL,
  time       BIGINT NOT NULL
);
CREATE INDEX events_by_name ON events (project_id, name, time);
CREATE INDEX events_by_time ON events (time);

-- An event serves one tick of each schedule.
CREATE TABLE event_claims (
  event_id    BIGINT NOT NULL REFERENCES events ON DELETE CASCADE,
  schedule_id BIGINT NOT NULL,
  tick_time   BIGINT NOT NULL,
  PRIMARY KEY (event_id, schedule_id)
) WITHOUT ROWID;

CREATE TABLE backfills (
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  project_id BIGINT NOT NULL REFERENCES projects,
  state      TEXT NOT NULL,
  -- A Backfill as JSON.
  backfill   TEXT NOT NULL
);
