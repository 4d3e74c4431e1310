import type { FlowNode } from "../model/nodes";
import { childrenOf, parentsFirst } from "../model/order";
import type { Outline } from "./layout";

/** In nodes and stretches of arrows: about what can be laid out in a second. */
const BUDGET = 4500;
const NEIGHBOURS = 150;

export interface Excerpt {
  outlines: Outline[];
  /** Whether some flow is too large to draw, so that only the nodes near the focus are there. */
  isPartial: boolean;
}

export function excerptOf(nodes: FlowNode[], isOpen: (flow: FlowNode) => boolean, focus: string | undefined): Excerpt {
  let isPartial = false;
  let left = BUDGET;

  function outline(level: FlowNode[]): Outline[] {
    let drawn = level;
    for (let most = NEIGHBOURS; most > 10 && costOf(drawn) > Math.max(left, NEIGHBOURS); most /= 2) {
      isPartial = true;
      drawn = around(
        level,
        level.find((node) => focus !== undefined && isWithin(focus, node)),
        most,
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

  const outlines = outline(nodes);
  return { outlines, isPartial };
}

export function isWithin(nestedId: string, node: FlowNode): boolean {
  return nestedId === node.nestedId || nestedId.startsWith(`${node.nestedId}:`);
}

/** An arrow costs as much as a node in each column that it crosses. */
function costOf(nodes: FlowNode[]): number {
  const columns = new Map<string, number>();
  let cost = nodes.length;
  for (const node of parentsFirst(nodes)) {
    const parents = node.dependsOn.flatMap((parent) => columns.get(parent) ?? []);
    const column = parents.reduce((last, parent) => Math.max(last, parent + 1), 0);
    columns.set(node.name, column);
    cost += parents.reduce((sum, parent) => sum + column - parent, 0);
  }
  return cost;
}

/** The nearest, by steps along arrows in either direction. */
function around(nodes: FlowNode[], centre: FlowNode | undefined, most: number): FlowNode[] {
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const children = childrenOf(nodes);
  const near = new Set(centre ? [centre] : parentsFirst(nodes).slice(0, most));
  for (const node of near) {
    for (const next of [
      ...node.dependsOn.flatMap((name) => byName.get(name) ?? []),
      ...(children.get(node.name) ?? []),
    ]) {
      if (near.size < most) {
        near.add(next);
      }
    }
  }
  return nodes.filter((node) => near.has(node));
}
