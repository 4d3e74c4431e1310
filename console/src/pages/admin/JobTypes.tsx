import type { JSX } from "preact";
import { send } from "../../api/client";
import { useList } from "../../api/resource";
import type { Worker } from "../../api/types";
import { enumLabel, pluralize } from "../../format/text";
import { FormLink, useOpenForm } from "../../forms/Dialog";
import { FileInput, useDroppedFile } from "../../forms/FileInput";
import { FormDialog } from "../../forms/Form";
import type { Tone } from "../../model/status";
import { replaceQuery } from "../../navigation/location";
import { showToast } from "../../state/toasts";
import { Action } from "../../widgets/Action";
import { Badge } from "../../widgets/Badge";
import { Loaded } from "../../widgets/Loaded";
import { Section } from "../../widgets/Page";
import { Table } from "../../widgets/Table";

type Source = Worker["sources"][number] & { workers: string[] };

const TONES: Record<Source["state"], Tone> = { ACTIVE: "good", DRAINING: "wary", STANDBY: "quiet", REFUSED: "bad" };

const PRECEDENCE: Source["state"][] = ["ACTIVE", "REFUSED", "STANDBY", "DRAINING"];

const openForm = (): void => replaceQuery({ form: "install" });

export function JobTypes(): JSX.Element {
  const workers = useList("/workers", {}, "live");
  const installed = useList("/bundles", {}).value ?? [];
  const [file, setFile] = useDroppedFile(openForm);

  async function install(): Promise<void> {
    if (!file) {
      throw new Error("Choose a jar first.");
    }
    showToast(`${(await send("post", "/bundles", {}, file)).name} is on its way to all workers.`);
    setFile(undefined);
  }

  /** A bundle may have a row for each of several versions, and the controls go on the one that matters most. */
  function controls({ name, state }: Source, all: Worker[]): JSX.Element | undefined {
    const states = all.flatMap(({ sources }) => sources.filter((each) => each.name === name).map((each) => each.state));
    const isFirst = state === PRECEDENCE.find((each) => states.includes(each));
    const bundle = isFirst ? installed.find((each) => each.name === name) : undefined;
    return (
      bundle && (
        <>
          {bundle.earlierSha1 && (
            <Action
              needs="ADMIN"
              warning="All workers get the jar that this one replaced. Jobs that are running finish as they are."
              perform={() => send("post", "/bundles/{name}/roll-back", { name })}
            >
              Roll back
            </Action>
          )}
          <Action
            needs="ADMIN"
            warning="It leaves all workers, with its earlier versions. Jobs that are running finish as they are."
            perform={() => send("delete", "/bundles/{name}", { name })}
          >
            Uninstall
          </Action>
        </>
      )
    );
  }

  return (
    <>
      <Section
        title="Bundles and aliases"
        actions={
          <FormLink needs="ADMIN" form="install" isPrimary>
            Install a job type
          </FormLink>
        }
      >
        <Loaded resource={workers}>
          {(all) => (
            <Table
              rows={sourcesOf(all)}
              keyOf={(source) => JSON.stringify([source.name, source.version, source.state, source.note])}
              columns={[
                {
                  title: "Source",
                  cell: ({ name, version }) => (
                    <>
                      <strong>{name}</strong> <small>{version}</small>
                    </>
                  ),
                },
                { title: "Job types", kind: "minor", cell: ({ types }) => types.join(", ") },
                {
                  title: "State",
                  cell: ({ state, note }) => (
                    <>
                      <Badge tone={TONES[state]}>{enumLabel(state)}</Badge> <small>{note}</small>
                    </>
                  ),
                },
                {
                  title: "On",
                  kind: "minor",
                  cell: ({ workers: names }) => (
                    <span class="figure" title={names.slice(0, 20).join(", ")}>
                      {pluralize(names.length, "worker")}
                    </span>
                  ),
                },
                { title: "Actions", kind: "actions", cell: (source) => controls(source, all) },
              ]}
              empty="No worker is connected, so there is no job type to show."
            />
          )}
        </Loaded>
      </Section>
      <Reference />
      {useOpenForm("install") && (
        <FormDialog title="Install a job type" submitLabel="Install" onSubmit={install}>
          <FileInput label="Bundle" accept=".jar" file={file} onFile={setFile} />
          <small>
            It goes to all workers, in place of a bundle of its name. Jobs that are running finish with the version that
            they have.
          </small>
        </FormDialog>
      )}
    </>
  );
}

/** Returns one entry for all the workers that have a source in the same state. */
function sourcesOf(workers: Worker[]): Source[] {
  const sources = new Map<string, Source>();
  for (const worker of workers) {
    for (const source of worker.sources) {
      const key = JSON.stringify(source);
      sources
        .set(key, sources.get(key) ?? { ...source, workers: [] })
        .get(key)
        ?.workers.push(worker.id);
    }
  }
  return [...sources.values()].sort((one, other) => one.name.localeCompare(other.name));
}

function Reference(): JSX.Element {
  const types = useList("/job-types", {}, "live");
  return (
    <Section title="Job types and their keys" count={types.value?.length}>
      <Loaded resource={types}>
        {(all) =>
          all.map(({ name, summary, properties }) => (
            <details key={name}>
              <summary>
                <code>{name}</code> <small>{summary}</small>
              </summary>
              <Table
                rows={properties}
                keyOf={({ key }) => key}
                columns={[
                  {
                    title: "Key",
                    cell: ({ key, required }) => (
                      <>
                        <code>{key}</code> {required && <small>required</small>}
                      </>
                    ),
                  },
                  { title: "Meaning", cell: (property) => property.summary },
                ]}
                empty="It has no keys of its own."
              />
            </details>
          ))
        }
      </Loaded>
    </Section>
  );
}
