import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { request } from "../../api/client";
import type { FlowName, Options, ParameterList } from "../../api/types";
import { containsText } from "../../format/text";
import { instantOf, VIEWER_ZONE } from "../../format/time";
import { closeForm, Dialog } from "../../forms/Dialog";
import { Form } from "../../forms/Form";
import type { FormValues } from "../../forms/FormValues";
import { Field } from "../../forms/fields";
import { allNodes, type FlowNode } from "../../model/nodes";
import { jobsIn, jobsLeftOut, nodesToDisable } from "../../model/selection";
import { runLink } from "../../navigation/links";
import { navigate } from "../../navigation/location";
import { showToast } from "../../state/toasts";
import { OptionFields, readOptions, refuseMasks } from "./options";
import { WithParameters } from "./ParameterFields";

const MAX_LISTED_JOBS = 200;

interface Props {
  name: FlowName;
  nodes: FlowNode[];
  initial: Options;
}

export function RunForm(props: Props): JSX.Element {
  return (
    <Dialog title={`Run ${props.name.flow}`}>
      <WithParameters name={props.name}>{(list) => <Fields {...props} list={list} />}</WithParameters>
    </Dialog>
  );
}

function Fields({ name, nodes, initial, list }: Props & { list: ParameterList }): JSX.Element {
  const [leftOut, setLeftOut] = useState(() => jobsLeftOut(nodes, initial.disabled ?? []));

  async function submit(formValues: FormValues): Promise<void> {
    const logicalTime = instantOf(formValues.optional("logicalTime")) ?? initial.logicalTime;
    const options = {
      ...readOptions(formValues, initial, list),
      disabled: nodesToDisable(nodes, leftOut),
      logicalTime,
    };
    refuseMasks(options);
    const run = await request("post", "/projects/{project}/flows/{flow}/runs", name, options);
    for (const warning of run.warnings) {
      showToast(warning, "persistent");
    }
    closeForm();
    navigate(runLink(run.id));
  }

  return (
    <Form submitLabel="Run" onSubmit={submit}>
      <OptionFields initial={initial} list={list} />
      <Field
        label="Logical time"
        name="logicalTime"
        type="datetime-local"
        hint={`In ${VIEWER_ZONE}. Empty for ${initial.logicalTime ? "that of this run" : "now"}.`}
      />
      <NodeChoice nodes={nodes} leftOut={leftOut} onChange={setLeftOut} />
    </Form>
  );
}

interface ChoiceProps {
  nodes: FlowNode[];
  leftOut: Set<string>;
  onChange: (leftOut: Set<string>) => void;
}

/** The checkbox of an embedded flow selects all the jobs inside it. */
function NodeChoice({ nodes, leftOut, onChange }: ChoiceProps): JSX.Element {
  const [filter, setFilter] = useState("");
  const matching = allNodes(nodes).filter(({ nestedId }) => containsText(nestedId, filter));

  function set(chosen: FlowNode[], isOn: boolean): void {
    const changed = new Set(jobsIn(chosen));
    onChange(new Set([...[...leftOut].filter((id) => !changed.has(id)), ...(isOn ? [] : changed)]));
  }

  return (
    <fieldset>
      <legend>Jobs to run {leftOut.size > 0 && <small>{leftOut.size} disabled</small>}</legend>
      <div class="tools">
        <input
          type="search"
          aria-label="Filter jobs"
          placeholder="Filter jobs"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
        <button type="button" onClick={() => set(matching, true)}>
          All
        </button>
        <button type="button" onClick={() => set(matching, false)}>
          None
        </button>
      </div>
      <div class="ticks listed">
        {matching.slice(0, MAX_LISTED_JOBS).map((node) => {
          const jobs = jobsIn([node]);
          const checked = jobs.filter((job) => !leftOut.has(job)).length;
          return (
            <label key={node.nestedId} class="tick">
              <input
                type="checkbox"
                checked={checked === jobs.length}
                indeterminate={checked > 0 && checked < jobs.length}
                onInput={(event) => set([node], event.currentTarget.checked)}
              />{" "}
              {node.nestedId}
            </label>
          );
        })}
        {matching.length > MAX_LISTED_JOBS && (
          <small>and {(matching.length - MAX_LISTED_JOBS).toLocaleString()} more</small>
        )}
      </div>
    </fieldset>
  );
}
