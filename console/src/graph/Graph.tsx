import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { containsText, pluralize } from "../format/text";
import { allNodes, type FlowNode } from "../model/nodes";
import { replaceQuery, useParameter } from "../navigation/location";
import { Loaded } from "../widgets/Loaded";
import { Drawing } from "./Drawing";
import { isWithin, visibleSubgraph } from "./subgraph";
import { useLayout } from "./useLayout";

/** In a graph with more nodes than this, embedded flows start collapsed. */
const MAX_EXPANDED_NODES = 40;

interface Props {
  nodes: FlowNode[];
  selected: string | undefined;
}

export function Graph({ nodes, selected }: Props): JSX.Element {
  const search = useParameter("search");
  const [folds, setFolds] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [turn, setTurn] = useState(0);
  const all = useMemo(() => allNodes(nodes), [nodes]);
  const found = search ? all.filter((node) => containsText(node.nestedId, search)) : [];
  const focus = found[turn % found.length]?.nestedId ?? selected;
  const { layoutNodes, isPartial } = useMemo(() => {
    const isOpen = (flow: FlowNode): boolean =>
      folds.get(flow.nestedId) ??
      (all.length <= MAX_EXPANDED_NODES || (focus !== undefined && focus !== flow.nestedId && isWithin(focus, flow)));
    return visibleSubgraph(nodes, isOpen, focus);
  }, [nodes, all, folds, focus]);
  const layout = useLayout(layoutNodes);

  function find(text: string): void {
    setTurn(0);
    setFolds(new Map([...folds].filter(([, isOpen]) => isOpen)));
    replaceQuery({ search: text || undefined });
  }

  return (
    <div class="graph">
      <div class="tools">
        <input
          type="search"
          aria-label="Find a job"
          placeholder="Find a job"
          value={search ?? ""}
          onInput={(event) => find(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && setTurn(turn + 1)}
        />
        {search && (
          <span role="status">
            {found.length > 0 ? `${(turn % found.length) + 1} of ${found.length}` : "No such job"}
          </span>
        )}
      </div>
      <Loaded resource={layout}>
        {(arranged) => (
          <Drawing
            layout={arranged}
            nodes={new Map(all.map((node) => [node.nestedId, node]))}
            selected={selected}
            focus={focus}
            found={new Set(found.map((node) => node.nestedId))}
            onFold={(nestedId, isOpen) => setFolds(new Map(folds).set(nestedId, isOpen))}
          />
        )}
      </Loaded>
      {isPartial && (
        <p class="remark">
          Only a part of the {pluralize(all.length, "node")} is drawn. Select or find a job to see what is around it.
        </p>
      )}
    </div>
  );
}
