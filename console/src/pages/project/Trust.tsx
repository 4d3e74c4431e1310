import type { JSX } from "preact";
import { send } from "../../api/client";
import type { Project } from "../../api/types";
import { useObservable } from "../../state/Observable";
import { isAdmin, user } from "../../state/session";
import { Action } from "../../widgets/Action";
import { Section } from "../../widgets/Page";

export function Trust({ project: { name: project, isTrusted } }: { project: Project }): JSX.Element {
  const person = useObservable(user);
  const mayChange = typeof person === "object" && isAdmin(person);
  const control = isTrusted ? (
    <Action perform={() => send("delete", "/projects/{project}/trust", { project })}>Confine its jobs</Action>
  ) : (
    <Action
      warning={`The jobs of ${project} can then do all that the server can, and so can whoever may upload to it or run it.`}
      perform={() => send("put", "/projects/{project}/trust", { project })}
    >
      Trust the project
    </Action>
  );
  return (
    <Section title="Confinement" actions={mayChange && control}>
      {isTrusted ? (
        <p class="callout wary">
          This project is trusted. Its jobs are not confined, and can do all that the server can.
        </p>
      ) : (
        <p>
          Workers that can do so keep its jobs from the server and from other projects. Only an admin of the server can
          lift that.
        </p>
      )}
    </Section>
  );
}
