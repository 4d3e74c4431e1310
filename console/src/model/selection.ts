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
