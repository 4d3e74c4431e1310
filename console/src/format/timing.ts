import cronstrue from "cronstrue";
import type { ScheduleSetting } from "../api/types";
import { pluralize } from "./text";

const UNITS: Record<string, string> = {
  y: "year",
  M: "month",
  w: "week",
  d: "day",
  h: "hour",
  m: "minute",
  s: "second",
};

export function describeTiming({ cron, period, zone }: ScheduleSetting): string {
  return `${cron ? describeCron(cron) : period ? describePeriod(period) : "Once"}${zone ? ` (${zone})` : ""}`;
}

function describeCron(cron: string): string {
  const isQuartz = cron.trim().split(/\s+/).length > 5;
  try {
    return cronstrue.toString(cron, { use24HourTimeFormat: true, dayOfWeekStartIndexZero: !isQuartz });
  } catch {
    // The server decides what is valid, and accepts a few forms that this library does not.
    return cron;
  }
}

function describePeriod(period: string): string {
  const count = Number.parseInt(period, 10);
  const unit = UNITS[period.slice(-1)] ?? period;
  return `Every ${count === 1 ? unit : pluralize(count, unit)}`;
}
