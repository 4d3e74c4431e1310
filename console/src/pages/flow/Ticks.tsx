import type { JSX } from "preact";
import type { Tick } from "../../api/types";
import type { Tone } from "../../model/status";
import { runLink } from "../../navigation/links";
import { Badge } from "../../widgets/Badge";
import { Table } from "../../widgets/Table";
import { Time } from "../../widgets/Time";

const TICKS_SHOWN = 10;

interface Look {
  word: string;
  sign: string;
  tone: Tone;
}

export const TICK_LOOKS: Record<Tick["state"] | "LATE", Look> = {
  STARTED: { word: "Started", sign: "●", tone: "busy" },
  WAITING: { word: "Waiting", sign: "◷", tone: "wary" },
  SKIPPED: { word: "Skipped", sign: "✕", tone: "bad" },
  LATE: { word: "Late", sign: "!", tone: "bad" },
};

export function lookOf({ state, isOverdue }: Tick): Look {
  return TICK_LOOKS[isOverdue ? "LATE" : state];
}

export function Ticks({ ticks }: { ticks: Tick[] }): JSX.Element {
  return (
    <Table
      rows={ticks.slice(0, TICKS_SHOWN)}
      keyOf={(tick) => tick.time}
      columns={[
        { title: "Last ticks", cell: (tick) => <Time value={tick.time} /> },
        {
          title: "Outcome",
          cell: (tick) => <Badge tone={lookOf(tick).tone}>{lookOf(tick).word}</Badge>,
        },
        {
          title: "Detail",
          cell: ({ run, reason, isLate }) => (
            <>
              {run !== undefined && <a href={runLink(run)}>Run {run}</a>} {reason}{" "}
              {isLate && <small>missed at its time</small>}
            </>
          ),
        },
      ]}
      empty="It has not been due yet."
    />
  );
}
