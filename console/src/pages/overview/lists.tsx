import type { ComponentChildren, JSX } from "preact";
import type { Activity, Delay, FlowName, Overview, Schedule } from "../../api/types";
import { pluralize } from "../../format/text";
import { describeTiming } from "../../format/timing";
import { flowLink, runLink } from "../../navigation/links";
import { Badge, StatusBadge } from "../../widgets/Badge";
import { ChangeBadge, describeChange } from "../../widgets/ChangeBadge";
import { Estimate } from "../../widgets/Estimate";
import { Empty } from "../../widgets/Loaded";
import { Meter } from "../../widgets/Page";
import { RelativeTime, WorkingTime } from "../../widgets/Time";

interface EntryProps {
  name: FlowName;
  href: string;
  badge?: ComponentChildren;
  aside: ComponentChildren;
  children: ComponentChildren;
}

/** A list entry that is one link as a whole. */
function Entry({ name, href, badge, aside, children }: EntryProps): JSX.Element {
  return (
    <li>
      <a href={href}>
        <span class="heading">
          {badge} <strong>{name.flow}</strong> <small>{name.project}</small>
        </span>
        <small class="aside">{aside}</small>
        <span class="detail">{children}</span>
      </a>
    </li>
  );
}

function EntryList({ children, empty }: { children: JSX.Element[]; empty: ComponentChildren }): JSX.Element {
  return children.length > 0 ? <ul class="entries">{children}</ul> : <Empty>{empty}</Empty>;
}

export function Failed({ flows }: { flows: Overview["failed"] }): JSX.Element {
  return (
    <EntryList empty="Nothing has failed in the last three days.">
      {flows.map(({ run, count, hasRecovered }) => (
        <Entry
          key={run.id}
          name={run}
          href={runLink(run.id)}
          badge={hasRecovered ? <Badge tone="quiet">Has since succeeded</Badge> : <StatusBadge status={run.status} />}
          aside={
            <>
              {count > 1 && `${count} times, last `}
              <RelativeTime value={run.endTime ?? run.submitTime} />
            </>
          }
        >
          {run.reason}
        </Entry>
      ))}
    </EntryList>
  );
}

export function Delays({ delays, empty }: { delays: Delay[]; empty: string }): JSX.Element {
  return (
    <EntryList empty={empty}>
      {delays.map((delay) => (
        <Entry
          key={JSON.stringify(delay)}
          name={delay}
          href={delay.run === undefined ? flowLink(delay, { tab: "schedules" }) : runLink(delay.run)}
          aside={<RelativeTime value={delay.time} />}
        >
          {delay.reason}
        </Entry>
      ))}
    </EntryList>
  );
}

export function Running({ runs }: { runs: Overview["running"] }): JSX.Element {
  return (
    <EntryList
      empty={
        <>
          Nothing is running. To start a run, open a <a href="/flows">flow</a>.
        </>
      }
    >
      {runs.map(({ run, jobs, endedJobs, runningJobs }) => (
        <Entry
          key={run.id}
          name={run}
          href={runLink(run.id)}
          badge={<StatusBadge status={run.status} />}
          aside={<WorkingTime of={run} />}
        >
          <Meter value={endedJobs} of={jobs} label={`${endedJobs} of ${pluralize(jobs, "job")} ended`} />
          {runningJobs.length > 0 && ` · now ${runningJobs.join(", ")}`}
          {run.estimate && (
            <div>
              {!run.estimate.slowJob && "Should end: "}
              <Estimate of={run.estimate} />
            </div>
          )}
        </Entry>
      ))}
    </EntryList>
  );
}

export function Due({ schedules }: { schedules: Schedule[] }): JSX.Element {
  return (
    <EntryList empty="Nothing is due. To add a schedule, open a flow and choose Schedule.">
      {schedules.map((schedule) => (
        <Entry
          key={schedule.id}
          name={schedule}
          href={flowLink(schedule, { tab: "schedules" })}
          aside={schedule.nextTime && <RelativeTime value={schedule.nextTime} />}
        >
          {describeTiming(schedule.setting)}
        </Entry>
      ))}
    </EntryList>
  );
}

export function Slowdowns({ slowdowns }: { slowdowns: Activity["slowdowns"] }): JSX.Element {
  return (
    <EntryList empty="No job has got slower.">
      {slowdowns.map(({ project, flow, job, change, since }) => (
        <Entry
          key={JSON.stringify([project, flow, job])}
          name={{ project, flow }}
          href={flowLink({ project, flow }, { tab: "trends" })}
          badge={<ChangeBadge change={change} />}
          aside={<RelativeTime value={since} />}
        >
          {job}: {describeChange(change)}
        </Entry>
      ))}
    </EntryList>
  );
}
