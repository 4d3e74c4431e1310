import type { JSX } from "preact";
import { useList } from "../../api/resource";
import { Loaded } from "../../widgets/Loaded";
import { Section } from "../../widgets/Page";
import { Table } from "../../widgets/Table";
import { ConnectionUrl } from "../admin/Connections";

export function ProjectConnections({ project }: { project: string }): JSX.Element {
  return (
    <Section title="Connections">
      <Loaded resource={useList("/connections", {})}>
        {(all) => (
          <Table
            rows={all.filter(({ projects }) => projects.includes(project))}
            keyOf={({ name }) => name}
            columns={[
              { title: "In a job", cell: ({ name }) => <code>connection: {name}</code> },
              { title: "URL", cell: (connection) => <ConnectionUrl of={connection} /> },
              { title: "User", kind: "minor", cell: ({ user }) => user },
            ]}
            empty="The project may use no connection. An admin of the server adds one on the Admin page."
          />
        )}
      </Loaded>
    </Section>
  );
}
