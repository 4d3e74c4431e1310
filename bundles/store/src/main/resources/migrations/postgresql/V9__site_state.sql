-- JSON, by name: 'clock' is a Timeline, and 'restore' a RestoreHold.
CREATE TABLE site_state (
  name  TEXT PRIMARY KEY,
  state TEXT NOT NULL
);

-- 1 if a clock that was ahead let it run before its interval was over.
ALTER TABLE runs ADD COLUMN is_premature INTEGER NOT NULL DEFAULT 0;
