import type { JSX } from "preact";
import { request, send } from "../../api/client";
import { useGet } from "../../api/resource";
import type { Project } from "../../api/types";
import { FormLink, useOpenForm } from "../../forms/Dialog";
import { FormDialog } from "../../forms/Form";
import { Field } from "../../forms/fields";
import { historyLink, PROJECTS } from "../../navigation/links";
import { navigate, useParameter } from "../../navigation/location";
import { Action } from "../../widgets/Action";
import { Loaded } from "../../widgets/Loaded";
import { Page, Section } from "../../widgets/Page";
import { Tabs } from "../../widgets/Tabs";
import { FlowFilters, FlowList } from "../flows/FlowList";
import { AuditLog } from "./AuditLog";
import { Files } from "./Files";
import { Permissions } from "./Permissions";
import { ProjectConnections } from "./ProjectConnections";
import { Secrets } from "./Secrets";
import { Upload } from "./Upload";
import { Versions } from "./Versions";

export function ProjectPage({ name }: { name: string }): JSX.Element {
  const project = useGet("/projects/{project}", { project: name });
  const actions = (
    <>
      <a class="button" href={historyLink({ project: name })}>
        History
      </a>
      <FormLink needs="WRITE" form="describe">
        Describe
      </FormLink>
      <Action
        needs="ADMIN"
        warning={`Nobody will be able to open ${name} or to start its flows, and its schedules end. Runs that have started go on.`}
        perform={() => request("delete", "/projects/{project}", { project: name }).then(() => navigate(PROJECTS))}
      >
        Delete
      </Action>
      <FormLink needs="UPLOADPROJECTS" form="upload" isPrimary>
        Upload
      </FormLink>
    </>
  );
  return (
    <Page title={name} breadcrumbs={[["Projects", PROJECTS]]} actions={project.value && actions}>
      <Loaded resource={project}>{(value) => <Parts project={value} />}</Loaded>
    </Page>
  );
}

function Parts({ project }: { project: Project }): JSX.Element {
  const { name, version } = project;
  return (
    <>
      <p class="remark">{project.description}</p>
      <Tabs
        tabs={{
          Flows: () => (
            <Section title="Flows" actions={<FlowFilters />}>
              <FlowList project={name} empty="No flows yet. Drop a zip of .flow or .job files anywhere on this page." />
            </Section>
          ),
          Files: version > 0 && (() => <Files project={name} latest={version} />),
          Versions: version > 0 && (() => <Versions project={name} latest={version} />),
          Permissions: () => <Permissions project={project} />,
          Secrets: () => (
            <>
              <Secrets project={name} />
              <ProjectConnections project={name} />
            </>
          ),
          "Audit log": () => <ProjectAudit project={name} />,
        }}
      />
      <Upload project={name} known={[name]} />
      {useOpenForm("describe") && (
        <FormDialog
          title={`Describe ${name}`}
          submitLabel="Save"
          onSubmit={(formValues) =>
            send("patch", "/projects/{project}", { project: name }, { description: formValues.text("description") })
          }
        >
          <Field label="Description" name="description" initial={project.description} required />
        </FormDialog>
      )}
    </>
  );
}

function ProjectAudit({ project }: { project: string }): JSX.Element {
  return <AuditLog page={useGet("/projects/{project}/audit", { project, after: useParameter("after") })} />;
}
