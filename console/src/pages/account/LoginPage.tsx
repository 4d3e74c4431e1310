import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { Refusal } from "../../api/client";
import type { Entries } from "../../forms/Entries";
import { Form } from "../../forms/Form";
import { Field } from "../../forms/fields";
import { logIn } from "../../state/session";

export function LoginPage(): JSX.Element {
  useEffect(() => {
    document.title = "Log in · Headway";
  }, []);
  return (
    <main class="login card">
      <h1>Headway</h1>
      <Form verb="Log in" onSubmit={submit}>
        <Field label="User name" name="name" autocomplete="username" required />
        <Field label="Password" name="password" type="password" autocomplete="current-password" required />
      </Form>
      <small>
        A new server prints the password of <code>admin</code> when it first starts.
      </small>
    </main>
  );
}

async function submit(entries: Entries): Promise<void> {
  try {
    await logIn(entries.text("name"), entries.exact("password"));
  } catch (fault) {
    throw fault instanceof Refusal && fault.status === 401
      ? new Error("The user name or the password is wrong.")
      : fault;
  }
}
