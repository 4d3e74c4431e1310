import type { ComponentChildren, JSX } from "preact";
import type { Status } from "../api/types";
import { STATUS_STYLES, type StatusStyle, styleOf, type Tone } from "../model/status";

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): JSX.Element {
  return <span class={`badge ${tone}`}>{children}</span>;
}

interface StatusProps {
  status: Status;
  /** The reason of a run or an embedded flow. */
  reason?: string;
}

export function StyledBadge({ of: { tone, Icon, word } }: { of: StatusStyle }): JSX.Element {
  return (
    <Badge tone={tone}>
      <Icon /> {word}
    </Badge>
  );
}

export function StatusBadge({ status, reason }: StatusProps): JSX.Element {
  return <StyledBadge of={styleOf(status, reason)} />;
}

/** A status as a small link. The two most common have no icon, so that the others stand out. */
export function StatusSquare({
  status,
  reason,
  href,
  about,
  isTabStop,
}: StatusProps & { href: string; about: string; isTabStop?: boolean }): JSX.Element {
  const { tone, Icon, word } = styleOf(status, reason);
  const label = `${word}: ${about}`;
  return (
    <a class={`square ${tone}`} href={href} title={label} aria-label={label} tabIndex={isTabStop ? 0 : -1}>
      {tone !== "good" && status !== "READY" && <Icon />}
    </a>
  );
}

export function StatusIcon({ status }: { status: Status }): JSX.Element {
  const { Icon } = STATUS_STYLES[status];
  return <Icon />;
}
