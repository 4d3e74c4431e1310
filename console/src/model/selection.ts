import type { Status } from "../api/types";
import { allNodes, type FlowNode } from "./nodes";

/** The nested ids of the jobs that will not run: those that are disabled, or inside a flow that is. */
export function jobsLeftOut(nodes: FlowNode[], disabled: string[]): Set<string> {
  const named = new Set(disabled);
  return new Set(jobsIn(allNodes(nodes).filter(({ nestedId }) => named.has(nestedId))));
}

/** The nested ids of the jobs among these nodes and inside them. */
export function jobsIn(nodes: FlowNode[]): string[] {
  return nodes.flatMap((node) => (node.nodes ? jobsIn(node.nodes) : [node.nestedId]));
}

/** What to disable so that exactly these jobs are left out. A flow is disabled only if all its jobs are. */
export function nodesToDisable(nodes: FlowNode[], leftOut: Set<string>): string[] {
  return nodes.flatMap((node) => {
    const jobs = jobsIn([node]);
    return jobs.length > 0 && jobs.every((job) => leftOut.has(job))
      ? [node.nestedId]
      : nodesToDisable(node.nodes ?? [], leftOut);
  });
}

const NOT_TO_REPEAT: (Status | undefined)[] = ["SUCCEEDED", "FAILED_SUCCEEDED", "DISABLED"];

/** The jobs to leave out so that a new run does only what failed in an earlier one, and what was not reached. */
export function jobsNotToRepeat(nodes: FlowNode[], earlier: Map<string, Status>): Set<string> {
  const disabledFlows = [...earlier].flatMap(([node, status]) => (status === "DISABLED" ? node : []));
  return new Set([
    ...jobsLeftOut(nodes, disabledFlows),
    ...jobsIn(nodes).filter((job) => NOT_TO_REPEAT.includes(earlier.get(job))),
  ]);
}
