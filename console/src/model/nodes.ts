import type { GraphNode, RunNode, Status } from "../api/types";

/** The members that a node of a flow and a node of a run have in common. */
export interface FlowNode {
  name: string;
  nestedId: string;
  type: string;
  dependsOn: string[];
  condition?: string;
  description?: string;
  status?: Status;
  nodes?: FlowNode[];
}

export function withNestedIds(nodes: GraphNode[], prefix = ""): FlowNode[] {
  return nodes.map((node) => ({
    ...node,
    nestedId: prefix + node.name,
    nodes: node.nodes && withNestedIds(node.nodes, `${prefix}${node.name}:`),
  }));
}

/** Returns every node, with each embedded flow before the nodes inside it. */
export function allNodes<Node extends { nodes?: Node[] }>(nodes: Node[]): Node[] {
  return nodes.flatMap((node) => (node.nodes ? [node, ...allNodes(node.nodes)] : node));
}

export function allJobs<Node extends { nodes?: Node[] }>(nodes: Node[]): Node[] {
  return allNodes(nodes).filter((node) => !node.nodes);
}

/** The job to look at first: the earliest to fail, since later failures may follow from it. */
export function firstFailure(jobs: RunNode[]): RunNode | undefined {
  const earliest = (status: Status): RunNode | undefined =>
    jobs
      .filter((job) => job.status === status)
      .sort((one, other) => Date.parse(one.endTime ?? "") - Date.parse(other.endTime ?? ""))[0];
  return earliest("FAILED") ?? earliest("KILLED");
}

export function awaitsApproval({ status, waitsFor }: RunNode): boolean {
  return status === "RUNNING" && waitsFor === "APPROVAL";
}
