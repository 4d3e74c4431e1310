-- JSON, by name: 'clock' is a Timeline, and 'restore' a RestoreHold.
CREATE TABLE site_state (
  name  TEXT PRIMARY KEY,
  state TEXT NOT NULL
);
