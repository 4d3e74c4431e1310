import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import { get } from "../api/client";
import { useResource } from "../api/resource";
import type { Right } from "../api/types";
import { rightLabel } from "../format/text";

/** The viewer's rights on what the page shows. Until they are loaded, controls are enabled and the server decides. */
export const Rights = createContext<Right[] | undefined>(undefined);

export function ProjectRights({ of, children }: { of: string | undefined; children: ComponentChildren }): JSX.Element {
  const rights = useResource(`rights ${of}`, async () =>
    of === undefined ? undefined : (await get("/projects/{project}", { project: of })).rights,
  );
  return <Rights.Provider value={rights.value}>{children}</Rights.Provider>;
}

/** Returns why the viewer cannot use a control, or undefined if the viewer can. */
export function useMissingRight(needs: Right | undefined): string | undefined {
  const rights = useContext(Rights);
  return needs && rights && !rights.includes(needs) ? `This needs the right ${rightLabel(needs)}.` : undefined;
}
