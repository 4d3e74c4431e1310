import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../api/client";
import type { Right } from "../api/types";
import { Dialog } from "../forms/Dialog";
import { Form } from "../forms/Form";
import { useMissingRight } from "../state/rights";
import { showToast } from "../state/toasts";
import { isRepeatedClick } from "./clicks";

interface Props {
  children: string;
  perform: () => Promise<unknown>;
  /** A description of an action that cannot be undone. If it is set, the viewer has to confirm. */
  warning?: ComponentChildren;
  isPrimary?: boolean;
  needs?: Right;
  /** Why the server would refuse it at present. */
  unavailable?: string;
  /** For a warning about something that destroys nothing. */
  isHarmless?: boolean;
}

/** A button that changes something on the server, and shows the error if that fails. */
export function Action({
  children: label,
  perform,
  warning,
  isPrimary,
  needs,
  unavailable,
  isHarmless,
}: Props): JSX.Element {
  const refusal = useMissingRight(needs) ?? unavailable;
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
        disabled={refusal !== undefined}
        title={refusal}
        // The button is not disabled while busy, because it would lose the focus.
        aria-busy={phase === "busy"}
        onClick={(event) => phase === "idle" && !isRepeatedClick(event) && (warning ? setPhase("asking") : act())}
      >
        {label}
      </button>
      {phase === "asking" && (
        <Dialog title={`${label}?`} onClose={() => setPhase("idle")}>
          <Form submitLabel={label} isDangerous={!isHarmless} onSubmit={() => perform().then(() => setPhase("idle"))}>
            <p>{warning}</p>
          </Form>
        </Dialog>
      )}
    </>
  );
}
