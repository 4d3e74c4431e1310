import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { messageOf, request, send } from "../../api/client";
import { useGet, useList } from "../../api/resource";
import type { Connection } from "../../api/types";
import { Dialog, FormLink, useOpenForm } from "../../forms/Dialog";
import { projectLink } from "../../navigation/links";
import { Action } from "../../widgets/Action";
import { Alert, Loaded } from "../../widgets/Loaded";
import { Section } from "../../widgets/Page";
import { Table } from "../../widgets/Table";
import { Time } from "../../widgets/Time";
import { ConnectionForm } from "./ConnectionForm";

export function Connections({ mayChange }: { mayChange: boolean }): JSX.Element {
  const connections = useList("/connections", {});
  const form = useOpenForm("connection");
  const usersOf = useOpenForm("connection-users")?.item;
  const [tested, setTested] = useState<string>();
  return (
    <Section title="Connections" actions={mayChange && <FormLink form="connection">Add a connection</FormLink>}>
      <Loaded resource={connections}>
        {(all) => (
          <>
            <Table
              rows={all}
              keyOf={({ name }) => name}
              columns={[
                { title: "Name", cell: ({ name }) => <strong>{name}</strong> },
                { title: "URL", cell: (connection) => <ConnectionUrl of={connection} /> },
                { title: "User", kind: "minor", cell: ({ user }) => user },
                { title: "Projects", cell: ({ projects }) => projects.join(", ") || "None" },
                {
                  title: "Set",
                  kind: "minor",
                  cell: ({ setTime, setBy }) => (
                    <>
                      <Time value={setTime} /> by {setBy}
                    </>
                  ),
                },
                {
                  title: "Actions",
                  kind: "actions",
                  cell: ({ name }) => (
                    <>
                      <FormLink form="connection-users" item={name}>
                        Used by
                      </FormLink>
                      {mayChange && <Changes name={name} onTest={() => setTested(name)} />}
                    </>
                  ),
                },
              ]}
              empty="No connections. A connection holds the address and the password of a database or a service, for the projects that an admin names."
            />
            {form && <ConnectionForm connection={all.find(({ name }) => name === form.item)} all={all} />}
          </>
        )}
      </Loaded>
      {usersOf && <UsedBy name={usersOf} />}
      {tested && <TestResult name={tested} onClose={() => setTested(undefined)} />}
    </Section>
  );
}

export function ConnectionUrl({ of: { url } }: { of: Connection }): JSX.Element {
  return url ? <code class="value">{url}</code> : <>It was encrypted with another key. Set it again.</>;
}

function Changes({ name, onTest }: { name: string; onTest: () => void }): JSX.Element {
  return (
    <>
      <button type="button" onClick={onTest}>
        Test
      </button>
      <FormLink form="connection" item={name}>
        Edit
      </FormLink>
      <Action
        warning={`Jobs that use ${name} will fail.`}
        perform={() => send("delete", "/connections/{name}", { name })}
      >
        Delete
      </Action>
    </>
  );
}

function UsedBy({ name }: { name: string }): JSX.Element {
  return (
    <Dialog title={`Who uses ${name}`}>
      <Loaded resource={useGet("/connections/{name}", { name })}>
        {({ usedBy = [] }) => (
          <Table
            rows={usedBy}
            keyOf={(use) => JSON.stringify(use)}
            columns={[
              { title: "Project", cell: ({ project }) => <a href={projectLink(project)}>{project}</a> },
              { title: "Job", cell: ({ job }) => job ?? "Those that inherit it" },
              { title: "File", cell: ({ location }) => <code>{location}</code> },
            ]}
            empty="No job in the latest versions of its projects names it."
          />
        )}
      </Loaded>
    </Dialog>
  );
}

function TestResult({ name, onClose }: { name: string; onClose: () => void }): JSX.Element {
  const [report, setReport] = useState<{ works: boolean; message: string }>();
  useEffect(() => {
    request("post", "/connections/{name}/test", { name }).then(setReport, (error: unknown) =>
      setReport({ works: false, message: messageOf(error) }),
    );
  }, [name]);
  return (
    <Dialog title={`Test ${name}`} onClose={onClose}>
      {!report && <p aria-busy="true">Logging in from the server.</p>}
      {report?.works && <p class="callout good">It works. {report.message}</p>}
      {report && !report.works && <Alert>{report.message}</Alert>}
    </Dialog>
  );
}
