import type { JSX } from "preact";
import { send } from "../../api/client";
import { useList } from "../../api/resource";
import type { Backfill, FlowName, Status } from "../../api/types";
import { enumLabel } from "../../format/text";
import { FormLink } from "../../forms/Dialog";
import { isFinal, STATUS_STYLES, type Tone } from "../../model/status";
import { historyLink } from "../../navigation/links";
import { Action } from "../../widgets/Action";
import { Badge } from "../../widgets/Badge";
import { Loaded } from "../../widgets/Loaded";
import { Meter } from "../../widgets/Page";
import { Table } from "../../widgets/Table";
import { Time } from "../../widgets/Time";

const TONES: Record<Backfill["state"], Tone> = { RUNNING: "busy", PAUSED: "wary", CANCELLED: "quiet", DONE: "quiet" };

export function Backfills({ name }: { name: FlowName }): JSX.Element {
  const backfills = useList("/backfills", {}, "live");
  return (
    <Loaded resource={backfills}>
      {(all) => (
        <div class="card">
          <Table
            rows={all.filter(
              ({ project, flow }) => project.toLowerCase() === name.project.toLowerCase() && flow === name.flow,
            )}
            keyOf={({ id }) => id}
            columns={[
              {
                title: "Started",
                kind: "minor",
                cell: ({ createTime, user }) => (
                  <>
                    <Time value={createTime} /> by {user}
                  </>
                ),
              },
              {
                title: "State",
                cell: ({ state, reason }) => (
                  <>
                    <Badge tone={TONES[state]}>{enumLabel(state)}</Badge> {reason}
                  </>
                ),
              },
              { title: "Runs", cell: (backfill) => <Progress backfill={backfill} /> },
              { title: "Actions", kind: "actions", cell: (backfill) => <Controls backfill={backfill} /> },
            ]}
            empty={
              <>
                No backfills. One runs the flow for each tick of some past days.{" "}
                <FormLink needs="EXECUTE" form="backfill">
                  Start one
                </FormLink>
              </>
            }
          />
        </div>
      )}
    </Loaded>
  );
}

function Progress({ backfill: { project, flow, runs, total } }: { backfill: Backfill }): JSX.Element {
  const counts = Object.entries(runs) as [Status, number][];
  const ended = counts.reduce((sum, [status, count]) => sum + (isFinal(status) ? count : 0), 0);
  return (
    <span class="tools">
      <Meter value={ended} of={total} label={`${ended} of ${total}`} />
      {counts.map(([status, count]) => (
        <a key={status} href={historyLink({ project, flow, status })} title="All such runs of the flow">
          <Badge tone={STATUS_STYLES[status].tone}>
            {count} {STATUS_STYLES[status].word.toLowerCase()}
          </Badge>
        </a>
      ))}
    </span>
  );
}

function Controls({ backfill: { id, state } }: { backfill: Backfill }): JSX.Element {
  return (
    <>
      {state === "RUNNING" && (
        <Action needs="EXECUTE" perform={() => send("post", "/backfills/{id}/pause", { id })}>
          Pause
        </Action>
      )}
      {state === "PAUSED" && (
        <Action needs="EXECUTE" perform={() => send("post", "/backfills/{id}/resume", { id })}>
          Resume
        </Action>
      )}
      {(state === "RUNNING" || state === "PAUSED") && (
        <Action
          needs="EXECUTE"
          warning="Its runs are killed, and no others start."
          perform={() => send("post", "/backfills/{id}/cancel", { id })}
        >
          Cancel the backfill
        </Action>
      )}
    </>
  );
}
