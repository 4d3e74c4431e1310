import type { FlowName } from "../api/types";
import { addressOf, type Query } from "./location";

export const PROJECTS = "/index?all";

export function projectLink(project: string, query: Query = {}): string {
  return addressOf("/manager", { project, ...query });
}

export function flowLink({ project, flow }: FlowName, query: Query = {}): string {
  return addressOf("/manager", { project, flow, ...query });
}

export function runLink(run: number, query: Query = {}): string {
  return addressOf("/executor", { execid: run, ...query });
}

export function historyLink(query: Query): string {
  return addressOf("/history", query);
}
