import type { JSX } from "preact";
import { useGet } from "../../api/resource";
import type { Activity, Overview } from "../../api/types";
import { pluralize } from "../../format/text";
import { historyLink, PROJECTS } from "../../navigation/links";
import { Alert, Loaded } from "../../widgets/Loaded";
import { Meter, Page, Section } from "../../widgets/Page";
import { Ownerless } from "../admin/HandOver";
import { RUNNING_STATUSES, WAITING_STATUSES } from "../history/filter";
import { ActivityCharts } from "./ActivityCharts";
import { Approvals } from "./Approvals";
import { FailingChannels } from "./FailingChannels";
import { Delays, Due, Failed, Running, Slowdowns } from "./lists";

export function OverviewPage(): JSX.Element {
  const overview = useGet("/overview", {}, "live");
  const activity = useGet("/activity", {}, "periodic");
  const firstProject = useGet("/projects", { limit: 1 });
  return (
    <Page title="Overview" actions={overview.value && <Cluster cluster={overview.value.cluster} />}>
      {firstProject.value?.items.length === 0 && (
        <p class="callout busy">
          There is no project that you can see. <a href={`${PROJECTS}&form=upload`}>Upload a zip of your flows</a> to
          begin.
        </p>
      )}
      <Loaded resource={overview}>{(state) => <Lists state={state} activity={activity.value} />}</Loaded>
    </Page>
  );
}

function Cluster({ cluster }: { cluster: Overview["cluster"] }): JSX.Element {
  return (
    <>
      <a href="/admin">{pluralize(cluster.workers, "worker")}</a>
      <Meter
        value={cluster.usedSlots}
        of={cluster.slots}
        label={`${cluster.usedSlots} of ${pluralize(cluster.slots, "slot")} in use`}
      />
    </>
  );
}

function Lists({ state, activity }: { state: Overview; activity: Activity | undefined }): JSX.Element {
  return (
    <>
      {state.cluster.warnings.map((warning) => (
        <Alert key={warning}>{warning}</Alert>
      ))}
      <Ownerless work={state.ownerless} />
      <FailingChannels channels={state.failingChannels} />
      <div class="overview">
        <ActivityCharts hours={activity?.hours} slots={state.cluster.slots} />
        <div class="columns">
          <div>
            <Section
              title="Failed"
              count={state.failed.filter((flow) => !flow.hasRecovered).length}
              actions={<a href={historyLink({ status: "FAILED,KILLED" })}>All</a>}
            >
              <Failed flows={state.failed} />
            </Section>
            <Section title="Late" count={state.late.length}>
              <Delays
                delays={state.late}
                empty="Nothing is late. A schedule with a deadline or an SLA shows here when it misses it."
              />
            </Section>
            <Section title="Got slower" count={activity?.slowdowns.length}>
              {activity && <Slowdowns slowdowns={activity.slowdowns} />}
            </Section>
          </div>
          <div>
            <Approvals state={state} />
            <Section
              title="Running"
              count={state.runningCount}
              actions={<a href={historyLink({ status: RUNNING_STATUSES })}>All</a>}
            >
              <Running runs={state.running} />
            </Section>
            <Section
              title="Waiting"
              count={Math.max(state.heldCount, state.waiting.length)}
              actions={<a href={historyLink({ status: WAITING_STATUSES })}>All</a>}
            >
              <Delays
                delays={state.waiting}
                empty={state.approvalCount > 0 ? "Nothing else waits." : "Nothing waits."}
              />
            </Section>
            <Section title="Due next" actions={<a href="/schedule">Timeline</a>}>
              <Due schedules={state.due} />
            </Section>
          </div>
        </div>
      </div>
    </>
  );
}
