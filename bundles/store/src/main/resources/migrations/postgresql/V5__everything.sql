-- SQLite's migrations say what the columns hold. Names that are sorted have the collation "C", which is SQLite's order.

CREATE TABLE counters (name TEXT PRIMARY KEY, value BIGINT NOT NULL);
INSERT INTO counters VALUES ('epoch', 0), ('purged_run', 0), ('admitting', 1);

CREATE TABLE cluster (id INTEGER PRIMARY KEY, rules TEXT NOT NULL);

CREATE TABLE users (name TEXT COLLATE "C" PRIMARY KEY, password_hash TEXT NOT NULL, profile TEXT);

CREATE TABLE tokens (
  id          TEXT COLLATE "C" PRIMARY KEY,
  user_name   TEXT NOT NULL,
  name        TEXT NOT NULL,
  create_time BIGINT NOT NULL,
  expiry_time BIGINT NOT NULL,
  hash        TEXT NOT NULL UNIQUE
);
CREATE INDEX tokens_by_user ON tokens (user_name);

CREATE TABLE logins (
  hash          TEXT PRIMARY KEY,
  user_name     TEXT NOT NULL,
  is_of_browser BOOLEAN NOT NULL,
  lapse_time    BIGINT NOT NULL
);
CREATE INDEX logins_by_lapse_time ON logins (lapse_time);

CREATE TABLE projects (
  id               BIGINT PRIMARY KEY,
  name             TEXT NOT NULL,
  live_name        TEXT COLLATE "C" UNIQUE,
  description      TEXT NOT NULL,
  version          INTEGER NOT NULL,
  created_by       TEXT NOT NULL,
  created_time     BIGINT NOT NULL,
  modified_by      TEXT NOT NULL,
  modified_time    BIGINT NOT NULL,
  rules            TEXT,
  is_purged        BOOLEAN NOT NULL,
  followed_version INTEGER NOT NULL
);

CREATE TABLE project_versions (
  project_id   BIGINT NOT NULL REFERENCES projects,
  version      INTEGER NOT NULL,
  archive_hash TEXT NOT NULL,
  uploaded_by  TEXT NOT NULL,
  upload_time  BIGINT NOT NULL,
  definition   BYTEA NOT NULL,
  PRIMARY KEY (project_id, version)
);

CREATE TABLE overrides (
  project_id BIGINT NOT NULL,
  version    INTEGER NOT NULL,
  node       INTEGER NOT NULL,
  properties TEXT NOT NULL,
  PRIMARY KEY (project_id, version, node),
  FOREIGN KEY (project_id, version) REFERENCES project_versions
);

CREATE TABLE secrets (
  project_id BIGINT NOT NULL REFERENCES projects,
  name       TEXT COLLATE "C" NOT NULL,
  set_by     TEXT NOT NULL,
  set_time   BIGINT NOT NULL,
  sealed     BYTEA NOT NULL,
  PRIMARY KEY (project_id, name)
);

CREATE TABLE runs (
  id             BIGINT PRIMARY KEY,
  uuid           TEXT NOT NULL,
  project_id     BIGINT NOT NULL,
  version        INTEGER NOT NULL,
  flow           TEXT NOT NULL,
  submit_user    TEXT NOT NULL,
  submit_time    BIGINT NOT NULL,
  options        TEXT NOT NULL,
  status         TEXT NOT NULL,
  start_time     BIGINT NOT NULL,
  end_time       BIGINT NOT NULL,
  update_time    BIGINT NOT NULL,
  reason         TEXT,
  worker         TEXT,
  log_length     BIGINT NOT NULL,
  follows        BIGINT NOT NULL,
  root           BIGINT NOT NULL,
  parent         BIGINT NOT NULL,
  retry          INTEGER NOT NULL,
  retried_as     BIGINT NOT NULL,
  source         TEXT NOT NULL,
  origin_id      BIGINT NOT NULL,
  logical_time   BIGINT NOT NULL,
  interval_start BIGINT NOT NULL,
  interval_end   BIGINT NOT NULL,
  zone           TEXT NOT NULL,
  breaches       TEXT NOT NULL,
  FOREIGN KEY (project_id, version) REFERENCES project_versions
);
CREATE INDEX runs_by_flow ON runs (project_id, flow, id);
CREATE INDEX unfinished_runs ON runs (id) WHERE end_time = -1;
CREATE INDEX runs_by_interval ON runs (project_id, flow, interval_end);
CREATE INDEX runs_of_backfills ON runs (origin_id) WHERE source = 'BACKFILL';
CREATE INDEX ended_runs ON runs (end_time) WHERE end_time >= 0;
CREATE INDEX runs_by_version ON runs (project_id, version);

CREATE TABLE jobs (
  run_id          BIGINT NOT NULL REFERENCES runs,
  job             INTEGER NOT NULL,
  nested_id       TEXT NOT NULL,
  status          TEXT NOT NULL,
  attempt         INTEGER NOT NULL,
  start_time      BIGINT NOT NULL,
  end_time        BIGINT NOT NULL,
  update_time     BIGINT NOT NULL,
  due_time        BIGINT NOT NULL,
  carries_failure BOOLEAN NOT NULL,
  reason          TEXT,
  outputs         TEXT,
  was_lost        BOOLEAN NOT NULL,
  free_attempts   INTEGER NOT NULL,
  PRIMARY KEY (run_id, job)
);

CREATE TABLE tasks (
  run_id BIGINT NOT NULL,
  job    INTEGER NOT NULL,
  task   INTEGER NOT NULL,
  PRIMARY KEY (run_id, job, task),
  FOREIGN KEY (run_id, job) REFERENCES jobs
);

CREATE TABLE attempts (
  run_id      BIGINT NOT NULL,
  job         INTEGER NOT NULL,
  task        INTEGER NOT NULL,
  attempt     INTEGER NOT NULL,
  worker      TEXT NOT NULL,
  worker_boot TEXT NOT NULL,
  status      TEXT NOT NULL,
  start_time  BIGINT NOT NULL,
  end_time    BIGINT NOT NULL,
  exit_code   INTEGER,
  log_source  BIGINT NOT NULL,
  log_length  BIGINT NOT NULL,
  details     TEXT,
  PRIMARY KEY (run_id, job, task, attempt),
  FOREIGN KEY (run_id, job, task) REFERENCES tasks
);

CREATE TABLE log_chunks (
  run_id     BIGINT NOT NULL,
  job        INTEGER NOT NULL,
  task       INTEGER NOT NULL,
  attempt    INTEGER NOT NULL,
  first_byte BIGINT NOT NULL,
  bytes      BYTEA NOT NULL,
  PRIMARY KEY (run_id, job, task, attempt, first_byte)
);

CREATE TABLE kept_logs (run_id BIGINT PRIMARY KEY, end_time BIGINT NOT NULL, bytes BIGINT NOT NULL);
CREATE INDEX kept_logs_by_end ON kept_logs (end_time);

CREATE TABLE outbox (
  id         BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
  receiver   TEXT NOT NULL,
  tries      INTEGER NOT NULL,
  due_time   BIGINT NOT NULL,
  last_error TEXT,
  kind       TEXT NOT NULL,
  sealed     BYTEA NOT NULL
);
CREATE INDEX outbox_by_due_time ON outbox (due_time);

CREATE TABLE audit (
  id         BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
  time       BIGINT NOT NULL,
  user_name  TEXT NOT NULL,
  project_id BIGINT NOT NULL,
  type       TEXT NOT NULL,
  message    TEXT NOT NULL
);
CREATE INDEX audit_by_project ON audit (project_id, id);
CREATE INDEX audit_by_time ON audit (time);

CREATE TABLE schedules (
  id         BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
  project_id BIGINT NOT NULL REFERENCES projects,
  flow       TEXT NOT NULL,
  name       TEXT NOT NULL,
  schedule   TEXT NOT NULL,
  UNIQUE (project_id, flow, name)
);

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
);
CREATE INDEX waiting_ticks ON ticks (time) WHERE state = 'WAITING';
CREATE INDEX tick_deadlines ON ticks (deadline) WHERE deadline >= 0;
CREATE INDEX ticks_by_time ON ticks (time);

CREATE TABLE events (
  id         BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
  project_id BIGINT NOT NULL,
  name       TEXT NOT NULL,
  payload    TEXT NOT NULL,
  time       BIGINT NOT NULL
);
CREATE INDEX events_by_name ON events (project_id, name, time);
CREATE INDEX events_by_time ON events (time);

CREATE TABLE event_claims (
  event_id    BIGINT NOT NULL REFERENCES events ON DELETE CASCADE,
  schedule_id BIGINT NOT NULL,
  tick_time   BIGINT NOT NULL,
  PRIMARY KEY (event_id, schedule_id)
);

CREATE TABLE backfills (
  id         BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY,
  project_id BIGINT NOT NULL REFERENCES projects,
  state      TEXT NOT NULL,
  backfill   TEXT NOT NULL
);

-- The rest has no counterpart in SQLite.

-- One row. The epoch is a key so that a writer's FOR KEY SHARE holds off a takeover, but not a renewal.
CREATE TABLE leader (epoch BIGINT PRIMARY KEY, holder TEXT NOT NULL, url TEXT NOT NULL, expiry TIMESTAMPTZ NOT NULL);
INSERT INTO leader VALUES (0, '', '', '-infinity');

CREATE TABLE worker_tokens (hash TEXT PRIMARY KEY);

-- Zips and jars, in parts. Part 0 is written last and deleted first, so it says that the others are there.
CREATE TABLE archive_parts (hash TEXT NOT NULL, part INTEGER NOT NULL, bytes BYTEA NOT NULL, PRIMARY KEY (hash, part));
ALTER TABLE archive_parts ALTER bytes SET STORAGE EXTERNAL;
