import type { JSX } from "preact";
import type { FlowName, Grid, Run } from "../../api/types";
import { RunDurationChart } from "../../charts/RunDurationChart";
import { formatDuration } from "../../format/time";
import { hasFailed, STATUS_STYLES } from "../../model/status";
import { runLink } from "../../navigation/links";
import { arrowKeys } from "../../widgets/arrowKeys";
import { ChangeBadge, describeChange } from "../../widgets/ChangeBadge";
import { Table } from "../../widgets/Table";
import { Millis } from "../../widgets/Time";
import { RecentRuns } from "./RecentRuns";

type Row = Grid["rows"][number];

export function Trends({ name }: { name: FlowName }): JSX.Element {
  return (
    <RecentRuns title="Working time" name={name}>
      {({ runs, rows, trend }) => (
        <figure class="trend">
          <figcaption>
            Whole runs{trend && `: usually ${formatDuration(trend.usualMillis)}`}{" "}
            {trend?.change && <ChangeBadge change={trend.change} />}{" "}
            <small>In the order of submission. Waiting, pauses and the time before a retry are left out.</small>
          </figcaption>
          <RunDurationChart
            runs={runs}
            labels="submitTime"
            height={220}
            marginLeft={64}
            usualMillis={trend?.usualMillis}
          />
          {rows.length > 0 && <Jobs runs={runs} rows={rows} />}
        </figure>
      )}
    </RecentRuns>
  );
}

function Jobs({ runs, rows }: { runs: Run[]; rows: Row[] }): JSX.Element {
  const hasChanged = ({ trend }: Row): number => Number(trend?.change !== undefined);
  const usual = ({ trend }: Row): number => trend?.usualMillis ?? 0;
  const cellsOf = (row: Row): Row["cells"] =>
    runs.flatMap((run) => row.cells.find((cell) => cell.run === run.id) ?? []);
  return (
    <Table
      rows={rows.toSorted((one, other) => hasChanged(other) - hasChanged(one) || usual(other) - usual(one))}
      keyOf={({ job }) => job}
      columns={[
        { title: "Job", cell: ({ job }) => job },
        { title: "Runs", cell: (row) => <Bars runs={runs} row={row} /> },
        { title: "Usually", cell: ({ trend }) => <Millis value={trend?.usualMillis} /> },
        {
          title: "Last success",
          kind: "minor",
          cell: (row) => (
            <Millis
              value={
                cellsOf(row).findLast(({ status, millis }) => status === "SUCCEEDED" && millis !== undefined)?.millis
              }
            />
          ),
        },
        {
          title: "Change",
          cell: ({ trend }) =>
            trend?.change && (
              <>
                <ChangeBadge change={trend.change} /> <small>{describeChange(trend.change)}</small>
              </>
            ),
        },
        {
          title: "Failures",
          kind: "minor",
          cell: (row) => cellsOf(row).filter(({ status }) => hasFailed(status)).length || null,
        },
      ]}
      empty=""
    />
  );
}

function Bars({ runs, row: { job, cells } }: { runs: Run[]; row: Row }): JSX.Element {
  const shown = runs.map(({ id }) => ({ run: id, ...cells.find((cell) => cell.run === id) }));
  const top = Math.max(1, ...shown.map(({ millis }) => millis ?? 0));
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only moves the focus among its links.
    <div class="strip wide" style={{ "--slots": runs.length }} onKeyDown={arrowKeys("a")}>
      {shown.map(({ run, status = "READY", millis }) => {
        const { word, tone } = STATUS_STYLES[status];
        const label = `${word}: ${job} in run ${run}${millis === undefined ? "" : `, ${formatDuration(millis)}`}`;
        return (
          <a
            key={run}
            href={runLink(run, { job })}
            title={label}
            aria-label={label}
            tabIndex={run === runs.at(-1)?.id ? 0 : -1}
          >
            <span class={`span ${tone}`} style={{ height: `${(100 * (millis ?? 0)) / top}%` }} />
          </a>
        );
      })}
    </div>
  );
}
