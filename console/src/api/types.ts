import type { components } from "./schema";

type Schemas = components["schemas"];

export type AuditEntry = Schemas["AuditEntry"];
export type Backfill = Schemas["Backfill"];
export type BackfillRequest = Schemas["BackfillRequest"];
export type Commit = Schemas["Commit"];
export type Connection = Schemas["Connection"];
export type Delay = Schemas["Delay"];
export type Details = Schemas["Details"];
export type Doubt = Schemas["Doubt"];
export type Finding = Schemas["Finding"];
export type Flow = Schemas["Flow"];
export type GraphNode = Schemas["GraphNode"];
export type Grid = Schemas["Grid"];
export type Job = Schemas["Job"];
export type Log = Schemas["Log"];
export type LogMatch = Schemas["LogMatch"];
export type LogMatches = Schemas["LogMatches"];
export type Options = Schemas["Options"];
export type Overview = Schemas["Overview"];
export type Parameter = Schemas["Parameter"];
export type ParameterList = Schemas["ParameterList"];
export type Plan = Schemas["Plan"];
export type Pool = Schemas["Pool"];
export type Problem = Schemas["Problem"];
export type Project = Schemas["Project"];
export type ProjectFile = Schemas["File"];
export type Queue = Schemas["Queue"];
export type Right = User["rights"][number];
export type Run = Schemas["Run"];
export type RunNode = Schemas["RunNode"];
export type Schedule = Schemas["Schedule"];
export type ScheduleSetting = Schemas["ScheduleSetting"];
export type Status = Run["status"];
export type Task = Schemas["Task"];
export type Tick = Schemas["Tick"];
export type Timeline = Schemas["Timeline"];
export type Upload = Schemas["Upload"];
export type User = Schemas["User"];
export type Worker = Schemas["Worker"];

export interface FlowName {
  project: string;
  flow: string;
}
