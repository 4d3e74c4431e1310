import type { JSX } from "preact";
import { send } from "../../api/client";
import { useGet, useList } from "../../api/resource";
import type { Worker } from "../../api/types";
import { containsText, enumLabel, formatSize } from "../../format/text";
import { useParameter } from "../../navigation/location";
import { Action } from "../../widgets/Action";
import { Badge } from "../../widgets/Badge";
import { Loaded } from "../../widgets/Loaded";
import { Meter, Section } from "../../widgets/Page";
import { Search } from "../../widgets/Search";
import { Table } from "../../widgets/Table";
import { RelativeTime } from "../../widgets/Time";

export function Workers(): JSX.Element {
  const workers = useList("/workers", {}, "live");
  const isOpen = useGet("/admission", {}, "live").value?.isOpen ?? true;
  const search = useParameter("search");
  const admit = (open: boolean): Promise<unknown> => send("put", "/admission", {}, { isOpen: open });
  return (
    <Section
      title="Workers"
      count={workers.value?.length}
      actions={
        <>
          <Search label="Search workers" />
          {isOpen && (
            <Action
              needs="ADMIN"
              warning="New runs are accepted and wait, on all workers. Those that have begun go on."
              perform={() => admit(false)}
            >
              Hold new runs
            </Action>
          )}
        </>
      }
    >
      {!isOpen && (
        <p class="callout wary">
          New runs are held.{" "}
          <Action needs="ADMIN" perform={() => admit(true)}>
            Let them begin
          </Action>
        </p>
      )}
      <Loaded resource={workers}>
        {(all) => (
          <Table
            rows={all.filter(({ id, host, labels }) => containsText([id, host, ...labels].join("\n"), search))}
            keyOf={({ id }) => id}
            columns={[
              {
                title: "Worker",
                cell: ({ id, host, labels }) => (
                  <>
                    <strong>{id}</strong> <small>{[host, ...labels].join(", ")}</small>
                  </>
                ),
              },
              {
                title: "State",
                cell: ({ standing, note }) => (
                  <>
                    <Badge tone={standing === "DECOMMISSIONED" ? "quiet" : note ? "wary" : "good"}>
                      {enumLabel(standing)}
                    </Badge>{" "}
                    {note && !note.endsWith(standing.toLowerCase()) && <small>It {note}.</small>}
                  </>
                ),
              },
              { title: "Confinement", cell: (worker) => <Confinement worker={worker} /> },
              {
                title: "Slots",
                cell: ({ usedSlots, slots, standing }) =>
                  standing === "DECOMMISSIONED" ? (
                    "None"
                  ) : (
                    <Meter value={usedSlots} of={slots} label={`${usedSlots} of ${slots}`} />
                  ),
              },
              { title: "Runs", kind: "minor", cell: ({ runs }) => runs },
              { title: "Load", kind: "minor", cell: ({ busyPercent }) => `${busyPercent}%` },
              {
                title: "Free memory",
                kind: "minor",
                cell: ({ freeMemory }) => freeMemory !== undefined && formatSize(freeMemory),
              },
              {
                title: "Free disk",
                kind: "minor",
                cell: ({ freeDisk }) => freeDisk !== undefined && formatSize(freeDisk),
              },
              { title: "Last heartbeat", kind: "minor", cell: ({ lastHeard }) => <RelativeTime value={lastHeard} /> },
              { title: "Actions", kind: "actions", cell: (worker) => <Controls worker={worker} /> },
            ]}
            empty={
              search ? (
                "No worker matches the search."
              ) : (
                <>
                  No worker is connected. Start one with <code>headway worker</code>.
                </>
              )
            }
          />
        )}
      </Loaded>
    </Section>
  );
}

function Confinement({ worker: { confinement, confinementNote } }: { worker: Worker }): JSX.Element {
  const isInForce = confinement !== "OFF" && confinement !== "UNAVAILABLE";
  return (
    <>
      <Badge tone={isInForce ? "good" : "wary"}>{enumLabel(confinement)}</Badge>{" "}
      <small>
        {confinement === "UNAVAILABLE" && "It runs only trusted projects, and what admins uploaded and started. "}
        {confinementNote}
      </small>
    </>
  );
}

function Controls({ worker: { id: name, standing, isBuiltIn } }: { worker: Worker }): JSX.Element {
  return standing === "ACTIVE" ? (
    <Action needs="ADMIN" perform={() => send("post", "/workers/{name}/drain", { name })}>
      Drain
    </Action>
  ) : (
    <>
      <Action needs="ADMIN" perform={() => send("post", "/workers/{name}/resume", { name })}>
        Resume
      </Action>
      {standing === "DECOMMISSIONED" && !isBuiltIn && (
        <Action
          needs="ADMIN"
          warning={`${name} leaves the list. If it connects again, it is told to stop.`}
          perform={() => send("delete", "/workers/{name}", { name })}
        >
          Remove
        </Action>
      )}
      {standing === "DRAINING" && (
        <Action
          needs="ADMIN"
          warning={`${name} is given up at once, with all that it runs, and is told to stop.`}
          perform={() => send("post", "/workers/{name}/decommission", { name })}
        >
          Decommission
        </Action>
      )}
    </>
  );
}
