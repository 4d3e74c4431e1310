import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../api/client";
import { Dialog } from "../forms/Dialog";
import { Form } from "../forms/Form";
import { type Right, useMissingRight } from "../state/rights";
import { showToast } from "../state/toasts";

interface Props {
  children: string;
  perform: () => Promise<unknown>;
  /** A description of an action that cannot be undone. If it is set, the viewer has to confirm. */
  warning?: ComponentChildren;
  isPrimary?: boolean;
  needs?: Right;
}

/** A button that changes something on the server, and shows the error if that fails. */
export function Action({ children: label, perform, warning, isPrimary, needs }: Props): JSX.Element {
  const missingRight = useMissingRight(needs);
  const [phase, setPhase] = useState<"idle" | "asking" | "busy">("idle");

  async function act(): Promise<void> {
    setPhase("busy");
    await perform().catch((error: unknown) => showToast(messageOf(error), "error"));
    setPhase("idle");
  }

  return (
    <>
      <button
        type="button"
        class={isPrimary ? "primary" : undefined}
        disabled={missingRight !== undefined}
        title={missingRight}
        // The button is not disabled while busy, because it would lose the focus.
        aria-busy={phase === "busy"}
        onClick={() => phase === "idle" && (warning ? setPhase("asking") : act())}
      >
        {label}
      </button>
      {phase === "asking" && (
        <Dialog title={`${label}?`} onClose={() => setPhase("idle")}>
          <Form submitLabel={label} isDangerous onSubmit={() => perform().then(() => setPhase("idle"))}>
            <p>{warning}</p>
          </Form>
        </Dialog>
      )}
    </>
  );
}
