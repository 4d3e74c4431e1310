import type { JSX } from "preact";
import { send } from "../../api/client";
import { useGet } from "../../api/resource";
import type { Overview } from "../../api/types";
import { FormLink, useOpenForm } from "../../forms/Dialog";
import { FormDialog } from "../../forms/Form";
import type { FormValues } from "../../forms/FormValues";
import { Field } from "../../forms/fields";
import { flowLink } from "../../navigation/links";
import { Alert } from "../../widgets/Loaded";

type Work = Overview["ownerless"][number];

/** Lists the schedules and backfills that are paused because their user is gone or has lost the right. */
export function Ownerless({ work }: { work: Work[] }): JSX.Element {
  const form = useOpenForm("hand-over");
  const chosen = work.find((item) => keyOf(item) === form?.item);
  return (
    <>
      {work.map((item) => (
        <Alert key={JSON.stringify(item)}>
          <a href={flowLink(item, { tab: item.title.startsWith("backfill") ? "backfills" : "schedules" })}>
            {item.project}/{item.flow}, {item.title}
          </a>
          : {item.pause}{" "}
          <FormLink form="hand-over" item={keyOf(item)}>
            Hand over
          </FormLink>
        </Alert>
      ))}
      {chosen && <HandOverForm user={chosen.user} project={chosen.project} />}
    </>
  );
}

function keyOf({ project, user }: Work): string {
  return `${project}/${user}`;
}

export function HandOverForm({ user, project }: { user: string; project?: string }): JSX.Element {
  const handOver = (formValues: FormValues): Promise<unknown> =>
    send("post", "/users/{user}/hand-over", { user }, { to: formValues.text("to"), project });
  return (
    <FormDialog title={`Hand over from ${user}`} submitLabel="Hand over" onSubmit={handOver}>
      <p>
        The schedules and backfills of {user}
        {project && ` in ${project}`} run as another user from now on.
      </p>
      <Field label="Hand over to" name="to" hint="A user who has the rights that they need." required />
    </FormDialog>
  );
}

export function DeleteUserForm({ user }: { user: string }): JSX.Element {
  const work = useGet("/users/{user}/work", { user }).value?.items ?? [];
  const remove = (formValues: FormValues): Promise<unknown> =>
    send("delete", "/users/{user}", { user }, { handOverTo: formValues.text("to") || undefined });
  return (
    <FormDialog title={`Delete ${user}?`} submitLabel="Delete" isDangerous onSubmit={remove}>
      <p>{user} is deleted, with all tokens and grants.</p>
      {work.length > 0 && (
        <>
          <p>
            These run as {user}: {work.map(({ title, project, flow }) => `${title} of ${project}/${flow}`).join(", ")}.
          </p>
          <Field label="Hand over to" name="to" hint="A user who has the rights that they need. Empty to pause them." />
        </>
      )}
    </FormDialog>
  );
}
