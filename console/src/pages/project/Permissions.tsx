import type { JSX } from "preact";
import { send } from "../../api/client";
import type { Project, Right } from "../../api/types";
import { rightLabel } from "../../format/text";
import { FormLink, useOpenForm } from "../../forms/Dialog";
import { FormDialog } from "../../forms/Form";
import type { FormValues } from "../../forms/FormValues";
import { CheckboxField, Field, SelectField } from "../../forms/fields";
import { Action } from "../../widgets/Action";
import { Section } from "../../widgets/Page";
import { Table } from "../../widgets/Table";
import { Trust } from "./Trust";

export const PROJECT_RIGHTS: Right[] = ["READ", "WRITE", "EXECUTE", "SCHEDULE", "ADMIN"];

const PATHS = { user: "/projects/{project}/users/{name}", group: "/projects/{project}/groups/{name}" } as const;

interface Grant {
  kind: keyof typeof PATHS;
  name: string;
  rights: Right[];
}

const keyOf = ({ kind, name }: Grant): string => `${kind} ${name}`;

export function Permissions({ project }: { project: Project }): JSX.Element {
  const form = useOpenForm("grant");
  const grants: Grant[] = [
    ...Object.entries(project.users).map(([name, rights]): Grant => ({ kind: "user", name, rights })),
    ...Object.entries(project.groups).map(([name, rights]): Grant => ({ kind: "group", name, rights })),
  ];
  return (
    <>
      <Section
        title="Grants"
        actions={
          <FormLink needs="ADMIN" form="grant">
            Grant rights
          </FormLink>
        }
      >
        <Table
          rows={grants}
          keyOf={keyOf}
          columns={[
            {
              title: "To",
              cell: ({ kind, name }) => (
                <>
                  {name} <small>{kind}</small>
                </>
              ),
            },
            { title: "Rights", cell: ({ rights }) => rights.map(rightLabel).join(", ") },
            {
              title: "Actions",
              kind: "actions",
              cell: (grant) => (
                <>
                  <FormLink needs="ADMIN" form="grant" item={keyOf(grant)}>
                    Edit
                  </FormLink>
                  <Action
                    needs="ADMIN"
                    warning={`${grant.name} loses these rights.`}
                    perform={() => send("delete", PATHS[grant.kind], { project: project.name, name: grant.name })}
                  >
                    Revoke
                  </Action>
                </>
              ),
            },
          ]}
          empty="Only those with rights on the whole server can use it. Grant rights to a user or a group."
        />
      </Section>
      <ProxyUsers project={project} />
      <Trust project={project} />
      {form && <GrantForm project={project.name} grant={grants.find((grant) => keyOf(grant) === form.item)} />}
    </>
  );
}

function GrantForm({ project, grant }: { project: string; grant: Grant | undefined }): JSX.Element {
  const save = (formValues: FormValues): Promise<unknown> =>
    send(
      "put",
      PATHS[grant?.kind ?? formValues.optional<Grant["kind"]>("kind") ?? "user"],
      { project, name: formValues.text("name") },
      { rights: formValues.all<Right>("rights"), mustBeNew: !grant },
    );
  return (
    <FormDialog title="Grant rights" submitLabel="Grant" onSubmit={save}>
      {!grant && <SelectField label="To" name="kind" choices={{ user: "A user", group: "A group" }} />}
      <Field label="Name" name="name" initial={grant?.name} readOnly={!!grant} required />
      <RightFields choices={PROJECT_RIGHTS} initial={grant?.rights ?? ["READ"]} legend="Rights" />
    </FormDialog>
  );
}

export function RightFields({
  choices,
  initial,
  legend,
}: {
  choices: Right[];
  initial: Right[];
  legend: string;
}): JSX.Element {
  return (
    <fieldset class="ticks">
      <legend>{legend}</legend>
      {choices.map((right) => (
        <CheckboxField
          key={right}
          label={rightLabel(right)}
          name="rights"
          value={right}
          initial={initial.includes(right)}
        />
      ))}
    </fieldset>
  );
}

function ProxyUsers({ project: { name: project, proxyUsers } }: { project: Project }): JSX.Element {
  return (
    <Section
      title="Proxy users"
      actions={
        <FormLink needs="ADMIN" form="proxy">
          Add a proxy user
        </FormLink>
      }
    >
      <Table
        rows={proxyUsers}
        keyOf={(name) => name}
        columns={[
          { title: "Account", cell: (name) => name },
          {
            title: "Actions",
            kind: "actions",
            cell: (name) => (
              <Action
                needs="ADMIN"
                warning={`Jobs can no longer act as ${name}.`}
                perform={() => send("delete", "/projects/{project}/proxy-users/{name}", { project, name })}
              >
                Remove
              </Action>
            ),
          },
        ]}
        empty="None. Add an account here before a job names it in user.to.proxy."
      />
      {useOpenForm("proxy") && (
        <FormDialog
          title="Add a proxy user"
          submitLabel="Add"
          onSubmit={(formValues) =>
            send("put", "/projects/{project}/proxy-users/{name}", { project, name: formValues.text("name") })
          }
        >
          <Field label="Account" name="name" required />
        </FormDialog>
      )}
    </Section>
  );
}
