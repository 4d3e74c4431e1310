import { type ComponentChildren, Fragment, type JSX } from "preact";
import { currentUrlWith, useParameter } from "../navigation/location";

interface Props {
  /** The URL parameter that holds the selected tab. */
  parameter?: string;
  /** By title. The first is the default, and one that is false is left out. */
  tabs: Record<string, false | (() => ComponentChildren)>;
}

export function Tabs({ parameter = "tab", tabs }: Props): JSX.Element {
  const chosen = useParameter(parameter);
  const all = Object.entries(tabs).flatMap(([title, content]) =>
    content ? { title, content, name: title.toLowerCase().replaceAll(" ", "-") } : [],
  );
  const open = all.find(({ name }) => name === chosen) ?? all[0];
  return (
    <>
      <nav class="tabs" aria-label={parameter === "tab" ? "Tabs" : "Views of the job"}>
        {all.map((tab) => (
          <a
            key={tab.name}
            href={currentUrlWith({ [parameter]: tab.name })}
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
