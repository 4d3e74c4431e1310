import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { request, send } from "../../api/client";
import { useGet } from "../../api/resource";
import type { Flow, FlowName, ListedFlow } from "../../api/types";
import { FormLink, useOpenForm } from "../../forms/Dialog";
import { FormDialog } from "../../forms/Form";
import { Field } from "../../forms/fields";
import { Graph } from "../../graph/Graph";
import { allNodes, withNestedIds } from "../../model/nodes";
import { historyLink, PROJECTS, projectLink } from "../../navigation/links";
import { useParameter } from "../../navigation/location";
import { Action } from "../../widgets/Action";
import { ChannelTest } from "../../widgets/ChannelTest";
import { Loaded } from "../../widgets/Loaded";
import { Facts, Page } from "../../widgets/Page";
import { RunStrip } from "../../widgets/RunStrip";
import { Tabs } from "../../widgets/Tabs";
import { BackfillForm } from "../backfill/BackfillForm";
import { Backfills } from "../backfill/Backfills";
import { FlowCalendar } from "../backfill/FlowCalendar";
import { Favourite, NextTick, Usual } from "../flows/cells";
import { RunForm } from "../options/RunForm";
import { ScheduleForm } from "../schedule/ScheduleForm";
import { Schedules } from "../schedule/Schedules";
import { JobDefinition } from "./JobDefinition";
import { JobGrid } from "./JobGrid";
import { Trends } from "./Trends";

export const LOCKED = "The flow is locked.";

export function FlowPage({ name }: { name: FlowName }): JSX.Element {
  const flow = useGet("/projects/{project}/flows/{flow}", name);
  const listed = useGet("/flows", name, "live").value?.items[0];
  const lock = flow.value?.lock === undefined ? undefined : LOCKED;
  const actions = (
    <>
      <a class="button" href={historyLink({ ...name })}>
        History
      </a>
      <FormLink needs="EXECUTE" form="alerts">
        Test alerts
      </FormLink>
      {lock === undefined ? (
        <FormLink needs="ADMIN" form="lock">
          Lock
        </FormLink>
      ) : (
        <Action needs="ADMIN" perform={() => send("delete", "/projects/{project}/flows/{flow}/lock", name)}>
          Unlock
        </Action>
      )}
      <FormLink needs="EXECUTE" form="backfill" unavailable={lock}>
        Backfill
      </FormLink>
      <FormLink needs="SCHEDULE" form="schedule" unavailable={lock}>
        Schedule
      </FormLink>
      <FormLink needs="EXECUTE" form="run" unavailable={lock} isPrimary>
        Run
      </FormLink>
    </>
  );
  return (
    <Page
      title={name.flow}
      breadcrumbs={[
        ["Projects", PROJECTS],
        [name.project, projectLink(name.project)],
      ]}
      badge={listed && <Favourite flow={listed} />}
      actions={flow.value && actions}
    >
      <Loaded resource={flow}>{(value) => <Parts name={name} flow={value} listed={listed} lock={lock} />}</Loaded>
    </Page>
  );
}

interface PartsProps {
  name: FlowName;
  flow: Flow;
  listed: ListedFlow | undefined;
  /** Why no run can start. */
  lock: string | undefined;
}

function Parts({ name, flow, listed, lock }: PartsProps): JSX.Element {
  const nodes = useMemo(() => withNestedIds(flow.nodes), [flow]);
  const job = useParameter("job");
  // Azkaban's links name a job inside an embedded flow without its path.
  const selected = useMemo(() => {
    const all = job ? allNodes(nodes) : [];
    return all.find((node) => node.nestedId === job) ?? all.find((node) => node.name === job);
  }, [nodes, job]);
  const schedule = useOpenForm("schedule");
  return (
    <>
      {flow.description && <p class="remark">{flow.description}</p>}
      {flow.lock !== undefined && <p class="callout wary">It is locked, so no run can start. {flow.lock}</p>}
      <div class="flow-facts">
        {listed && (
          <Facts
            facts={{
              "Last runs": listed.runs.length > 0 ? <RunStrip runs={listed.runs} /> : "Never run",
              Usually: listed.trend && <Usual trend={listed.trend} />,
              "Next tick": <NextTick flow={listed} />,
            }}
          />
        )}
      </div>
      <Tabs
        tabs={{
          Graph: () => (
            <div class={selected && "columns aside-last"}>
              <Graph nodes={nodes} selected={selected?.nestedId} />
              {selected && <JobDefinition key={selected.nestedId} name={name} flow={flow} node={selected} />}
            </div>
          ),
          Grid: () => <JobGrid name={name} />,
          Calendar: () => <FlowCalendar name={name} lock={lock} />,
          Trends: () => <Trends name={name} />,
          Schedules: () => <Schedules name={name} lock={lock} />,
          Backfills: () => <Backfills name={name} lock={lock} />,
        }}
      />
      {useOpenForm("run") && <RunForm name={name} />}
      {schedule && <ScheduleForm name={name} nodes={nodes} edited={schedule.item} />}
      {useOpenForm("backfill") && <BackfillForm name={name} />}
      {useOpenForm("alerts") && (
        <ChannelTest
          title={`Test the alerts of ${name.flow}`}
          perform={() => request("post", "/projects/{project}/flows/{flow}/notices/test", name)}
        >
          <p>A test notification goes to the flow's failure addresses and through each of its own channels.</p>
        </ChannelTest>
      )}
      {useOpenForm("lock") && (
        <FormDialog
          title={`Lock ${name.flow}`}
          submitLabel="Lock"
          onSubmit={(formValues) =>
            send("put", "/projects/{project}/flows/{flow}/lock", name, { message: formValues.optional("message") })
          }
        >
          <Field label="Why" name="message" hint="No run starts until it is unlocked. Those that have started go on." />
        </FormDialog>
      )}
    </>
  );
}
