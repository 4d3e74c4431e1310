import type { ComponentChildren, JSX } from "preact";
import type { Tone } from "../model/status";

export type Fill = Tone | "waiting" | "coming";

/** Failures are striped and waits are hollow, so that neither is shown by colour alone. */
export function fillOf(fill: Fill): string {
  return fill === "bad" ? "url(#stripes)" : `var(--fill-${fill})`;
}

export function strokeOf(fill: Fill): string {
  return fill === "waiting" || fill === "coming" ? "var(--faint)" : "none";
}

/** The patterns that all charts refer to. */
export function Stripes(): JSX.Element {
  return (
    <svg class="unseen" aria-hidden="true">
      <pattern id="stripes" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
        <rect width="6" height="6" fill="var(--fill-bad)" />
        <rect x="4" width="1.5" height="6" fill="var(--stripe)" />
      </pattern>
      <pattern id="ribs" width="5" height="5" patternUnits="userSpaceOnUse">
        <rect x="3.5" width="1.5" height="5" fill="var(--surface)" />
      </pattern>
    </svg>
  );
}

export function Legend({ items, children }: { items: [Fill, string][]; children?: ComponentChildren }): JSX.Element {
  return (
    <p class="legend">
      {items.map(([fill, word]) => (
        <span key={word}>
          <i class={`span ${fill}`} /> {word}
        </span>
      ))}
      {children}
    </p>
  );
}
