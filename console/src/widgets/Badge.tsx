import type { ComponentChildren, JSX } from "preact";
import type { Run, Status } from "../api/types";
import { formatTime } from "../format/time";
import { styleOf, type Tone } from "../model/status";
import { runLink } from "../navigation/links";

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): JSX.Element {
  return <span class={`badge ${tone}`}>{children}</span>;
}

interface StatusProps {
  status: Status;
  /** The reason of a run or an embedded flow. */
  reason?: string;
}

export function StatusBadge({ status, reason }: StatusProps): JSX.Element {
  const { tone, symbol, word } = styleOf(status, reason);
  return (
    <Badge tone={tone}>
      <span aria-hidden="true">{symbol}</span> {word}
    </Badge>
  );
}

/** A status as a small square link. */
export function StatusSquare({
  status,
  reason,
  href,
  about,
}: StatusProps & { href: string; about: string }): JSX.Element {
  const { tone, symbol, word } = styleOf(status, reason);
  const label = `${word}: ${about}`;
  return (
    <a class={`square ${tone}`} href={href} title={label} aria-label={label}>
      {symbol}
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
