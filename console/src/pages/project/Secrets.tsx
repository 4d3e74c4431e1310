import type { JSX } from "preact";
import { send } from "../../api/client";
import { useList } from "../../api/resource";
import { FormLink, useOpenForm } from "../../forms/Dialog";
import { FormDialog } from "../../forms/Form";
import { Field } from "../../forms/fields";
import { Action } from "../../widgets/Action";
import { Loaded } from "../../widgets/Loaded";
import { Section } from "../../widgets/Page";
import { Table } from "../../widgets/Table";
import { Time } from "../../widgets/Time";

export function Secrets({ project }: { project: string }): JSX.Element {
  const secrets = useList("/projects/{project}/secrets", { project });
  const form = useOpenForm("secret");
  return (
    <Section
      title="Secrets"
      actions={
        <FormLink needs="WRITE" form="secret">
          Add a secret
        </FormLink>
      }
    >
      <Loaded resource={secrets}>
        {(all) => (
          <Table
            rows={all}
            keyOf={({ name }) => name}
            columns={[
              { title: "In a job", cell: ({ name }) => <code>{`\${secret.${name}}`}</code> },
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
                    <FormLink needs="WRITE" form="secret" item={name}>
                      Replace
                    </FormLink>
                    <Action
                      needs="WRITE"
                      warning={`Jobs that use ${name} will fail.`}
                      perform={() => send("delete", "/projects/{project}/secrets/{name}", { project, name })}
                    >
                      Delete
                    </Action>
                  </>
                ),
              },
            ]}
            empty="No secrets. Add passwords and keys here, to keep them out of the project's files and logs."
          />
        )}
      </Loaded>
      {form && (
        <FormDialog
          title="Set a secret"
          submitLabel="Set"
          onSubmit={(formValues) =>
            send(
              "put",
              "/projects/{project}/secrets/{name}",
              { project, name: formValues.text("name") },
              { value: formValues.exact("value"), mustBeNew: !form.item },
            )
          }
        >
          <Field label="Name" name="name" initial={form.item} readOnly={!!form.item} required />
          <label class="field">
            Value
            <textarea name="value" rows={3} autocomplete="off" spellcheck={false} required />
          </label>
          <small>It is never shown again.</small>
        </FormDialog>
      )}
    </Section>
  );
}
