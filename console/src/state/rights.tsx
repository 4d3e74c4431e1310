import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import { get } from "../api/client";
import { useResource } from "../api/resource";
import type { User } from "../api/types";

export type Right = User["rights"][number];

/** The viewer's, over what the page shows. Until they are known, controls are offered and the server decides. */
export const Rights = createContext<Right[] | undefined>(undefined);

export function ProjectRights({ of, children }: { of: string | undefined; children: ComponentChildren }): JSX.Element {
  const rights = useResource(`rights ${of}`, async () =>
    of === undefined ? undefined : (await get("/projects/{project}", { project: of })).rights,
  );
  return <Rights.Provider value={rights.value}>{children}</Rights.Provider>;
}

/** Why the viewer cannot use a control, if that is so. */
export function useLack(needs: Right | undefined): string | undefined {
  const rights = useContext(Rights);
  return needs && rights && !rights.includes(needs) ? `It takes the right ${needs}.` : undefined;
}
