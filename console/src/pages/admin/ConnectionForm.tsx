import type { JSX } from "preact";
import { send } from "../../api/client";
import type { Connection } from "../../api/types";
import { FormDialog } from "../../forms/Form";
import type { FormValues } from "../../forms/FormValues";
import { CheckboxField, Field } from "../../forms/fields";
import { showToast } from "../../state/toasts";

interface Props {
  connection: Connection | undefined;
  all: Connection[];
}

export function ConnectionForm({ connection, all }: Props): JSX.Element {
  async function save(formValues: FormValues): Promise<void> {
    const url = formValues.text("url");
    const { createdProjects } = await send(
      "patch",
      "/connections/{name}",
      { name: connection?.name ?? formValues.newName(all) },
      {
        // The URL that is shown has its secrets masked, so it is sent only if it was edited.
        url: url === connection?.url ? undefined : url,
        user: formValues.text("user"),
        password: formValues.isChecked("removesPassword") ? "" : formValues.exact("password") || undefined,
        driver: formValues.text("driver"),
        projects: formValues.list("projects"),
      },
    );
    if (createdProjects.length > 0) {
      showToast(`These projects did not exist, and have been created: ${createdProjects.join(", ")}.`);
    }
  }

  return (
    <FormDialog title={connection ? `Edit ${connection.name}` : "Add a connection"} submitLabel="Save" onSubmit={save}>
      <Field
        label="Name"
        name="name"
        initial={connection?.name}
        readOnly={!!connection}
        required
        hint="A job names it in its key connection."
      />
      <Field label="URL" name="url" initial={connection?.url} placeholder="jdbc:postgresql://db/shop" required />
      <Field label="User" name="user" initial={connection?.user} />
      <Field
        label="Password"
        name="password"
        type="password"
        autocomplete="new-password"
        hint={connection?.hasPassword ? "Leave it empty to keep the password." : "It is never shown again."}
      />
      {connection?.hasPassword && <CheckboxField label="Use no password" name="removesPassword" />}
      <Field
        label="Projects"
        name="projects"
        initial={connection?.projects.join(", ")}
        hint="Only these can use it. Put commas between them."
      />
      <Field
        label="Driver"
        name="driver"
        initial={connection?.driver}
        hint="For a database without a built-in driver: the path of its jar on the workers."
      />
    </FormDialog>
  );
}
