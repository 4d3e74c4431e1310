CREATE TABLE favourites (
  user_name  TEXT NOT NULL,
  project_id INTEGER NOT NULL REFERENCES projects,
  flow       TEXT NOT NULL,
  PRIMARY KEY (user_name, project_id, flow)
);
