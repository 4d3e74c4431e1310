import type { JSX } from "preact";
import { send } from "../../api/client";
import { useGet } from "../../api/resource";
import type { Flow, FlowName, GraphNode } from "../../api/types";
import { FormLink, useOpenForm } from "../../forms/Dialog";
import { FormDialog } from "../../forms/Form";
import { PairFields } from "../../forms/fields";
import type { FlowNode } from "../../model/nodes";
import { projectLink } from "../../navigation/links";
import { currentUrlWith } from "../../navigation/location";
import { Action } from "../../widgets/Action";
import { Loaded } from "../../widgets/Loaded";
import { Facts, Section } from "../../widgets/Page";
import { PairTable } from "../../widgets/Table";

const OVERRIDE = "/projects/{project}/flows/{flow}/jobs/{job}/override";

export function JobDefinition({ name, flow, node }: { name: FlowName; flow: Flow; node: FlowNode }): JSX.Element {
  const path = { project: name.project, flow: ownerOf(node.nestedId, flow.nodes, name.flow), job: node.name };
  const job = useGet("/projects/{project}/flows/{flow}/jobs/{job}", path);
  const isEditing = useOpenForm("override");
  return (
    <Section
      title={node.nestedId}
      actions={
        <>
          <FormLink needs="WRITE" form="override">
            Override
          </FormLink>
          <a class="button plain" aria-label="Close" href={currentUrlWith({ job: undefined })}>
            ✕
          </a>
        </>
      }
    >
      {node.description && <p class="remark">{node.description}</p>}
      <Loaded resource={job}>
        {({ type, file, properties, override }) => (
          <>
            <Facts
              facts={{
                Type: type,
                File: <a href={projectLink(name.project, { tab: "files", file })}>{file}</a>,
                Condition: node.condition && <code>{node.condition}</code>,
              }}
            />
            {override && (
              <p class="callout wary">
                These keys override the uploaded ones, until the next upload.{" "}
                <Action needs="WRITE" perform={() => send("delete", OVERRIDE, path)}>
                  Restore
                </Action>
              </p>
            )}
            <PairTable pairs={override ?? properties} empty="It has no keys of its own." />
            {isEditing && (
              <FormDialog
                title={`Override ${node.name}`}
                submitLabel="Override"
                onSubmit={async (formValues) => send("put", OVERRIDE, path, { properties: formValues.pairs("keys") })}
              >
                <PairFields label="Its keys, until the next upload" name="keys" initial={override ?? properties} />
              </FormDialog>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}

/** Returns the name of the flow that directly contains the node. */
function ownerOf(nestedId: string, nodes: GraphNode[], flow: string): string {
  const inner = nodes.find((node) => node.nodes && nestedId.startsWith(`${node.name}:`));
  return inner?.nodes && inner.flow ? ownerOf(nestedId.slice(inner.name.length + 1), inner.nodes, inner.flow) : flow;
}
