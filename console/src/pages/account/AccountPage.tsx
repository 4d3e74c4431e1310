import type { JSX } from "preact";
import { request } from "../../api/client";
import type { User } from "../../api/types";
import { rightLabel } from "../../format/text";
import { FormLink, useOpenForm } from "../../forms/Dialog";
import { FormDialog } from "../../forms/Form";
import type { FormValues } from "../../forms/FormValues";
import { CheckboxField, Field } from "../../forms/fields";
import { logIn, logOut } from "../../state/session";
import { showToast } from "../../state/toasts";
import { Action } from "../../widgets/Action";
import { Facts, Page } from "../../widgets/Page";
import { Tokens } from "./Tokens";

export function AccountPage({ person }: { person: User }): JSX.Element {
  async function changePassword(formValues: FormValues): Promise<void> {
    const password = formValues.exact("password");
    if (password !== formValues.exact("again")) {
      throw new Error("The two new passwords differ.");
    }
    await request(
      "put",
      "/me/password",
      {},
      { current: formValues.exact("current"), password, revokesTokens: formValues.isChecked("revokesTokens") },
    );
    // The change has ended all the user's logins, this one too.
    await logIn(person.name, password);
    showToast("The password is changed.");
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
          "Rights on every project": person.rights.map(rightLabel).join(", ") || "None",
          Groups: person.groups.join(", "),
          Mail: person.email,
        }}
      />
      <Tokens user={person.name} />
      <p class="remark">
        Keys: <kbd>Ctrl K</kbd> goes to any project, flow or run. <kbd>/</kbd> searches the page. <kbd>g</kbd> and then{" "}
        <kbd>o</kbd>, <kbd>f</kbd>, <kbd>p</kbd>, <kbd>h</kbd>, <kbd>t</kbd> or <kbd>a</kbd> opens that part of the
        menu. <a href="/console/licences.txt">The licences of the console's libraries</a>
      </p>
      {useOpenForm("password") && (
        <FormDialog title="Change password" submitLabel="Change" onSubmit={changePassword}>
          <Field label="Present password" name="current" type="password" autocomplete="current-password" required />
          <Field label="New password" name="password" type="password" autocomplete="new-password" required />
          <Field label="New password again" name="again" type="password" autocomplete="new-password" required />
          <CheckboxField label="Also revoke all my API tokens" name="revokesTokens" />
        </FormDialog>
      )}
    </Page>
  );
}
