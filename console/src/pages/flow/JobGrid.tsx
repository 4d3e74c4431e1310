import type { JSX } from "preact";
import type { FlowName } from "../../api/types";
import { RunDurationChart } from "../../charts/RunDurationChart";
import { formatLogicalTime } from "../../format/logicalTime";
import { formatDuration } from "../../format/time";
import { flowLink, runLink } from "../../navigation/links";
import { arrowKeys } from "../../widgets/arrowKeys";
import { StatusSquare } from "../../widgets/Badge";
import type { RecentGrid } from "./RecentRuns";
import { RecentRuns } from "./RecentRuns";

export function JobGrid({ name }: { name: FlowName }): JSX.Element {
  return (
    <RecentRuns title="Jobs by runs" name={name}>
      {(grid) => (
        <Squares
          name={name}
          {...grid}
          runs={grid.runs.toSorted((one, other) => Date.parse(one.logicalTime) - Date.parse(other.logicalTime))}
        />
      )}
    </RecentRuns>
  );
}

function Squares({ name, runs, rows, trend, labelWidth }: RecentGrid & { name: FlowName }): JSX.Element {
  return (
    <>
      <RunDurationChart
        runs={runs}
        labels="logicalTime"
        height={150}
        marginLeft={labelWidth}
        usualMillis={trend?.usualMillis}
      />
      <table class="grid" onKeyDown={arrowKeys("td, th[scope=col]", runs.length)}>
        <thead>
          <tr>
            <th scope="row" style={{ width: labelWidth }}>
              Whole run
            </th>
            {runs.map((run) => (
              <th key={run.id} scope="col">
                <StatusSquare
                  status={run.status}
                  reason={run.reason}
                  href={runLink(run.id)}
                  isTabStop={run === runs.at(-1)}
                  about={`run ${run.id}, for ${formatLogicalTime(run.logicalTime, run.zone)}`}
                />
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
                return cell ? (
                  <td key={run.id}>
                    <StatusSquare
                      status={cell.status}
                      href={runLink(run.id, { job })}
                      about={`${job} in run ${run.id}${took}${tries}`}
                    />
                  </td>
                ) : (
                  <td key={run.id} tabIndex={-1} />
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
