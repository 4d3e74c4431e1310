import { TrendingDown, TrendingUp } from "lucide-preact";
import type { JSX } from "preact";
import type { DurationChange } from "../api/types";
import { formatDuration } from "../format/time";

/** A real change in a duration. The server decides what is real and what is noise. */
export function ChangeBadge({ change }: { change: DurationChange }): JSX.Element {
  const { beforeMillis, afterMillis } = change;
  const isSlower = afterMillis > beforeMillis;
  const ratio = Math.max(beforeMillis, afterMillis) / Math.max(1, Math.min(beforeMillis, afterMillis));
  return (
    <span class={`badge ${isSlower ? "wary" : "good"}`} title={describeChange(change)}>
      {isSlower ? <TrendingUp /> : <TrendingDown />} {ratio.toFixed(ratio < 10 ? 1 : 0)}×{" "}
      {isSlower ? "slower" : "faster"}
    </span>
  );
}

export function describeChange({ beforeMillis, afterMillis, runs }: DurationChange): string {
  const which = runs === 1 ? "the last run" : `the last ${runs} runs`;
  return `From ${formatDuration(beforeMillis)} to ${formatDuration(afterMillis)}, in ${which}`;
}
