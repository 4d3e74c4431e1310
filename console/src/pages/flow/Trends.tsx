import type { JSX } from "preact";
import type { FlowName, Grid, Run, Status } from "../../api/types";
import { formatDuration, formatTime } from "../../format/time";
import { hasFailed, STATUS_STYLES } from "../../model/status";
import { runLink } from "../../navigation/links";
import { Table } from "../../widgets/Table";
import { millisOf, RecentRuns } from "./JobGrid";

interface Sample {
  run: Run;
  status?: Status;
  millis?: number;
}

export function Trends({ name }: { name: FlowName }): JSX.Element {
  return (
    <RecentRuns title="Durations" name={name}>
      {(runs, rows) => (
        <>
          <WholeRuns samples={runs.map((run) => ({ run, status: run.status, millis: millisOf(run) }))} />
          {rows.length > 0 && <Jobs runs={runs} rows={rows} />}
        </>
      )}
    </RecentRuns>
  );
}

function WholeRuns({ samples }: { samples: Sample[] }): JSX.Element {
  const [first, last] = [samples[0], samples.at(-1)];
  return (
    <figure class="trend">
      <figcaption>
        Whole runs: usually {describe(median(samples))}, at most {describe(longest(samples))}
      </figcaption>
      <Bars samples={samples} />
      <div class="ends">
        <small>{first && formatTime(first.run.logicalTime)}</small>
        <small>{last && formatTime(last.run.logicalTime)}</small>
      </div>
    </figure>
  );
}

function Jobs({ runs, rows }: { runs: Run[]; rows: Grid["rows"] }): JSX.Element {
  const jobs = rows
    .map(({ job, cells }) => {
      const samples = runs.map((run): Sample => ({ ...cells.find((cell) => cell.run === run.id), run }));
      return { job, samples, usual: median(samples), latest: successes(samples).at(-1) };
    })
    .sort((one, other) => (other.usual ?? 0) - (one.usual ?? 0));
  return (
    <Table
      rows={jobs}
      keyOf={({ job }) => job}
      columns={[
        { title: "Job", cell: ({ job }) => job },
        { title: "Trend", cell: ({ job, samples }) => <Bars samples={samples} job={job} /> },
        { title: "Median", kind: "minor", cell: ({ usual }) => <span class="figure">{describe(usual)}</span> },
        {
          title: "Last success",
          kind: "minor",
          cell: ({ usual, latest }) => (
            <>
              {describe(latest)} <small>{usual && latest ? change(latest / usual) : ""}</small>
            </>
          ),
        },
        {
          title: "Failures",
          kind: "minor",
          cell: ({ samples }) => samples.filter(({ status }) => status && hasFailed(status)).length || "",
        },
      ]}
      empty=""
    />
  );
}

function Bars({ samples, job }: { samples: Sample[]; job?: string }): JSX.Element {
  const top = Math.max(1, longest(samples) ?? 0);
  return (
    <div class="bars">
      {samples.map(({ run, status, millis }) => {
        const statusStyle = STATUS_STYLES[status ?? "READY"];
        const label = `Run ${run.id}: ${statusStyle.word}, ${describe(millis)}`;
        return (
          <a
            key={run.id}
            href={runLink(run.id, { job })}
            title={label}
            aria-label={label}
            tabIndex={job ? -1 : undefined}
          >
            <span class={`span ${statusStyle.tone}`} style={{ height: `${(100 * (millis ?? 0)) / top}%` }} />
          </a>
        );
      })}
    </div>
  );
}

function successes(samples: Sample[]): number[] {
  return samples.flatMap(({ status, millis }) => (status === "SUCCEEDED" && millis !== undefined ? millis : []));
}

/** The median of the successful samples, because a failure usually ends early. */
function median(samples: Sample[]): number | undefined {
  const sorted = successes(samples).sort((one, other) => one - other);
  return sorted[Math.floor(sorted.length / 2)];
}

function longest(samples: Sample[]): number | undefined {
  return samples.flatMap(({ millis }) => millis ?? []).sort((one, other) => other - one)[0];
}

function describe(millis: number | undefined): string {
  return millis === undefined ? "–" : formatDuration(millis);
}

function change(ratio: number): string {
  return `${ratio >= 1 ? "+" : "−"}${Math.round(100 * Math.abs(ratio - 1))}%`;
}
