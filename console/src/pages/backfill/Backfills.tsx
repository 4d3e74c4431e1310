import type { JSX } from "preact";
import { send } from "../../api/client";
import { useList } from "../../api/resource";
import type { Backfill, FlowName, Status } from "../../api/types";
import { enumLabel, formatPairs } from "../../format/text";
import { FormLink } from "../../forms/Dialog";
import { isFinal, STATUS_STYLES, type Tone } from "../../model/status";
import { historyLink } from "../../navigation/links";
import { Action } from "../../widgets/Action";
import { Badge } from "../../widgets/Badge";
import { Loaded } from "../../widgets/Loaded";
import { Meter } from "../../widgets/Page";
import { Table } from "../../widgets/Table";
import { LogicalTime, Time } from "../../widgets/Time";
import { TICK_CHOICES } from "./BackfillForm";

const TONES: Record<Backfill["state"], Tone> = { RUNNING: "busy", PAUSED: "wary", CANCELLED: "quiet", DONE: "quiet" };

export function Backfills({ name, lock }: { name: FlowName; lock: string | undefined }): JSX.Element {
  const backfills = useList("/backfills", { project: name.project }, "live");
  return (
    <Loaded resource={backfills}>
      {(all) => (
        <div class="card">
          <Table
            rows={all.filter(({ flow }) => flow === name.flow)}
            keyOf={({ id }) => id}
            columns={[
              {
                title: "Backfill",
                cell: ({ id, project, flow, createTime, user }) => (
                  <>
                    <a class="figure" href={historyLink({ project, flow, backfill: id })}>
                      <strong>#{id}</strong>
                    </a>
                    <div class="remark">
                      <small>
                        <Time value={createTime} /> by {user}
                      </small>
                    </div>
                  </>
                ),
              },
              {
                title: "For",
                cell: ({ firstTime, lastTime, zone }) =>
                  firstTime &&
                  lastTime && (
                    <>
                      <LogicalTime value={firstTime} zone={zone} /> to <LogicalTime value={lastTime} zone={zone} />
                    </>
                  ),
              },
              {
                title: "Settings",
                cell: ({ parallel, choice, isNewestFirst, parameters }) => (
                  <>
                    {[
                      `${parallel} at once`,
                      choice && TICK_CHOICES[choice].toLowerCase(),
                      isNewestFirst && "newest first",
                    ]
                      .filter(Boolean)
                      .join(", ")}
                    <code class="value">{formatPairs(parameters)}</code>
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
                <FormLink needs="EXECUTE" form="backfill" unavailable={lock}>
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

function Progress({ backfill: { id, project, flow, runs, total } }: { backfill: Backfill }): JSX.Element {
  const counts = Object.entries(runs) as [Status, number][];
  const ended = counts.reduce((sum, [status, count]) => sum + (isFinal(status) ? count : 0), 0);
  return (
    <span class="tools">
      <Meter value={ended} of={total} label={`${ended} of ${total}`} />
      {counts.map(([status, count]) => (
        <a key={status} href={historyLink({ project, flow, backfill: id, status })}>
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
