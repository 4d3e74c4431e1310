import type { JSX } from "preact";
import type { RecentRun } from "../api/types";
import { formatLogicalTime } from "../format/logicalTime";
import { formatDuration } from "../format/time";
import { styleOf } from "../model/status";
import { runLink } from "../navigation/links";
import { arrowKeys } from "./arrowKeys";

const SLOTS = 20;

/** A flow's latest runs as bars, oldest first. A bar's height is the run's working time. */
export function RunStrip({ runs }: { runs: RecentRun[] }): JSX.Element {
  const longest = Math.max(1, ...runs.map((run) => run.workMillis ?? 0));
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only moves the focus among its links.
    <div class="strip" style={{ "--slots": SLOTS }} onKeyDown={arrowKeys("a")}>
      {runs.toReversed().map(({ id, status, reason, logicalTime, zone, workMillis }) => {
        const { tone, word } = styleOf(status, reason);
        const took = workMillis === undefined ? "" : `, ${formatDuration(workMillis)}`;
        const label = `${word}: run ${id}, for ${formatLogicalTime(logicalTime, zone)}${took}`;
        // A failure is often quick, and must not be the hardest bar to see.
        const share = Math.max(tone === "good" ? 0.2 : 0.6, (workMillis ?? longest) / longest);
        return (
          <a key={id} href={runLink(id)} title={label} aria-label={label} tabIndex={id === runs[0]?.id ? 0 : -1}>
            <span class={`span ${tone}`} style={{ height: `${100 * share}%` }} />
          </a>
        );
      })}
    </div>
  );
}
