import { get, urlOf } from "../api/client";
import type { Log, LogMatches } from "../api/types";
import type { Query } from "../navigation/query";

/** The log of a run, of a job's attempt or of a task's. */
export interface LogSource {
  /** The URL of the whole log, which also identifies it. */
  address: string;
  /** Identifies this log in the page's URL, among the other logs that the page can show. */
  link: { query: Query; anchor: string };
  /** The parameter of the page's URL that holds the text to find in this log. */
  findParameter: string;
  streamAddress: (offset: number) => string;
  read: (offset: number, length: number) => Promise<Log>;
  /** Searches for the text, or for errors if there is none. */
  search: (text: string | undefined, offset: number) => Promise<LogMatches>;
}

export function runLog(run: number): LogSource {
  return {
    address: urlOf("/runs/{run}/log/text", { run }),
    link: { query: {}, anchor: "run-log" },
    findParameter: "run-find",
    streamAddress: (offset) => urlOf("/runs/{run}/log/stream", { run, offset, withChanges: true }),
    read: (offset, length) => get("/runs/{run}/log", { run, offset, length }),
    search: (text, offset) => get("/runs/{run}/log/matches", { run, text, offset }),
  };
}

export function jobLog(name: { run: number; job: string; attempt: number }): LogSource {
  return {
    address: urlOf("/runs/{run}/jobs/{job}/log/text", name),
    link: { query: { attempt: name.attempt }, anchor: "job-log" },
    findParameter: "find",
    streamAddress: (offset) => urlOf("/runs/{run}/jobs/{job}/log/stream", { ...name, offset, withChanges: true }),
    read: (offset, length) => get("/runs/{run}/jobs/{job}/log", { ...name, offset, length }),
    search: (text, offset) => get("/runs/{run}/jobs/{job}/log/matches", { ...name, text, offset }),
  };
}

export function taskLog(name: { run: number; job: string; task: number; attempt: number }): LogSource {
  return {
    address: urlOf("/runs/{run}/jobs/{job}/tasks/{task}/log/text", name),
    link: { query: { try: name.attempt }, anchor: "task-log" },
    findParameter: "task-find",
    streamAddress: (offset) =>
      urlOf("/runs/{run}/jobs/{job}/tasks/{task}/log/stream", { ...name, offset, withChanges: true }),
    read: (offset, length) => get("/runs/{run}/jobs/{job}/tasks/{task}/log", { ...name, offset, length }),
    search: (text, offset) => get("/runs/{run}/jobs/{job}/tasks/{task}/log/matches", { ...name, text, offset }),
  };
}
