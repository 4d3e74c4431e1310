import type { JSX } from "preact";
import { send } from "../../api/client";
import { useList } from "../../api/resource";
import { Action } from "../../widgets/Action";
import { Section } from "../../widgets/Page";
import { Table } from "../../widgets/Table";
import { RelativeTime } from "../../widgets/Time";

/** The deleted projects that the viewer may purge. Until then they keep their runs, logs and secrets. */
export function DeletedProjects(): JSX.Element | null {
  const projects = useList("/deleted-projects", {}).value ?? [];
  return projects.length === 0 ? null : (
    <Section title="Deleted projects" count={projects.length}>
      <Table
        rows={projects}
        keyOf={({ id }) => id}
        columns={[
          { title: "Project", cell: ({ name }) => name },
          {
            title: "Deleted",
            cell: ({ modifiedTime, modifiedBy }) => (
              <>
                <RelativeTime value={modifiedTime} /> by {modifiedBy}
              </>
            ),
          },
          {
            title: "Actions",
            kind: "actions",
            cell: ({ id, name }) => (
              <Action
                warning={`The versions, secrets, runs and logs of the deleted ${name} are erased for good.`}
                perform={() => send("delete", "/deleted-projects/{id}", { id })}
              >
                Purge
              </Action>
            ),
          },
        ]}
        empty=""
      />
    </Section>
  );
}
