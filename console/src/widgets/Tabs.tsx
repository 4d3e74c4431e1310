import type { ComponentChildren, JSX } from "preact";
import { Fragment } from "preact";
import { currentUrlWith, useParameter } from "../navigation/location";

interface Props {
  /** The URL parameter that holds the selected tab. */
  parameter?: string;
  /** By title. The first is the default, and one that is false is left out. */
  tabs: Record<string, false | (() => ComponentChildren)>;
}

/** Parameters that belong to one tab, and are cleared when another is opened. */
const TAB_PARAMETERS = { after: undefined, search: undefined, file: undefined, task: undefined };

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
            href={currentUrlWith({ ...TAB_PARAMETERS, [parameter]: tab.name })}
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
