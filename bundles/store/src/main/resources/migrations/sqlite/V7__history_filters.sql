-- For the filters of the history, so that a page costs little however rare its runs are. The columns after the id
-- let a second filter be tried without reading the row.
DROP INDEX runs_by_flow;
CREATE INDEX runs_by_flow ON runs (project_id, flow, id, status, submit_user);
CREATE INDEX runs_by_project ON runs (project_id, id, submit_user);
CREATE INDEX runs_by_project_and_status ON runs (project_id, status, id, flow, submit_user);
CREATE INDEX runs_by_status ON runs (status, id);
CREATE INDEX runs_by_user ON runs (submit_user, id, project_id);
CREATE INDEX runs_by_user_and_status ON runs (submit_user, status, id);
CREATE INDEX runs_by_submit_time ON runs (submit_time, id);
