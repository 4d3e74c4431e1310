-- The failures of a project's notices to one receiver, since the last one that arrived.
CREATE TABLE failing_channels (
  project_id BIGINT NOT NULL,
  receiver   TEXT NOT NULL,
  failures   INTEGER NOT NULL,
  dropped    INTEGER NOT NULL,
  last_time  BIGINT NOT NULL,
  last_error TEXT NOT NULL,
  PRIMARY KEY (project_id, receiver)
);

-- How far a Kafka topic has been read for one pattern. 'source' is a hash of the topic and the
-- pattern, and 'offsets' is JSON with the next offset of each partition.
CREATE TABLE topic_cursors (
  project_id  BIGINT NOT NULL,
  source      TEXT NOT NULL,
  read_time   BIGINT NOT NULL,
  offsets     TEXT NOT NULL,
  update_time BIGINT NOT NULL,
  PRIMARY KEY (project_id, source)
);

-- The source of the cursor that read the event. It is empty for an event that was posted.
ALTER TABLE events ADD COLUMN source TEXT NOT NULL DEFAULT '';
