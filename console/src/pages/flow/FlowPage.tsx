import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { send } from "../../api/client";
import { useGet } from "../../api/resource";
import type { Flow, FlowName } from "../../api/types";
import { FormLink, useOpenForm } from "../../forms/Dialog";
import { FormDialog } from "../../forms/Form";
import { Field } from "../../forms/fields";
import { Graph } from "../../graph/Graph";
import { allNodes, withNestedIds } from "../../model/nodes";
import { historyLink, PROJECTS, projectLink } from "../../navigation/links";
import { useParameter } from "../../navigation/location";
import { Action } from "../../widgets/Action";
import { Loaded } from "../../widgets/Loaded";
import { Page } from "../../widgets/Page";
import { Tabs } from "../../widgets/Tabs";
import { BackfillForm } from "./BackfillForm";
import { Backfills } from "./Backfills";
import { JobDefinition } from "./JobDefinition";
import { JobGrid } from "./JobGrid";
import { RunForm } from "./RunForm";
import { ScheduleForm } from "./ScheduleForm";
import { Schedules } from "./Schedules";
import { Trends } from "./Trends";

export function FlowPage({ name }: { name: FlowName }): JSX.Element {
  const flow = useGet("/projects/{project}/flows/{flow}", name);
  const actions = (
    <>
      <a class="button" href={historyLink({ ...name })}>
        History
      </a>
      {flow.value?.lock === undefined ? (
        <FormLink needs="ADMIN" form="lock">
          Lock
        </FormLink>
      ) : (
        <Action needs="ADMIN" perform={() => send("delete", "/projects/{project}/flows/{flow}/lock", name)}>
          Unlock
        </Action>
      )}
      <FormLink needs="EXECUTE" form="backfill">
        Backfill
      </FormLink>
      <FormLink needs="SCHEDULE" form="schedule">
        Schedule
      </FormLink>
      <FormLink needs="EXECUTE" form="run" isPrimary>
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
      actions={flow.value && actions}
    >
      <Loaded resource={flow}>{(value) => <Parts name={name} flow={value} />}</Loaded>
    </Page>
  );
}

function Parts({ name, flow }: { name: FlowName; flow: Flow }): JSX.Element {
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
      <Tabs
        tabs={{
          Graph: () => (
            <div class={selected && "columns aside-last"}>
              <Graph nodes={nodes} selected={selected?.nestedId} />
              {selected && <JobDefinition key={selected.nestedId} name={name} flow={flow} node={selected} />}
            </div>
          ),
          Grid: () => <JobGrid name={name} />,
          Trends: () => <Trends name={name} />,
          Schedules: () => <Schedules name={name} />,
          Backfills: () => <Backfills name={name} />,
        }}
      />
      {useOpenForm("run") && <RunForm name={name} nodes={nodes} initial={{}} />}
      {schedule && <ScheduleForm name={name} edited={schedule.item} />}
      {useOpenForm("backfill") && <BackfillForm name={name} />}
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
