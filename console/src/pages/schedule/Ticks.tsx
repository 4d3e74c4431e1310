import type { JSX } from "preact";
import type { Tick } from "../../api/types";
import { styleOfTick, TICK_STYLES } from "../../model/ticks";
import { runLink } from "../../navigation/links";
import { StyledBadge } from "../../widgets/Badge";
import { Table } from "../../widgets/Table";
import { LogicalTime } from "../../widgets/Time";

const TICKS_SHOWN = 10;

export function Ticks({ ticks, zone }: { ticks: Tick[]; zone: string | undefined }): JSX.Element {
  return (
    <Table
      rows={ticks.slice(0, TICKS_SHOWN)}
      keyOf={(tick) => tick.time}
      columns={[
        { title: "Last ticks", cell: (tick) => <LogicalTime value={tick.time} zone={zone} /> },
        {
          title: "Outcome",
          cell: (tick) => <StyledBadge of={styleOfTick(tick)} />,
        },
        {
          title: "Detail",
          cell: ({ run, runStatus, reason, isLate, isOverdue }) => (
            <>
              {run !== undefined && <a href={runLink(run)}>Run {run}</a>} {reason}{" "}
              {runStatus && isOverdue && <StyledBadge of={TICK_STYLES.LATE} />}{" "}
              {isLate && <small>missed at its time</small>}
            </>
          ),
        },
      ]}
      empty="It has not been due yet."
    />
  );
}
