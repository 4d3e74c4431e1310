import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { send } from "../../api/client";
import { useList } from "../../api/resource";
import { FormLink, useOpenForm } from "../../forms/Dialog";
import { FormDialog } from "../../forms/Form";
import type { FormValues } from "../../forms/FormValues";
import { Field } from "../../forms/fields";
import { useNow } from "../../state/clock";
import { Action } from "../../widgets/Action";
import { Badge } from "../../widgets/Badge";
import { Loaded } from "../../widgets/Loaded";
import { Section } from "../../widgets/Page";
import { Table } from "../../widgets/Table";
import { Time } from "../../widgets/Time";

export function Tokens({ user }: { user: string }): JSX.Element {
  const tokens = useList("/users/{user}/tokens", { user });
  const [issued, setIssued] = useState<string>();

  const now = useNow();
  const hasExpired = ({ expiryTime }: { expiryTime?: string }): boolean => Date.parse(expiryTime ?? "") <= now;

  async function issue(formValues: FormValues): Promise<void> {
    const request = {
      name: formValues.text("name"),
      lifetime: formValues.optional("lifetime"),
      uploadTo: formValues.optional("uploadTo"),
    };
    setIssued((await send("post", "/users/{user}/tokens", { user }, request)).token);
  }

  return (
    <Section title={`API tokens of ${user}`} actions={<FormLink form="token">Issue a token</FormLink>}>
      {issued && (
        <p class="callout good">
          Copy it now, since it is shown only once: <code class="secret">{issued}</code>
        </p>
      )}
      <Loaded resource={tokens}>
        {(rows) => (
          <Table
            rows={rows}
            keyOf={(token) => token.id}
            columns={[
              {
                title: "For",
                cell: (token) => (
                  <>
                    {token.name} {hasExpired(token) && <Badge tone="bad">Expired</Badge>}
                    {token.uploadTo !== undefined && (
                      <small class="summary">Only uploads to {token.uploadTo || "a purged project"}</small>
                    )}
                  </>
                ),
              },
              { title: "Issued", kind: "minor", cell: (token) => <Time value={token.createTime} /> },
              { title: "Expires", cell: (token) => (token.expiryTime ? <Time value={token.expiryTime} /> : "Never") },
              {
                title: "Actions",
                kind: "actions",
                cell: (token) => (
                  <Action
                    warning={hasExpired(token) ? undefined : `Whatever uses "${token.name}" will be refused.`}
                    perform={() =>
                      send("delete", "/users/{user}/tokens/{token}", { user, token: token.id }).then(() =>
                        setIssued(undefined),
                      )
                    }
                  >
                    {hasExpired(token) ? "Remove" : "Revoke"}
                  </Action>
                ),
              },
            ]}
            empty="No tokens. Issue one for each script that calls the API."
          />
        )}
      </Loaded>
      {useOpenForm("token") && (
        <FormDialog title="Issue a token" submitLabel="Issue" onSubmit={issue}>
          <Field label="What it is for" name="name" required />
          <Field label="Lifetime" name="lifetime" placeholder="90d" hint="Empty for a token that never expires." />
          <Field
            label="Only for uploads to"
            name="uploadTo"
            hint="A project. Empty for a token with all the user's rights."
          />
        </FormDialog>
      )}
    </Section>
  );
}
