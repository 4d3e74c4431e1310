import { get, urlOf } from "../api/client";
import type { Log, LogMatches } from "../api/types";

/** The log of a run, of a job's attempt or of a task's. */
export interface LogSource {
  /** Of the whole log, which also tells it from others. */
  address: string;
  read: (offset: number, length: number) => Promise<Log>;
  /** With no text, for errors. */
  search: (text: string | undefined, offset: number) => Promise<LogMatches>;
}

export function runLog(run: number): LogSource {
  return {
    address: urlOf("/runs/{run}/log/text", { run }),
    read: (offset, length) => get("/runs/{run}/log", { run, offset, length }),
    search: (text, offset) => get("/runs/{run}/log/matches", { run, text, offset }),
  };
}

export function jobLog(name: { run: number; job: string; attempt: number }): LogSource {
  return {
    address: urlOf("/runs/{run}/jobs/{job}/log/text", name),
    read: (offset, length) => get("/runs/{run}/jobs/{job}/log", { ...name, offset, length }),
    search: (text, offset) => get("/runs/{run}/jobs/{job}/log/matches", { ...name, text, offset }),
  };
}

export function taskLog(name: { run: number; job: string; task: number; attempt: number }): LogSource {
  return {
    address: urlOf("/runs/{run}/jobs/{job}/tasks/{task}/log/text", name),
    read: (offset, length) => get("/runs/{run}/jobs/{job}/tasks/{task}/log", { ...name, offset, length }),
    search: (text, offset) => get("/runs/{run}/jobs/{job}/tasks/{task}/log/matches", { ...name, text, offset }),
  };
}
