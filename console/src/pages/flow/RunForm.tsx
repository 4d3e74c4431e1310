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
  const [disabled, setDisabled] = useState(initial.disabled ?? []);

  async function submit(entries: Entries): Promise<void> {
    const logicalTime = instantOf(entries.optional("logicalTime")) ?? initial.logicalTime;
    const options = { ...readOptions(entries, initial), disabled, logicalTime };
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
        <NodeChoice ids={allNodes(nodes).map((node) => node.nestedId)} disabled={disabled} onChange={setDisabled} />
      </Form>
    </Dialog>
  );
}

function NodeChoice({
  ids,
  disabled,
  onChange,
}: {
  ids: string[];
  disabled: string[];
  onChange: (disabled: string[]) => void;
}): JSX.Element {
  const [filter, setFilter] = useState("");
  const off = new Set(disabled);
  const matching = ids.filter((id) => holds(id, filter));

  function set(chosen: string[], isOn: boolean): void {
    const changed = new Set(chosen);
    onChange([...disabled.filter((id) => !changed.has(id)), ...(isOn ? [] : chosen)]);
  }

  return (
    <fieldset>
      <legend>Jobs to run {disabled.length > 0 && <small>{disabled.length} disabled</small>}</legend>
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
        {matching.slice(0, MOST_LISTED).map((id) => (
          <label key={id} class="tick">
            <input type="checkbox" checked={!off.has(id)} onInput={(event) => set([id], event.currentTarget.checked)} />{" "}
            {id}
          </label>
        ))}
        {matching.length > MOST_LISTED && <small>and {(matching.length - MOST_LISTED).toLocaleString()} more</small>}
      </div>
    </fieldset>
  );
}
