import type { JSX } from "preact";
import { send } from "../../api/client";
import { useGet } from "../../api/resource";
import type { Flow, FlowName } from "../../api/types";
import { FormLink, useOpenForm } from "../../forms/Dialog";
import type { FlowNode } from "../../model/nodes";
import { projectLink } from "../../navigation/links";
import { Action } from "../../widgets/Action";
import { CloseLink } from "../../widgets/CloseLink";
import { Loaded } from "../../widgets/Loaded";
import { Facts, Section } from "../../widgets/Page";
import { PairTable } from "../../widgets/Table";
import { jobPath, OVERRIDE, OverrideForm } from "./OverrideForm";

export function JobDefinition({ name, flow, node }: { name: FlowName; flow: Flow; node: FlowNode }): JSX.Element {
  const path = jobPath(name, flow.nodes, node.nestedId);
  const job = useGet("/projects/{project}/flows/{flow}/jobs/{job}", path);

  return (
    <Section
      title={node.nestedId}
      actions={
        <>
          <FormLink needs="WRITE" form="override">
            Override
          </FormLink>
          <CloseLink parameters={["job"]} />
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
          </>
        )}
      </Loaded>
      {useOpenForm("override") && <OverrideForm name={name} nestedId={node.nestedId} />}
    </Section>
  );
}
