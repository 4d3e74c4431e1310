import type { ComponentChildren, JSX } from "preact";
import type { Run, Status } from "../api/types";
import { formatTime } from "../format/time";
import { lookOf, type Tone } from "../model/status";
import { runLink } from "../navigation/links";

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): JSX.Element {
  return <span class={`badge ${tone}`}>{children}</span>;
}

interface Standing {
  status: Status;
  /** That of a run or a flow. */
  reason?: string;
}

export function StatusBadge({ status, reason }: Standing): JSX.Element {
  const { tone, sign, word } = lookOf(status, reason);
  return (
    <Badge tone={tone}>
      <span aria-hidden="true">{sign}</span> {word}
    </Badge>
  );
}

/** A status as a small square that leads somewhere. */
export function StatusSquare({ status, reason, href, about }: Standing & { href: string; about: string }): JSX.Element {
  const { tone, sign, word } = lookOf(status, reason);
  const label = `${word}: ${about}`;
  return (
    <a class={`square ${tone}`} href={href} title={label} aria-label={label}>
      {sign}
    </a>
  );
}

export function RunSquare({ run }: { run: Run }): JSX.Element {
  return (
    <StatusSquare
      status={run.status}
      reason={run.reason}
      href={runLink(run.id)}
      about={`run ${run.id}, for ${formatTime(run.logicalTime)}`}
    />
  );
}
