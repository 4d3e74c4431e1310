import type { PlotOptions } from "@observablehq/plot";
import { DAY_MILLIS, formatClock, formatDay, formatRoundDuration, HOUR, MINUTE } from "../format/time";

export type Axis = NonNullable<PlotOptions["x"]>;

const ROUND_DURATIONS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[1000, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
];

/** Returns round durations from 0 on, of which the last is at least the given one. */
export function durationTicks(longest: number, steps: number): number[] {
  const least = Math.max(1, longest) / Math.max(1, steps);
  const step = ROUND_DURATIONS.find((round) => round >= least) ?? Math.ceil(least / DAY_MILLIS) * DAY_MILLIS;
  return Array.from({ length: Math.ceil(Math.max(1, longest) / step) + 1 }, (_, position) => position * step);
}

export function durationAxis(longest: number, steps: number): Axis {
  const ticks = durationTicks(longest, steps);
  return { domain: [0, ticks.at(-1)], ticks, tickFormat: formatRoundDuration, tickSize: 0, grid: true, label: null };
}

/** An axis in the viewer's zone. A midnight is labelled with its date. */
export function timeAxis(from: number, until: number, width: number): Axis {
  return {
    type: "time",
    domain: [from, until],
    ticks: Math.max(2, Math.floor(width / 90)),
    tickFormat: (time: Date) => (time.getHours() + time.getMinutes() === 0 ? formatDay(+time) : formatClock(+time)),
    tickSize: 4,
    label: null,
  };
}

/** An axis for a number of things, which has no ticks between whole numbers. */
export function countAxis(largest: number): Axis {
  const top = Math.max(1, Math.ceil(largest));
  return {
    domain: [0, top],
    nice: Math.min(top, 4),
    ticks: Math.min(top, 4),
    tickFormat: "~s",
    tickSize: 0,
    grid: true,
    label: null,
  };
}
