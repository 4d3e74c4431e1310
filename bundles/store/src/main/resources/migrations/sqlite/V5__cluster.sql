ALTER TABLE jobs ADD COLUMN free_attempts INTEGER NOT NULL DEFAULT 0;

-- At most one row: ClusterRules as JSON.
CREATE TABLE cluster (
  id    INTEGER PRIMARY KEY,
  rules TEXT NOT NULL
);

CREATE TABLE logins (
  hash          TEXT PRIMARY KEY,
  user_name     TEXT NOT NULL,
  is_of_browser BOOLEAN NOT NULL,
  lapse_time    BIGINT NOT NULL
);
CREATE INDEX logins_by_lapse_time ON logins (lapse_time);

-- The runs that have ended and still have their jobs' logs.
CREATE TABLE kept_logs (
  run_id   INTEGER PRIMARY KEY,
  end_time BIGINT NOT NULL,
  bytes    BIGINT NOT NULL
);
CREATE INDEX kept_logs_by_end ON kept_logs (end_time);
INSERT INTO kept_logs
  SELECT id, end_time, (SELECT coalesce(sum(a.log_length), 0) FROM attempts a WHERE run_id = id) FROM runs WHERE end_time >= 0;

-- For retirement.
CREATE INDEX ended_runs ON runs (end_time) WHERE end_time >= 0;
CREATE INDEX runs_by_version ON runs (project_id, version);
CREATE INDEX ticks_by_time ON ticks (time);
CREATE INDEX audit_by_time ON audit (time);
