import type { JSX } from "preact";
import { useList } from "../../api/resource";
import { containsText } from "../../format/text";
import { FormLink } from "../../forms/Dialog";
import { projectLink } from "../../navigation/links";
import { useLocation } from "../../navigation/location";
import { Loaded } from "../../widgets/Loaded";
import { Page } from "../../widgets/Page";
import { Search } from "../../widgets/Search";
import { Table } from "../../widgets/Table";
import { RelativeTime } from "../../widgets/Time";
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
          <FormLink form="upload" isPrimary>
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
      <Upload known={projects.value?.map(({ name }) => name) ?? []} />
    </Page>
  );
}
