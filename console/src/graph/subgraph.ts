import type { FlowNode } from "../model/nodes";
import { childrenOf, topologicalOrder } from "../model/order";
import type { LayoutNode } from "./layout";

/** The number of nodes and edge segments that can be laid out in about a second. */
const BUDGET = 4500;
const NEIGHBOURS = 150;

export interface Subgraph {
  layoutNodes: LayoutNode[];
  /** Whether some flow is too large to draw, so that only the nodes near the focus are there. */
  isPartial: boolean;
}

export function visibleSubgraph(
  nodes: FlowNode[],
  isOpen: (flow: FlowNode) => boolean,
  focus: string | undefined,
): Subgraph {
  let isPartial = false;
  let left = BUDGET;

  function outline(level: FlowNode[]): LayoutNode[] {
    let drawn = level;
    for (let limit = NEIGHBOURS; limit > 10 && costOf(drawn) > Math.max(left, NEIGHBOURS); limit /= 2) {
      isPartial = true;
      drawn = around(
        level,
        level.find((node) => focus !== undefined && isWithin(focus, node)),
        limit,
      );
    }
    left -= costOf(drawn);
    const names = new Set(drawn.map((node) => node.name));
    return drawn.map((node) => ({
      name: node.name,
      nestedId: node.nestedId,
      dependsOn: node.dependsOn.filter((parent) => names.has(parent)),
      nodes: node.nodes && isOpen(node) ? outline(node.nodes) : undefined,
    }));
  }

  const layoutNodes = outline(nodes);
  return { layoutNodes, isPartial };
}

export function isWithin(nestedId: string, node: FlowNode): boolean {
  return nestedId === node.nestedId || nestedId.startsWith(`${node.nestedId}:`);
}

/** An edge costs as much as one node for each column that it crosses. */
function costOf(nodes: FlowNode[]): number {
  const columns = new Map<string, number>();
  let cost = nodes.length;
  for (const node of topologicalOrder(nodes)) {
    const parents = node.dependsOn.flatMap((parent) => columns.get(parent) ?? []);
    const column = parents.reduce((last, parent) => Math.max(last, parent + 1), 0);
    columns.set(node.name, column);
    cost += parents.reduce((sum, parent) => sum + column - parent, 0);
  }
  return cost;
}

/** Returns the nodes nearest to the centre, following edges in both directions. */
function around(nodes: FlowNode[], centre: FlowNode | undefined, limit: number): FlowNode[] {
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const children = childrenOf(nodes);
  const near = new Set(centre ? [centre] : topologicalOrder(nodes).slice(0, limit));
  for (const node of near) {
    for (const next of [
      ...node.dependsOn.flatMap((name) => byName.get(name) ?? []),
      ...(children.get(node.name) ?? []),
    ]) {
      if (near.size < limit) {
        near.add(next);
      }
    }
  }
  return nodes.filter((node) => near.has(node));
}
