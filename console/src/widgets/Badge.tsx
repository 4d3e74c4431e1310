import type { ComponentChildren, JSX } from "preact";
import type { Run, Status } from "../api/types";
import { formatTime } from "../format/time";
import { LOOKS, type Tone } from "../model/status";
import { runLink } from "../navigation/links";

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): JSX.Element {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function StatusBadge({ status }: { status: Status }): JSX.Element {
  const { tone, sign, word } = LOOKS[status];
  return (
    <Badge tone={tone}>
      <span aria-hidden="true">{sign}</span> {word}
    </Badge>
  );
}

/** A status as a small square that leads somewhere. */
export function StatusSquare({ status, href, about }: { status: Status; href: string; about: string }): JSX.Element {
  const { tone, sign, word } = LOOKS[status];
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
      href={runLink(run.id)}
      about={`run ${run.id}, for ${formatTime(run.logicalTime)}`}
    />
  );
}
