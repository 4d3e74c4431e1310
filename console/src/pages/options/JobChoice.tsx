import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { RunNode } from "../../api/types";
import { containsText } from "../../format/text";
import type { FlowNode } from "../../model/nodes";
import { allNodes } from "../../model/nodes";
import { topologicalOrder } from "../../model/order";
import { jobsIn, jobsNotToRepeat } from "../../model/selection";
import { hasFailed } from "../../model/status";
import { StatusBadge } from "../../widgets/Badge";

const MAX_LISTED_JOBS = 200;

interface Props {
  nodes: FlowNode[];
  leftOut: Set<string>;
  onChange: (leftOut: Set<string>) => void;
  /** The nodes of the run that is being repeated. */
  earlier?: RunNode[];
}

/** Chooses the jobs to run. The checkbox of an embedded flow selects all the jobs inside it. */
export function JobChoice({ nodes, leftOut, onChange, earlier = [] }: Props): JSX.Element {
  const [filter, setFilter] = useState("");
  const ordered = useMemo(() => inRunningOrder(nodes), [nodes]);
  const statuses = useMemo(
    () => new Map(allNodes(earlier).map(({ nestedId, status }) => [nestedId, status])),
    [earlier],
  );
  const matching = ordered.filter(({ nestedId }) => containsText(nestedId, filter));

  function set(chosen: FlowNode[], isOn: boolean): void {
    const changed = new Set(jobsIn(chosen));
    onChange(new Set([...[...leftOut].filter((id) => !changed.has(id)), ...(isOn ? [] : changed)]));
  }

  return (
    <fieldset>
      <legend>Jobs to run {leftOut.size > 0 && <small>{leftOut.size} disabled</small>}</legend>
      <div class="tools">
        <input
          type="search"
          aria-label="Filter jobs"
          placeholder="Filter jobs"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
        <button type="button" onClick={() => set(matching, true)}>
          All
        </button>
        <button type="button" onClick={() => set(matching, false)}>
          None
        </button>
        {[...statuses.values()].some(hasFailed) && (
          <button type="button" onClick={() => onChange(jobsNotToRepeat(nodes, statuses))}>
            Only what failed
          </button>
        )}
      </div>
      <div class="ticks listed">
        {matching.slice(0, MAX_LISTED_JOBS).map((node) => {
          const jobs = jobsIn([node]);
          const checked = jobs.filter((job) => !leftOut.has(job)).length;
          const status = statuses.get(node.nestedId);
          return (
            <div key={node.nestedId}>
              <label class="tick">
                <input
                  type="checkbox"
                  checked={checked === jobs.length}
                  indeterminate={checked > 0 && checked < jobs.length}
                  onInput={(event) => set([node], event.currentTarget.checked)}
                />{" "}
                {node.nestedId}
              </label>{" "}
              {status && <StatusBadge status={status} />}
            </div>
          );
        })}
        {matching.length > MAX_LISTED_JOBS && (
          <small>and {(matching.length - MAX_LISTED_JOBS).toLocaleString()} more</small>
        )}
      </div>
      {statuses.size > 0 && leftOut.size > 0 && (
        <small>A new run does not get the files or the outputs of the jobs that are left out. A retry does.</small>
      )}
    </fieldset>
  );
}

function inRunningOrder(nodes: FlowNode[]): FlowNode[] {
  return topologicalOrder(nodes).flatMap((node) => [node, ...inRunningOrder(node.nodes ?? [])]);
}
