import type { JSX } from "preact";
import { send } from "../../api/client";
import { useList } from "../../api/resource";
import type { Right, User } from "../../api/types";
import { containsText, enumLabel, rightLabel } from "../../format/text";
import { FormLink, useOpenForm } from "../../forms/Dialog";
import { FormDialog } from "../../forms/Form";
import type { FormValues } from "../../forms/FormValues";
import { CheckboxField, Field } from "../../forms/fields";
import { currentUrlWith, useParameter } from "../../navigation/location";
import { Loaded } from "../../widgets/Loaded";
import { Section } from "../../widgets/Page";
import { Search } from "../../widgets/Search";
import { Table } from "../../widgets/Table";
import { Tokens } from "../account/Tokens";
import { PROJECT_RIGHTS, RightFields } from "../project/Permissions";
import { DeleteUserForm, HandOverForm } from "./HandOver";

const RIGHTS: Right[] = [...PROJECT_RIGHTS, "CREATEPROJECTS", "UPLOADPROJECTS", "METRICS"];

export function Users({ viewer }: { viewer: string }): JSX.Element {
  const users = useList("/users", {});
  const search = useParameter("search");
  const owner = useParameter("user");
  const form = useOpenForm("user");
  const deleted = useOpenForm("delete")?.item;
  const leaving = useOpenForm("hand-over")?.item;
  return (
    <Loaded resource={users}>
      {(all) => (
        <>
          {owner && <Tokens key={owner} user={owner} />}
          <Section
            title="Users"
            count={all.length}
            actions={
              <>
                <Search label="Search users" />
                <FormLink form="user">Add a user</FormLink>
              </>
            }
          >
            <Table
              rows={all.filter(({ name, groups }) => containsText([name, ...groups].join("\n"), search))}
              keyOf={({ name }) => name}
              columns={[
                {
                  title: "User",
                  cell: ({ name, email }) => (
                    <>
                      <strong>{name}</strong> <small>{email}</small>
                    </>
                  ),
                },
                { title: "Rights on every project", cell: ({ rights }) => rights.map(rightLabel).join(", ") },
                { title: "Groups", kind: "minor", cell: ({ groups }) => groups.join(", ") },
                { title: "Kept in", kind: "minor", cell: ({ origin }) => enumLabel(origin) },
                { title: "Actions", kind: "actions", cell: (user) => <Controls user={user} viewer={viewer} /> },
              ]}
              empty="No user matches the search."
            />
          </Section>
          {deleted && <DeleteUserForm user={deleted} />}
          {leaving && <HandOverForm user={leaving} />}
          {form && <UserForm user={all.find(({ name }) => name === form.item)} taken={all.map(({ name }) => name)} />}
        </>
      )}
    </Loaded>
  );
}

function Controls({ user: { name: user, origin }, viewer }: { user: User; viewer: string }): JSX.Element {
  return (
    <>
      <a class="button" href={currentUrlWith({ user })}>
        Tokens
      </a>
      <FormLink form="hand-over" item={user}>
        Hand over
      </FormLink>
      {origin === "STORE" && (
        <FormLink form="user" item={user}>
          Edit
        </FormLink>
      )}
      {(origin === "STORE" || origin === "PROVIDER") && (
        <FormLink form="delete" item={user} unavailable={user === viewer ? "You cannot delete yourself." : undefined}>
          Delete
        </FormLink>
      )}
    </>
  );
}

function UserForm({ user, taken }: { user: User | undefined; taken: string[] }): JSX.Element {
  async function save(formValues: FormValues): Promise<void> {
    const name = formValues.text("name");
    if (!user && taken.includes(name)) {
      throw new Error(`There is a user named ${name} already.`);
    }
    const rights = formValues.all<Right>("rights");
    // The rights shown include those of the user's groups, and saving must not grant them to the user directly.
    const hasSameRights = user && String(rights.toSorted()) === String(user.rights.toSorted());
    await send(
      "put",
      "/users/{user}",
      { user: name },
      {
        password: formValues.exact("password") || undefined,
        revokesTokens: formValues.isChecked("revokesTokens") || undefined,
        email: formValues.text("email"),
        groups: formValues.list("groups"),
        proxies: formValues.list("proxies"),
        rights: hasSameRights ? undefined : rights,
      },
    );
  }

  return (
    <FormDialog title={user ? `Edit ${user.name}` : "Add a user"} submitLabel="Save" onSubmit={save}>
      <div class="row">
        <Field label="Name" name="name" initial={user?.name} readOnly={!!user} required />
        <Field
          label="Password"
          name="password"
          type="password"
          autocomplete="new-password"
          required={!user}
          hint={user && "Empty to keep it."}
        />
      </div>
      {user && <CheckboxField label="With a new password, also revoke all API tokens" name="revokesTokens" />}
      <Field label="Mail" name="email" type="email" initial={user?.email} />
      <div class="row">
        <Field label="Groups" name="groups" initial={user?.groups.join(", ")} hint="With commas between." />
        <Field
          label="May act as"
          name="proxies"
          initial={user?.proxies.join(", ")}
          hint="Accounts to add as proxy users."
        />
      </div>
      <RightFields legend="Rights on every project" choices={RIGHTS} initial={user?.rights ?? []} />
    </FormDialog>
  );
}
