import type { JSX } from "preact";
import { formatDuration, formatFullTime, formatRelative, formatTime } from "../format/time";
import { useNow } from "../state/clock";

export function Time({ value }: { value: string | undefined }): JSX.Element | null {
  return value ? (
    <time dateTime={value} title={formatFullTime(value)}>
      {formatTime(value)}
    </time>
  ) : null;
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

function Elapsed({ since }: { since: number }): JSX.Element {
  return <>{formatDuration(useNow() - since)}</>;
}
