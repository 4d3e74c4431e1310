-- An object is named by its whole s3:// URL, so it is still found after the site has chosen another bucket.
CREATE TABLE archive_objects (
  hash   TEXT NOT NULL PRIMARY KEY,
  object TEXT NOT NULL,
  length INTEGER NOT NULL
);

-- A part of a log that has left log_chunks. One object holds the segments of one run.
CREATE TABLE log_segments (
  run_id        INTEGER NOT NULL,
  job           INTEGER NOT NULL,
  task          INTEGER NOT NULL,
  attempt       INTEGER NOT NULL,
  first_byte    INTEGER NOT NULL,
  length        INTEGER NOT NULL,
  object        TEXT NOT NULL,
  object_offset INTEGER NOT NULL,
  PRIMARY KEY (run_id, job, task, attempt, first_byte)
);

-- The objects to delete. An object is listed here before it is written, until a row refers to it.
CREATE TABLE unused_objects (
  object TEXT NOT NULL PRIMARY KEY
);

CREATE TABLE provider_users (
  name    TEXT NOT NULL PRIMARY KEY,
  issuer  TEXT NOT NULL,
  subject TEXT NOT NULL,
  profile TEXT NOT NULL,
  UNIQUE (issuer, subject)
);
