import type { JSX } from "preact";
import type { Run } from "../api/types";
import { formatLogicalClock, formatLogicalDay, formatLogicalTime } from "../format/logicalTime";
import { formatDuration, VIEWER_ZONE } from "../format/time";
import { styleOf } from "../model/status";
import { runLink } from "../navigation/links";
import { durationAxis } from "./axes";
import { Chart } from "./Chart";
import { fillOf } from "./fills";

const LABEL_PIXELS = 72;

interface Props {
  /** In the order of their labels. */
  runs: Run[];
  labels: "logicalTime" | "submitTime";
  height: number;
  marginLeft: number;
  usualMillis?: number;
}

/** A bar for the working time of each run. */
export function RunDurationChart({ runs, labels, height, marginLeft, usualMillis }: Props): JSX.Element {
  const zoneOf = (run: Run): string | undefined => (labels === "logicalTime" ? run.zone : VIEWER_ZONE);
  const days = runs.map((run) => formatLogicalDay(run[labels], zoneOf(run)));
  const isDaily = new Set(days).size > runs.length / 2;
  const bars = runs.map((run, position) => {
    const { tone, word } = styleOf(run.status, run.reason);
    const millis = (run.workMillis ?? 0) + (run.workingSince ? Date.now() - Date.parse(run.workingSince) : 0);
    return {
      id: run.id,
      millis,
      fill: fillOf(tone),
      tick: isDaily ? days[position] : `${days[position]}\n${formatLogicalClock(run[labels], zoneOf(run))}`,
      title: `${word}: run ${run.id}, for ${formatLogicalTime(run.logicalTime, run.zone)}, ${formatDuration(millis)}`,
      href: runLink(run.id),
    };
  });
  const usual = usualMillis === undefined ? [] : [usualMillis];
  const longest = Math.max(...bars.map(({ millis }) => millis));
  return (
    <Chart
      label="The working time of each run"
      height={height}
      data={[bars, marginLeft, usualMillis]}
      options={(plot, width) => {
        const band = (width - marginLeft) / bars.length;
        const every = Math.ceil(LABEL_PIXELS / band);
        const inset = Math.max(1.5, (band - 48) / 2);
        return {
          marginLeft,
          marginRight: 0,
          marginTop: 10,
          marginBottom: isDaily ? 24 : 36,
          x: {
            type: "band",
            domain: bars.map(({ id }) => id),
            padding: 0,
            round: false,
            // The last label would stick out of the chart if its bar is narrow.
            ticks: bars
              .filter((_, position) => (bars.length - 1 - position) % every === Math.floor(every / 2))
              .map(({ id }) => id),
            tickFormat: (id: number) => bars.find((bar) => bar.id === id)?.tick,
            tickSize: 4,
            label: null,
          },
          y: durationAxis(longest, Math.floor(height / 45)),
          marks: [
            plot.barY(bars, {
              x: "id",
              y: (bar: (typeof bars)[number]) => Math.max(bar.millis, (4 * longest) / height),
              insetLeft: inset,
              insetRight: inset,
              rx: 2,
              fill: { value: "fill", scale: null },
              href: "href",
              title: "title",
            }),
            plot.ruleY(usual, { strokeDasharray: "4 3", pointerEvents: "none" }),
            plot.text(usual, {
              y: (millis: number) => millis,
              text: () => "usually",
              frameAnchor: "left",
              dx: 2,
              dy: -7,
              fill: "var(--text)",
              stroke: "var(--surface)",
              pointerEvents: "none",
            }),
          ],
        };
      }}
    />
  );
}
