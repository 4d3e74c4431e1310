-- Who made the override. It is empty for those from before this was kept.
ALTER TABLE overrides ADD COLUMN set_by TEXT NOT NULL DEFAULT '';
