import { X } from "lucide-preact";
import type { JSX } from "preact";
import { useObservable } from "../state/Observable";
import { dismiss, toasts } from "../state/toasts";

export function Toasts(): JSX.Element {
  return (
    <div class="notices" aria-live="polite">
      {useObservable(toasts).map(({ id, text, kind }) => (
        <div
          key={id}
          class={`callout ${kind === "error" ? "bad" : "busy"}`}
          role={kind === "error" ? "alert" : "status"}
        >
          <span>{text}</span>
          <button type="button" class="plain" aria-label="Dismiss" onClick={() => dismiss(id)}>
            <X />
          </button>
        </div>
      ))}
    </div>
  );
}
