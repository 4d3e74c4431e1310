import type { JSX } from "preact";
import type { Tick } from "../../api/types";
import type { Tone } from "../../model/status";
import { runLink } from "../../navigation/links";
import { Badge } from "../../widgets/Badge";
import { Table } from "../../widgets/Table";
import { Time } from "../../widgets/Time";

const TICKS_SHOWN = 10;

interface StatusStyle {
  word: string;
  symbol: string;
  tone: Tone;
}

export const TICK_STYLES: Record<Tick["state"] | "LATE", StatusStyle> = {
  STARTED: { word: "Started", symbol: "●", tone: "busy" },
  WAITING: { word: "Waiting", symbol: "◷", tone: "wary" },
  SKIPPED: { word: "Skipped", symbol: "✕", tone: "bad" },
  LATE: { word: "Late", symbol: "!", tone: "bad" },
};

export function styleOf({ state, isOverdue }: Tick): StatusStyle {
  return TICK_STYLES[isOverdue ? "LATE" : state];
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
          cell: (tick) => <Badge tone={styleOf(tick).tone}>{styleOf(tick).word}</Badge>,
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
