import type { JSX } from "preact";
import { get, send } from "../../api/client";
import { useGet, useResource } from "../../api/resource";
import type { FlowName, GraphNode } from "../../api/types";
import { closeForm, Dialog } from "../../forms/Dialog";
import { Form } from "../../forms/Form";
import type { FormValues } from "../../forms/FormValues";
import { PairFields } from "../../forms/fields";
import { Loaded } from "../../widgets/Loaded";

export const OVERRIDE = "/projects/{project}/flows/{flow}/jobs/{job}/override";

interface Props {
  name: FlowName;
  nestedId: string;
  /** What to do once the override is in place. */
  onSaved?: () => void;
}

export function OverrideForm({ name, nestedId, onSaved }: Props): JSX.Element {
  const flow = useGet("/projects/{project}/flows/{flow}", name);
  return (
    <Dialog title={`Override ${nestedId}`} isWide>
      <Loaded resource={flow}>
        {({ nodes }) => <Fields path={jobPath(name, nodes, nestedId)} onSaved={onSaved} />}
      </Loaded>
    </Dialog>
  );
}

function Fields({ path, onSaved }: { path: FlowName & { job: string }; onSaved?: () => void }): JSX.Element {
  async function save(formValues: FormValues): Promise<void> {
    await send("put", OVERRIDE, path, { properties: formValues.pairs("keys") });
    closeForm();
    onSaved?.();
  }

  return (
    <Loaded resource={useGet("/projects/{project}/flows/{flow}/jobs/{job}", path)}>
      {({ override, properties }) => (
        <Form key={JSON.stringify(override)} submitLabel="Override" needs="WRITE" onSubmit={save}>
          <PairFields label="Its keys, until the next upload" name="keys" initial={override ?? properties} />
          <small>They apply to every attempt that starts from now on, in all runs of the flow.</small>
        </Form>
      )}
    </Loaded>
  );
}

/** Says so if a job has an override. A job of an old run may be gone from its flow, and then has none. */
export function OverrideNote({ name, nestedId }: Props): JSX.Element | null {
  const job = useResource(`override ${JSON.stringify([name, nestedId])}`, async () => {
    const nodes = nestedId.includes(":") ? (await get("/projects/{project}/flows/{flow}", name)).nodes : [];
    return get("/projects/{project}/flows/{flow}/jobs/{job}", jobPath(name, nodes, nestedId));
  });
  return job.value?.override ? <p class="callout busy">It has an override, which its next attempt will use.</p> : null;
}

/** The API names a job by the flow that directly contains it. */
export function jobPath({ project, flow }: FlowName, nodes: GraphNode[], nestedId: string): FlowName & { job: string } {
  const inner = nodes.find((node) => node.nodes && nestedId.startsWith(`${node.name}:`));
  return inner?.nodes && inner.flow
    ? jobPath({ project, flow: inner.flow }, inner.nodes, nestedId.slice(inner.name.length + 1))
    : { project, flow, job: nestedId };
}
