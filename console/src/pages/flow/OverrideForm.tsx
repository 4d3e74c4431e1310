import type { JSX } from "preact";
import { get, type ResponseBody, send } from "../../api/client";
import { type Resource, useResource } from "../../api/resource";
import type { paths } from "../../api/schema";
import type { FlowName, GraphNode } from "../../api/types";
import { closeForm, Dialog } from "../../forms/Dialog";
import { Form } from "../../forms/Form";
import type { FormValues } from "../../forms/FormValues";
import { PairFields } from "../../forms/fields";
import { Loaded } from "../../widgets/Loaded";

const JOB = "/projects/{project}/flows/{flow}/jobs/{job}";
export const OVERRIDE = "/projects/{project}/flows/{flow}/jobs/{job}/override";

type JobPath = FlowName & { job: string };

interface Props {
  name: FlowName;
  nestedId: string;
  /** What to do once the override is in place. */
  onSaved?: () => void;
}

export function OverrideForm({ name, nestedId, onSaved }: Props): JSX.Element {
  const job = useJob(name, nestedId);

  async function save(path: JobPath, formValues: FormValues): Promise<void> {
    await send("put", OVERRIDE, path, { properties: formValues.pairs("keys") });
    closeForm();
    onSaved?.();
  }

  return (
    <Dialog title={`Override ${nestedId}`} isWide>
      <Loaded resource={job}>
        {({ path, definition: { override, properties } }) => (
          <Form
            key={JSON.stringify(override)}
            submitLabel="Override"
            needs="WRITE"
            onSubmit={(formValues) => save(path, formValues)}
          >
            <PairFields label="Its keys, until the next upload" name="keys" initial={override ?? properties} />
            <small>They apply to every attempt that starts from now on, in all runs of the flow.</small>
          </Form>
        )}
      </Loaded>
    </Dialog>
  );
}

/** Says so if a job has an override. A job of an old run may be gone from its flow, and then has none. */
export function OverrideNote({ name, nestedId }: Props): JSX.Element | null {
  const override = useJob(name, nestedId).value?.definition.override;
  return override ? <p class="callout busy">It has an override, which its next attempt will use.</p> : null;
}

/** The flow's graph, which may be large, is loaded only to find a job inside an embedded flow. */
function useJob(
  name: FlowName,
  nestedId: string,
): Resource<{ path: JobPath; definition: ResponseBody<paths[typeof JOB]["get"]> }> {
  return useResource(`job ${JSON.stringify([name.project, name.flow, nestedId])}`, async () => {
    const nodes = nestedId.includes(":") ? (await get("/projects/{project}/flows/{flow}", name)).nodes : [];
    const path = jobPath(name, nodes, nestedId);
    return { path, definition: await get(JOB, path) };
  });
}

/** The API names a job by the flow that directly contains it. */
export function jobPath({ project, flow }: FlowName, nodes: GraphNode[], nestedId: string): JobPath {
  const inner = nodes.find((node) => node.nodes && nestedId.startsWith(`${node.name}:`));
  return inner?.nodes && inner.flow
    ? jobPath({ project, flow: inner.flow }, inner.nodes, nestedId.slice(inner.name.length + 1))
    : { project, flow, job: nestedId };
}
