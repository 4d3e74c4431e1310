import type { ComponentChildren, JSX } from "preact";
import { Fragment } from "preact";
import { here, useParameter } from "../navigation/location";

interface Props {
  /** Of the address. */
  parameter?: string;
  /** By title. The first is the default, and one that is false is left out. */
  tabs: Record<string, false | (() => ComponentChildren)>;
}

/** What belongs to one tab, and would mislead the next. */
const LEFT_BEHIND = { after: undefined, search: undefined, file: undefined, task: undefined };

export function Tabs({ parameter = "tab", tabs }: Props): JSX.Element {
  const chosen = useParameter(parameter);
  const all = Object.entries(tabs).flatMap(([title, content]) =>
    content ? { title, content, name: title.toLowerCase().replaceAll(" ", "-") } : [],
  );
  const open = all.find(({ name }) => name === chosen) ?? all[0];
  return (
    <>
      <nav class="tabs">
        {all.map((tab) => (
          <a
            key={tab.name}
            href={here({ ...LEFT_BEHIND, [parameter]: tab.name })}
            aria-current={tab === open ? "page" : undefined}
          >
            {tab.title}
          </a>
        ))}
      </nav>
      <Fragment key={open?.name}>{open?.content()}</Fragment>
    </>
  );
}
