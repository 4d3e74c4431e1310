import type { JSX } from "preact";
import type { Run } from "../api/types";
import { formatLogicalTime } from "../format/logicalTime";
import { formatDuration, formatFullTime, formatRelative, formatTime } from "../format/time";
import { useNow } from "../state/clock";

export function Time({ value }: { value: string | undefined }): JSX.Element | null {
  return value ? (
    <time dateTime={value} title={formatFullTime(value)}>
      {formatTime(value)}
    </time>
  ) : null;
}

export function LogicalTime({ value, zone }: { value: string; zone: string | undefined }): JSX.Element {
  return (
    <time dateTime={value} title={`In ${zone}. In your zone: ${formatFullTime(value)}`}>
      {formatLogicalTime(value, zone)}
    </time>
  );
}

export function RelativeTime({ value }: { value: string }): JSX.Element {
  return (
    <time dateTime={value} title={formatFullTime(value)}>
      {formatRelative(value, useNow())}
    </time>
  );
}

/** Shows a duration, which keeps counting while there is no end time. */
export function Duration({ of }: { of: { startTime?: string; endTime?: string } }): JSX.Element | null {
  if (!of.startTime) {
    return null;
  }
  const start = Date.parse(of.startTime);
  return (
    <span class="figure">
      {of.endTime ? formatDuration(Date.parse(of.endTime) - start) : <Elapsed since={start} />}
    </span>
  );
}

/** Shows the time in which a run's jobs have been running, which leaves out pauses and the time before a retry. */
export function WorkingTime({ of: { workMillis, workingSince } }: { of: Run }): JSX.Element | null {
  return workMillis === undefined ? null : (
    <span class="figure">
      {workingSince ? <Elapsed since={Date.parse(workingSince) - workMillis} /> : formatDuration(workMillis)}
    </span>
  );
}

function Elapsed({ since }: { since: number }): JSX.Element {
  return <>{formatDuration(useNow() - since)}</>;
}

export function Millis({ value }: { value: number | undefined }): JSX.Element | null {
  return value === undefined ? null : <span class="figure">{formatDuration(value)}</span>;
}
