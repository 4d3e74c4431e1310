import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import { get } from "../api/client";
import { useResource } from "../api/resource";
import type { Right } from "../api/types";
import { rightLabel } from "../format/text";
import { useObservable } from "./Observable";
import { user } from "./session";

/** The viewer's rights on what the page shows. Until they are loaded, controls are enabled and the server decides. */
export const Rights = createContext<Right[] | undefined>(undefined);

export function ProjectRights({ of, children }: { of: string | undefined; children: ComponentChildren }): JSX.Element {
  const rights = useResource(`rights ${of}`, async () =>
    of === undefined ? undefined : (await get("/projects/{project}", { project: of })).rights,
  );
  return <Rights.Provider value={rights.value}>{children}</Rights.Provider>;
}

/**
 * Returns why the viewer cannot use a control, or undefined if the viewer can. The rights to create and to upload are
 * needed only if the site asks for them, and an upload to a project also needs Write.
 */
export function useMissingRight(needs: Right | undefined): string | undefined {
  const rights = useContext(Rights);
  const person = useObservable(user);
  const isLockedOut = needs && typeof person === "object" && person.missingRights?.includes(needs);
  const onProject = needs === "UPLOADPROJECTS" ? "WRITE" : needs === "CREATEPROJECTS" ? undefined : needs;
  const missing = isLockedOut ? needs : onProject && rights && !rights.includes(onProject) ? onProject : undefined;
  return missing && `This needs the right ${rightLabel(missing)}.`;
}
