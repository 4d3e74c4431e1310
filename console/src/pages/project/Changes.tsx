import { structuredPatch } from "diff";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { get } from "../../api/client";
import { useResource } from "../../api/resource";
import { Badge } from "../../widgets/Badge";
import { Empty, Loaded } from "../../widgets/Loaded";

const OPEN_AT_FIRST = 5;
const MAX_DIFF_LINES = 2000;

/** A file that differs, with the versions that have it. */
interface Change {
  project: string;
  path: string;
  from?: number;
  to?: number;
}

export function Changes({ project, from, to }: { project: string; from: number; to: number }): JSX.Element {
  const changes = useResource(`changes ${project} ${from} ${to}`, () => changedFiles(project, from, to));
  return (
    <Loaded resource={changes}>
      {(all) =>
        all.length === 0 ? (
          <Empty>The two have the same files.</Empty>
        ) : (
          all.map((change, position) => (
            <ChangedFile key={change.path} change={change} isOpenAtFirst={position < OPEN_AT_FIRST} />
          ))
        )
      }
    </Loaded>
  );
}

async function changedFiles(project: string, from: number, to: number): Promise<Change[]> {
  const contents = async (version: number): Promise<Map<string, string>> => {
    const { files } = await get("/projects/{project}/versions/{version}/files", { project, version });
    return new Map(files.map(({ path, size, checksum }) => [path, `${size} ${checksum}`]));
  };
  const [earlier, later] = await Promise.all([contents(from), contents(to)]);
  return [...new Set([...earlier.keys(), ...later.keys()])]
    .filter((path) => earlier.get(path) !== later.get(path))
    .sort()
    .map((path) => ({
      project,
      path,
      from: earlier.has(path) ? from : undefined,
      to: later.has(path) ? to : undefined,
    }));
}

function ChangedFile({ change, isOpenAtFirst }: { change: Change; isOpenAtFirst: boolean }): JSX.Element {
  const [isOpen, setOpen] = useState(isOpenAtFirst);
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <code>{change.path}</code>{" "}
        {change.from === undefined ? (
          <Badge tone="good">Added</Badge>
        ) : change.to === undefined ? (
          <Badge tone="bad">Removed</Badge>
        ) : null}
      </summary>
      {isOpen && <Difference change={change} />}
    </details>
  );
}

function Difference({ change }: { change: Change }): JSX.Element {
  const lines = useResource(`difference ${JSON.stringify(change)}`, () => differenceOf(change));
  const kinds: Record<string, string> = { "+": "good", "-": "bad", "@": "quiet" };
  return (
    <Loaded resource={lines}>
      {(all) => (
        <pre class="difference">
          {all.map((line, position) => (
            <span key={position} class={kinds[line.charAt(0)]}>
              {line}
            </span>
          ))}
        </pre>
      )}
    </Loaded>
  );
}

async function differenceOf({ project, path, from, to }: Change): Promise<string[]> {
  const read = async (version: number | undefined): Promise<string | undefined> =>
    version === undefined
      ? ""
      : (await get("/projects/{project}/versions/{version}/file", { project, version, path })).text;
  const [earlier, later] = await Promise.all([read(from), read(to)]);
  if (earlier === undefined || later === undefined) {
    return ["It is not text, or is over 1 MB."];
  }
  const patch = structuredPatch(path, path, earlier, later, "", "", {
    maxEditLength: MAX_DIFF_LINES,
    stripTrailingCr: true,
  });
  if (!patch) {
    return [`More than ${MAX_DIFF_LINES.toLocaleString()} lines differ.`];
  }
  return patch.hunks.length === 0
    ? ["No line differs, unless by its line end."]
    : patch.hunks.flatMap((hunk) => [`@@ line ${hunk.newStart}`, ...hunk.lines]);
}
