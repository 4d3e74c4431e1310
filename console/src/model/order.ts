interface Dependent {
  name: string;
  dependsOn: string[];
}

export function childrenOf<Node extends Dependent>(nodes: Node[]): Map<string, Node[]> {
  const children = new Map<string, Node[]>(nodes.map((node) => [node.name, []]));
  for (const node of nodes) {
    for (const parent of node.dependsOn) {
      children.get(parent)?.push(node);
    }
  }
  return children;
}

/**
 * Sorts topologically, without recursion because a chain may have 100,000 nodes. Parents that are not among the nodes
 * are ignored.
 */
export function topologicalOrder<Node extends Dependent>(nodes: Node[]): Node[] {
  const children = childrenOf(nodes);
  const unseen = new Map(nodes.map((node) => [node, node.dependsOn.filter((parent) => children.has(parent)).length]));
  const ordered = nodes.filter((node) => unseen.get(node) === 0);
  for (const node of ordered) {
    for (const child of children.get(node.name) ?? []) {
      unseen.set(child, (unseen.get(child) ?? 0) - 1);
      if (unseen.get(child) === 0) {
        ordered.push(child);
      }
    }
  }
  return ordered;
}
