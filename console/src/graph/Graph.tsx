import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { counted, holds } from "../format/words";
import { allNodes, type FlowNode } from "../model/nodes";
import { amend, useParameter } from "../navigation/location";
import { Loaded } from "../widgets/Loaded";
import { Drawing } from "./Drawing";
import { excerptOf, isWithin } from "./excerpt";
import { useLayout } from "./useLayout";

/** In a graph with more, embedded flows start folded. */
const MOST_UNFOLDED = 40;

interface Props {
  nodes: FlowNode[];
  selected: string | undefined;
}

export function Graph({ nodes, selected }: Props): JSX.Element {
  const search = useParameter("search");
  const [folds, setFolds] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [turn, setTurn] = useState(0);
  const all = useMemo(() => allNodes(nodes), [nodes]);
  const found = search ? all.filter((node) => holds(node.nestedId, search)) : [];
  const focus = found[turn % found.length]?.nestedId ?? selected;
  const { outlines, isPartial } = useMemo(() => {
    const isOpen = (flow: FlowNode): boolean =>
      folds.get(flow.nestedId) ??
      (all.length <= MOST_UNFOLDED || (focus !== undefined && focus !== flow.nestedId && isWithin(focus, flow)));
    return excerptOf(nodes, isOpen, focus);
  }, [nodes, all, folds, focus]);
  const layout = useLayout(outlines);

  function find(text: string): void {
    setTurn(0);
    setFolds(new Map([...folds].filter(([, isOpen]) => isOpen)));
    amend({ search: text || undefined });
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
          Only a part of the {counted(all.length, "node")} is drawn. Select or find a job to see what is around it.
        </p>
      )}
    </div>
  );
}
