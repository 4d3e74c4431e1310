import type { JSX } from "preact";
import { useGet } from "../../api/resource";
import type { Run, RunNode } from "../../api/types";
import { formatLogicalTime } from "../../format/logicalTime";
import { formatDuration } from "../../format/time";
import { allJobs } from "../../model/nodes";
import { describeOptions, keysOf } from "../../model/options";
import { styleOf } from "../../model/status";
import { projectLink, runLink } from "../../navigation/links";
import { useNumber } from "../../navigation/location";
import { StatusBadge } from "../../widgets/Badge";
import { Empty, Loaded } from "../../widgets/Loaded";
import { Section } from "../../widgets/Page";
import { Choice } from "../../widgets/Search";
import { Table } from "../../widgets/Table";
import { Duration } from "../../widgets/Time";
import { startedBy } from "../history/RunTable";
import { jobLink } from "./JobList";

/** Compares a run with another. By default, that is the flow's last success before it. */
export function Comparison({ run }: { run: Run }): JSX.Element {
  const name = { project: run.project, flow: run.flow };
  const recent = useGet("/runs", { ...name, limit: 30 }).value?.items.filter(({ id }) => id !== run.id);
  const success = useGet("/runs", { ...name, status: ["SUCCEEDED"], after: String(run.id), limit: 1 }).value?.items;
  const other = useNumber("with") ?? (success && (success[0] ?? recent?.[0])?.id);
  const choices = new Map(
    [...(recent ?? []), ...(success ?? [])].map(({ id, status, reason, logicalTime, zone }) => [
      String(id),
      `Run ${id}: ${styleOf(status, reason).word}, for ${formatLogicalTime(logicalTime, zone)}`,
    ]),
  );
  return (
    <Section
      title="Compared with"
      actions={
        other !== undefined && (
          <Choice label="The other run" parameter="with" choices={[...choices]} fallback={String(other)} />
        )
      }
    >
      {other !== undefined ? (
        <WithRun run={run} otherId={other} />
      ) : (
        recent && success && <Empty>The flow has no other run.</Empty>
      )}
    </Section>
  );
}

function WithRun({ run, otherId }: { run: Run; otherId: number }): JSX.Element {
  return (
    <Loaded resource={useGet("/runs/{run}", { run: otherId }, "live")}>
      {(other) => (
        <>
          <Settings run={run} other={other} />
          <Jobs run={run} other={other} />
        </>
      )}
    </Loaded>
  );
}

function settingsOf(run: Run): Map<string, string | undefined> {
  const options = run.options ?? {};
  return new Map([
    ...Object.entries({
      Flow: `${run.project}/${run.flow}`,
      Status: styleOf(run.status, run.reason).word,
      For: formatLogicalTime(run.logicalTime, run.zone),
      Worked: run.workMillis === undefined ? undefined : formatDuration(run.workMillis),
      Version: String(run.version),
      Environment: run.environment,
      Commit: run.commit?.id,
      By: startedBy(run),
      ...describeOptions(options),
    }),
    ...Object.entries(keysOf(options)).map(([key, value]): [string, string] => [`Parameter ${key}`, value || '""']),
  ]);
}

function Settings({ run, other }: { run: Run; other: Run }): JSX.Element {
  const [own, theirs] = [settingsOf(run), settingsOf(other)];
  const labels = [...new Set([...own.keys(), ...theirs.keys()])].filter((label) => own.get(label) || theirs.get(label));
  const value = (values: typeof own, label: string): JSX.Element => {
    const text = values.get(label) || "Not set";
    return own.get(label) === theirs.get(label) ? <span class="remark">{text}</span> : <mark class="wary">{text}</mark>;
  };
  return (
    <>
      <Table
        rows={labels}
        keyOf={(label) => label}
        columns={[
          { title: "Setting", cell: (label) => label },
          { title: "This run", cell: (label) => value(own, label) },
          {
            title: "The other",
            header: <a href={runLink(other.id)}>Run {other.id}</a>,
            cell: (label) => value(theirs, label),
          },
        ]}
        empty=""
      />
      {run.project === other.project && run.version !== other.version && (
        <p>
          <a href={projectLink(run.project, { tab: "versions", from: other.version, to: run.version })}>
            The changes from version {other.version} to version {run.version}
          </a>
        </p>
      )}
    </>
  );
}

function Jobs({ run, other }: { run: Run; other: Run }): JSX.Element {
  const jobsOf = ({ nodes = [] }: Run): Map<string, RunNode> =>
    new Map(allJobs(nodes).map((job) => [job.nestedId, job]));
  const [own, theirs] = [jobsOf(run), jobsOf(other)];
  const rows = [...new Set([...own.keys(), ...theirs.keys()])]
    .map((job) => ({
      job,
      difference: millisOf(own.get(job)) - millisOf(theirs.get(job)),
      differs: own.get(job)?.status !== theirs.get(job)?.status,
    }))
    .sort(
      (one, next) =>
        Number(next.differs) - Number(one.differs) || Math.abs(next.difference || 0) - Math.abs(one.difference || 0),
    );
  const outcome = (job: RunNode | undefined): JSX.Element =>
    job ? (
      <>
        <StatusBadge status={job.status} /> {job.endTime !== job.startTime && <Duration of={job} />}
      </>
    ) : (
      <small>No such job</small>
    );
  return (
    <Table
      rows={rows}
      keyOf={({ job }) => job}
      columns={[
        { title: "Job", cell: ({ job }) => (own.has(job) ? <a href={jobLink(job)}>{job}</a> : job) },
        { title: "This run", cell: ({ job }) => outcome(own.get(job)) },
        { title: `Run ${other.id}`, cell: ({ job }) => outcome(theirs.get(job)) },
        {
          title: "Difference",
          cell: ({ difference }) =>
            difference ? `${formatDuration(Math.abs(difference))} ${difference > 0 ? "longer" : "shorter"}` : null,
        },
      ]}
      empty=""
    />
  );
}

/** Returns NaN for a job that has not succeeded, because the time to a failure says nothing about its speed. */
function millisOf(job: RunNode | undefined): number {
  return job?.status === "SUCCEEDED" ? Date.parse(job.endTime ?? "") - Date.parse(job.startTime ?? "") : Number.NaN;
}
