import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ask } from "../../api/client";
import type { FlowName, Options } from "../../api/types";
import { instantOf, VIEWER_ZONE } from "../../format/time";
import { holds } from "../../format/words";
import { closeForm, Dialog } from "../../forms/Dialog";
import type { Entries } from "../../forms/Entries";
import { Form } from "../../forms/Form";
import { Field } from "../../forms/fields";
import { allNodes, type FlowNode } from "../../model/nodes";
import { jobsIn, jobsLeftOut, nodesToDisable } from "../../model/selection";
import { runLink } from "../../navigation/links";
import { go } from "../../navigation/location";
import { notify } from "../../state/notices";
import { OptionFields, readOptions, refuseMasks } from "./options";

const MOST_LISTED = 200;

interface Props {
  name: FlowName;
  nodes: FlowNode[];
  initial: Options;
}

export function RunForm({ name, nodes, initial }: Props): JSX.Element {
  const [leftOut, setLeftOut] = useState(() => jobsLeftOut(nodes, initial.disabled ?? []));

  async function submit(entries: Entries): Promise<void> {
    const logicalTime = instantOf(entries.optional("logicalTime")) ?? initial.logicalTime;
    const options = { ...readOptions(entries, initial), disabled: nodesToDisable(nodes, leftOut), logicalTime };
    refuseMasks(options);
    const run = await ask("post", "/projects/{project}/flows/{flow}/runs", name, options);
    for (const warning of run.warnings) {
      notify(warning, "lasting");
    }
    closeForm();
    go(runLink(run.id));
  }

  return (
    <Dialog title={`Run ${name.flow}`}>
      <Form verb="Run" onSubmit={submit}>
        <OptionFields initial={initial} />
        <Field
          label="Logical time"
          name="logicalTime"
          type="datetime-local"
          hint={`In ${VIEWER_ZONE}. Empty for ${initial.logicalTime ? "that of this run" : "now"}.`}
        />
        <NodeChoice nodes={nodes} leftOut={leftOut} onChange={setLeftOut} />
      </Form>
    </Dialog>
  );
}

interface ChoiceProps {
  nodes: FlowNode[];
  leftOut: Set<string>;
  onChange: (leftOut: Set<string>) => void;
}

/** A flow's box stands for all the jobs inside it. */
function NodeChoice({ nodes, leftOut, onChange }: ChoiceProps): JSX.Element {
  const [filter, setFilter] = useState("");
  const matching = allNodes(nodes).filter(({ nestedId }) => holds(nestedId, filter));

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
        {matching.slice(0, MOST_LISTED).map((node) => {
          const jobs = jobsIn([node]);
          const ticked = jobs.filter((job) => !leftOut.has(job)).length;
          return (
            <label key={node.nestedId} class="tick">
              <input
                type="checkbox"
                checked={ticked === jobs.length}
                indeterminate={ticked > 0 && ticked < jobs.length}
                onInput={(event) => set([node], event.currentTarget.checked)}
              />{" "}
              {node.nestedId}
            </label>
          );
        })}
        {matching.length > MOST_LISTED && <small>and {(matching.length - MOST_LISTED).toLocaleString()} more</small>}
      </div>
    </fieldset>
  );
}
