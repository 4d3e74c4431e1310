import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useGet } from "../../api/resource";
import type { FlowName, Grid, Run } from "../../api/types";
import { formatDuration, formatTime } from "../../format/time";
import { styleOf } from "../../model/status";
import { flowLink, runLink } from "../../navigation/links";
import { useNumber, useParameter } from "../../navigation/location";
import { RunSquare, StatusSquare } from "../../widgets/Badge";
import { Empty, Loaded } from "../../widgets/Loaded";
import { Section } from "../../widgets/Page";
import { Pager } from "../../widgets/Pager";
import { Search } from "../../widgets/Search";

interface FrameProps {
  title: string;
  name: FlowName;
  /** Gets the runs oldest first. */
  children: (runs: Run[], rows: Grid["rows"]) => ComponentChildren;
}

/** Loads a flow's recent runs for a view of its jobs, and adds the filter and the pager. */
export function RecentRuns({ title, name, children }: FrameProps): JSX.Element {
  const grid = useGet(
    "/projects/{project}/flows/{flow}/grid",
    { ...name, search: useParameter("search"), after: useNumber("after") },
    "live",
  );
  return (
    <>
      <Section title={title} actions={<Search label="Filter jobs" />}>
        <Loaded resource={grid}>
          {({ runs, rows, rowCount }) =>
            runs.length === 0 ? (
              <Empty>It has not run yet. Choose Run to start it now, or Schedule.</Empty>
            ) : (
              <>
                {children(runs.toReversed(), rows)}
                {rowCount === 0 && <Empty>No job matches the filter.</Empty>}
                {rowCount > rows.length && (
                  <Empty>
                    These are {rows.length} of {rowCount.toLocaleString()} jobs. Filter them to see others.
                  </Empty>
                )}
              </>
            )
          }
        </Loaded>
      </Section>
      <Pager next={grid.value?.next} />
    </>
  );
}

export function millisOf(run: Run): number | undefined {
  return run.startTime && run.endTime ? Date.parse(run.endTime) - Date.parse(run.startTime) : undefined;
}

export function JobGrid({ name }: { name: FlowName }): JSX.Element {
  return (
    <RecentRuns title="Jobs by runs" name={name}>
      {(runs, rows) => <Squares name={name} runs={runs} rows={rows} />}
    </RecentRuns>
  );
}

function Squares({ name, runs, rows }: { name: FlowName; runs: Run[]; rows: Grid["rows"] }): JSX.Element {
  const view = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => view.current?.scrollTo({ left: view.current.scrollWidth }), []);
  const longest = Math.max(1, ...runs.map((run) => millisOf(run) ?? 0));
  return (
    <div class="grid" ref={view}>
      <table>
        <thead>
          <tr class="dates">
            <td />
            {runs.map((run, position) => (
              <td key={run.id}>{position % 8 === 0 && <small>{formatTime(run.logicalTime)}</small>}</td>
            ))}
          </tr>
          <tr class="heights">
            <th scope="row">
              <small>up to {formatDuration(longest)}</small>
            </th>
            {runs.map((run) => (
              <td key={run.id}>
                <div
                  class={styleOf(run.status, run.reason).tone}
                  title={formatDuration(millisOf(run) ?? 0)}
                  style={{ height: `${2 + (46 * (millisOf(run) ?? 0)) / longest}px` }}
                />
              </td>
            ))}
          </tr>
          <tr>
            <th scope="row">Whole run</th>
            {runs.map((run) => (
              <th key={run.id} scope="col">
                <RunSquare run={run} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ job, cells }) => (
            <tr key={job}>
              <th scope="row">
                <a href={flowLink(name, { job })} title={job}>
                  {job}
                </a>
              </th>
              {runs.map((run) => {
                const cell = cells.find((each) => each.run === run.id);
                const took = cell?.millis === undefined ? "" : `, ${formatDuration(cell.millis)}`;
                const tries = cell?.attempt ? `, ${cell.attempt + 1} attempts` : "";
                return (
                  <td key={run.id}>
                    {cell && (
                      <StatusSquare
                        status={cell.status}
                        href={runLink(run.id, { job })}
                        about={`${job} in run ${run.id}${took}${tries}`}
                      />
                    )}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
