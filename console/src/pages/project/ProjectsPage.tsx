import type { JSX } from "preact";
import { request } from "../../api/client";
import { useList } from "../../api/resource";
import { containsText } from "../../format/text";
import { Dialog, FormLink, useOpenForm } from "../../forms/Dialog";
import { Form } from "../../forms/Form";
import { Field } from "../../forms/fields";
import { projectLink } from "../../navigation/links";
import { navigate, useLocation } from "../../navigation/location";
import { Loaded } from "../../widgets/Loaded";
import { Page } from "../../widgets/Page";
import { Search } from "../../widgets/Search";
import { Table } from "../../widgets/Table";
import { RelativeTime } from "../../widgets/Time";
import { DeletedProjects } from "./DeletedProjects";
import { Upload } from "./Upload";

export function ProjectsPage(): JSX.Element {
  const projects = useList("/projects", {});
  const parameters = useLocation().searchParams;
  const search = parameters.get("search") ?? parameters.get("searchterm") ?? "";
  return (
    <Page
      title="Projects"
      actions={
        <>
          <Search label="Search projects" />
          <FormLink needs="CREATEPROJECTS" form="create">
            New project
          </FormLink>
          <FormLink needs="UPLOADPROJECTS" form="upload" isPrimary>
            Upload
          </FormLink>
        </>
      }
    >
      <Loaded resource={projects}>
        {(all) => (
          <div class="card">
            <Table
              rows={all.filter(({ name, description, modifiedBy }) =>
                containsText(`${name}\n${description}\n${modifiedBy}`, search),
              )}
              keyOf={(project) => project.id}
              columns={[
                {
                  title: "Project",
                  cell: ({ name }) => (
                    <a href={projectLink(name)}>
                      <strong>{name}</strong>
                    </a>
                  ),
                },
                { title: "Description", cell: (project) => project.description },
                { title: "Version", kind: "minor", cell: (project) => project.version || "None" },
                {
                  title: "Changed",
                  kind: "minor",
                  cell: (project) => (
                    <>
                      <RelativeTime value={project.modifiedTime} /> by {project.modifiedBy}
                    </>
                  ),
                },
              ]}
              empty={
                search
                  ? "No project matches the search."
                  : "No projects yet. Drop a zip of .flow or .job files anywhere on this page."
              }
            />
          </div>
        )}
      </Loaded>
      <DeletedProjects />
      <Upload known={projects.value?.map(({ name }) => name) ?? []} />
      {useOpenForm("create") && <NewProject />}
    </Page>
  );
}

/** Creates an empty project, so that its secrets can be set before its first upload. */
function NewProject(): JSX.Element {
  return (
    <Dialog title="New project">
      <Form
        submitLabel="Create"
        onSubmit={(formValues) =>
          request(
            "post",
            "/projects",
            {},
            {
              name: formValues.text("name"),
              description: formValues.optional("description") ?? formValues.text("name"),
            },
          ).then(({ name }) => navigate(projectLink(name, { tab: "secrets" })))
        }
      >
        <Field
          label="Name"
          name="name"
          required
          hint="An upload creates its project too. Use this to set secrets first."
        />
        <Field label="Description" name="description" />
      </Form>
    </Dialog>
  );
}
