import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { ApiError, signOnUrl } from "../../api/client";
import { Form } from "../../forms/Form";
import type { FormValues } from "../../forms/FormValues";
import { Field } from "../../forms/fields";
import { useObservable } from "../../state/Observable";
import { logIn } from "../../state/session";

export function LoginPage(): JSX.Element {
  useEffect(() => {
    document.title = "Log in · Headway";
  }, []);
  const signOn = useObservable(signOnUrl);
  const next = location.pathname + location.search + location.hash;
  return (
    <main class="login card">
      <h1>Headway</h1>
      {signOn && (
        <>
          <a class="button primary" href={`${signOn}?${new URLSearchParams({ next })}`}>
            Log in with single sign-on
          </a>
          <small>Or, as a local user:</small>
        </>
      )}
      <Form submitLabel="Log in" onSubmit={submit}>
        <Field label="User name" name="name" autocomplete="username" required />
        <Field label="Password" name="password" type="password" autocomplete="current-password" required />
      </Form>
      <small>
        A new server prints the password of <code>admin</code> when it first starts.
      </small>
    </main>
  );
}

async function submit(formValues: FormValues): Promise<void> {
  try {
    await logIn(formValues.text("name"), formValues.exact("password"));
  } catch (error) {
    throw error instanceof ApiError && error.status === 401
      ? new Error("The user name or the password is wrong.")
      : error;
  }
}
