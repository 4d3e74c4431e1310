import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { get } from "../api/client";
import { useList, useResource } from "../api/resource";
import type { Project } from "../api/types";
import { containsText } from "../format/text";
import { Dialog } from "../forms/Dialog";
import { flowLink, projectLink, runLink } from "../navigation/links";
import { navigate } from "../navigation/location";
import { StatusBadge } from "../widgets/Badge";
import { Alert, Empty } from "../widgets/Loaded";

const MAX_OF_A_KIND = 8;

interface Match {
  kind: "Run" | "Flow" | "Project";
  name: string;
  detail: ComponentChildren;
  href: string;
}

/** One search box that goes to any project, flow or run. */
export function GlobalSearch({ onClose }: { onClose: () => void }): JSX.Element {
  const [text, setText] = useState("");
  const [position, setPosition] = useState(0);
  const [isEntered, setEntered] = useState(false);
  const projects = useList("/projects", {}).value;
  const found = useResource(`search ${text} ${projects?.length}`, () => search(text.trim(), projects ?? []));
  const matches = (projects && found.value) ?? [];
  const chosen = matches[position];

  // Enter may come before the matches for the last letters do.
  useEffect(() => {
    if (isEntered && chosen) {
      onClose();
      navigate(chosen.href);
    }
  }, [isEntered, chosen]);
  useEffect(() => document.getElementById(`match-${position}`)?.scrollIntoView({ block: "nearest" }), [position]);

  function press(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step !== undefined) {
      event.preventDefault();
      setPosition(matches.length > 0 ? (position + step + matches.length) % matches.length : 0);
      setEntered(step === 0);
    }
  }

  return (
    <Dialog title="Go to" onClose={onClose}>
      <input
        class="global-search"
        role="combobox"
        aria-label="A project, a flow or a run's number"
        placeholder="A project, a flow or a run's number"
        aria-expanded={matches.length > 0}
        aria-controls="matches"
        aria-activedescendant={chosen && `match-${position}`}
        autocomplete="off"
        value={text}
        onInput={(event) => {
          setText(event.currentTarget.value);
          setPosition(0);
          setEntered(false);
        }}
        onKeyDown={press}
      />
      <div id="matches" class="matches" role="listbox" aria-label="Matches" hidden={matches.length === 0}>
        {matches.map(({ kind, name, detail, href }, index) => (
          <a
            key={href}
            id={`match-${index}`}
            role="option"
            aria-selected={index === position}
            tabIndex={-1}
            href={href}
            onClick={onClose}
          >
            <span>
              <strong>{name}</strong> <small>{detail}</small>
            </span>
            <small>{kind}</small>
          </a>
        ))}
      </div>
      {found.error ? (
        <Alert>{found.error}</Alert>
      ) : (
        projects && found.value?.length === 0 && <Empty>Nothing that you can see matches.</Empty>
      )}
    </Dialog>
  );
}

async function search(text: string, projects: Project[]): Promise<Match[]> {
  const [runs, flows] = await Promise.all([
    runsNumbered(text),
    get("/flows", { search: text || undefined, limit: MAX_OF_A_KIND }),
  ]);
  const isExact = ({ name }: Match): number => Number(name.toLowerCase() === text.toLowerCase());
  const named: Match[] = [
    ...flows.items.map(
      (flow): Match => ({ kind: "Flow", name: flow.flow, detail: flow.project, href: flowLink(flow) }),
    ),
    ...projects
      .filter(({ name }) => containsText(name, text))
      .slice(0, MAX_OF_A_KIND)
      .map(({ name, description }): Match => ({ kind: "Project", name, detail: description, href: projectLink(name) })),
  ];
  return [...runs, ...named.sort((one, other) => isExact(other) - isExact(one))];
}

/** Asks the list for the run, since a run's own route sends all its jobs. */
async function runsNumbered(text: string): Promise<Match[]> {
  const id = Number(text.match(/^(?:run *)?#?(\d{1,15})$/i)?.[1]);
  const runs = id > 0 ? (await get("/runs", { after: String(id + 1), limit: 1 })).items : [];
  return runs
    .filter((run) => run.id === id)
    .map((run) => ({
      kind: "Run",
      name: `#${id}`,
      detail: (
        <>
          {run.project}/{run.flow} <StatusBadge status={run.status} reason={run.reason} />
        </>
      ),
      href: runLink(id),
    }));
}
