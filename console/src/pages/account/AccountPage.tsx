import type { JSX } from "preact";
import { ask } from "../../api/client";
import type { User } from "../../api/types";
import { inWords } from "../../format/words";
import { FormLink, useOpenForm } from "../../forms/Dialog";
import type { Entries } from "../../forms/Entries";
import { FormDialog } from "../../forms/Form";
import { Field, TickField } from "../../forms/fields";
import { notify } from "../../state/notices";
import { logIn, logOut } from "../../state/session";
import { Action } from "../../widgets/Action";
import { Facts, Page } from "../../widgets/Page";
import { Tokens } from "./Tokens";

export function AccountPage({ person }: { person: User }): JSX.Element {
  async function changePassword(entries: Entries): Promise<void> {
    const password = entries.exact("password");
    if (password !== entries.exact("again")) {
      throw new Error("The two new passwords differ.");
    }
    await ask(
      "put",
      "/me/password",
      {},
      { current: entries.exact("current"), password, revokesTokens: entries.isTicked("revokesTokens") },
    );
    // The change has ended all the user's logins, this one too.
    await logIn(person.name, password);
    notify("The password is changed.");
  }

  return (
    <Page
      title={person.name}
      actions={
        <>
          {person.origin === "STORE" && <FormLink form="password">Change password</FormLink>}
          <Action perform={logOut}>Log out</Action>
        </>
      }
    >
      <Facts
        facts={{
          "Rights on every project": person.rights.map(inWords).join(", ") || "None",
          Groups: person.groups.join(", "),
          Mail: person.email,
        }}
      />
      <Tokens user={person.name} />
      <p class="remark">
        Keys: <kbd>/</kbd> searches the page. <kbd>g</kbd> and then <kbd>o</kbd>, <kbd>p</kbd>, <kbd>h</kbd>,{" "}
        <kbd>t</kbd> or <kbd>a</kbd> opens that part of the menu.{" "}
        <a href="/console/licences.txt">The licences of the console's libraries</a>
      </p>
      {useOpenForm("password") && (
        <FormDialog title="Change password" verb="Change" onSubmit={changePassword}>
          <Field label="Present password" name="current" type="password" autocomplete="current-password" required />
          <Field label="New password" name="password" type="password" autocomplete="new-password" required />
          <Field label="New password again" name="again" type="password" autocomplete="new-password" required />
          <TickField label="Also revoke all my API tokens" name="revokesTokens" />
        </FormDialog>
      )}
    </Page>
  );
}
