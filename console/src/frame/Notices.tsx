import type { JSX } from "preact";
import { useCell } from "../state/Cell";
import { dismiss, notices } from "../state/notices";

export function Notices(): JSX.Element {
  return (
    <div class="notices" aria-live="polite">
      {useCell(notices).map(({ id, text, kind }) => (
        <div
          key={id}
          class={`callout ${kind === "refusal" ? "bad" : "busy"}`}
          role={kind === "refusal" ? "alert" : "status"}
        >
          <span>{text}</span>
          <button type="button" class="plain" aria-label="Dismiss" onClick={() => dismiss(id)}>
            ✕
          </button>
        </div>
      ))}
    </div>
  );
}
