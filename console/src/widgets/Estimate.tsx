import type { JSX } from "preact";
import type { Run } from "../api/types";
import { formatNear, formatRelative, MINUTE } from "../format/time";
import { useNow } from "../state/clock";

/** Says when a running run should end. */
export function Estimate({ of: { endTime, slowJob } }: { of: NonNullable<Run["estimate"]> }): JSX.Element {
  const left = Date.parse(endTime) - useNow();
  return slowJob ? (
    <span class="wary tinted">Later than usual: {slowJob} is slow</span>
  ) : (
    <time dateTime={endTime}>
      {left < MINUTE ? "Within a minute" : `About ${formatNear(endTime)}, ${formatRelative(endTime, Date.now())}`}
    </time>
  );
}
