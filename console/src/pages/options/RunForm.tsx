import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { request } from "../../api/client";
import { useGet } from "../../api/resource";
import type { FlowName, ParameterList, Run } from "../../api/types";
import { formatLogicalTime } from "../../format/logicalTime";
import { closeForm, Dialog } from "../../forms/Dialog";
import { Form } from "../../forms/Form";
import type { FormValues } from "../../forms/FormValues";
import { Field } from "../../forms/fields";
import type { FlowNode } from "../../model/nodes";
import { withNestedIds } from "../../model/nodes";
import { jobsLeftOut, nodesToDisable } from "../../model/selection";
import { runLink } from "../../navigation/links";
import { navigate } from "../../navigation/location";
import { showToast } from "../../state/toasts";
import { Loaded } from "../../widgets/Loaded";
import { JobChoice } from "./JobChoice";
import { OptionFields, readOptions } from "./OptionFields";
import { WithParameters } from "./ParameterFields";

interface Props {
  name: FlowName;
  /** The run to repeat. Its options are offered, and its masked values keep their secrets. */
  earlier?: Run;
}

export function RunForm({ name, earlier }: Props): JSX.Element {
  const flow = useGet("/projects/{project}/flows/{flow}", name);
  const nodes = useMemo(() => withNestedIds(flow.value?.nodes ?? []), [flow.value]);
  return (
    <Dialog title={`Run ${name.flow}`} isWide>
      <WithParameters name={name}>
        {(list) => (
          <Loaded resource={flow}>{() => <Fields name={name} earlier={earlier} nodes={nodes} list={list} />}</Loaded>
        )}
      </WithParameters>
    </Dialog>
  );
}

function Fields({ name, earlier, nodes, list }: Props & { nodes: FlowNode[]; list: ParameterList }): JSX.Element {
  const initial = earlier?.options ?? {};
  const [leftOut, setLeftOut] = useState(() => jobsLeftOut(nodes, initial.disabled ?? []));
  const zone = useGet("/projects/{project}/flows/{flow}/calendar", { ...name, days: 1 }).value?.zone;

  async function submit(formValues: FormValues): Promise<void> {
    const [date, clock] = [formValues.optional("logicalDate"), formValues.optional("logicalClock")];
    if (clock && !date) {
      throw new Error("A time of day needs a logical date.");
    }
    const options = {
      ...readOptions(formValues, initial, list),
      disabled: nodesToDisable(nodes, leftOut),
      logicalTime: date && clock ? `${date}T${clock}` : (date ?? earlier?.logicalTime),
    };
    const run = await (earlier
      ? request("post", "/runs/{run}/repeat", { run: earlier.id }, options)
      : request("post", "/projects/{project}/flows/{flow}/runs", name, options));
    for (const warning of run.warnings) {
      showToast(warning, "persistent");
    }
    closeForm();
    navigate(runLink(run.id));
  }

  return (
    <Form submitLabel="Run" needs="EXECUTE" onSubmit={submit}>
      <OptionFields initial={initial} list={list} nodes={nodes}>
        <div class="row">
          <Field
            label="Logical date"
            name="logicalDate"
            members="logicalTime"
            type="date"
            hint={`Empty for ${earlier ? formatLogicalTime(earlier.logicalTime, earlier.zone) : "now"}.`}
          />
          <Field
            label="Time of day"
            name="logicalClock"
            type="time"
            hint={`In ${zone ?? "the flow's zone"}. Empty for the date's first tick.`}
          />
        </div>
        <JobChoice nodes={nodes} leftOut={leftOut} onChange={setLeftOut} earlier={earlier?.nodes} />
      </OptionFields>
    </Form>
  );
}
