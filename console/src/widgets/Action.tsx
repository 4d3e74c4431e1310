import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../api/client";
import { Dialog } from "../forms/Dialog";
import { Form } from "../forms/Form";
import { notify } from "../state/notices";
import { type Right, useLack } from "../state/rights";

interface Props {
  children: string;
  perform: () => Promise<unknown>;
  /** What it will do, for an action that cannot be undone. The viewer has to confirm it. */
  warning?: ComponentChildren;
  isPrimary?: boolean;
  needs?: Right;
}

/** A button that changes something on the server, and shows a refusal. */
export function Action({ children: label, perform, warning, isPrimary, needs }: Props): JSX.Element {
  const lack = useLack(needs);
  const [phase, setPhase] = useState<"idle" | "asking" | "busy">("idle");

  async function act(): Promise<void> {
    setPhase("busy");
    await perform().catch((fault: unknown) => notify(messageOf(fault), "refusal"));
    setPhase("idle");
  }

  return (
    <>
      <button
        type="button"
        class={isPrimary ? "primary" : undefined}
        disabled={lack !== undefined}
        title={lack}
        // Disabling it meanwhile would take the focus away.
        aria-busy={phase === "busy"}
        onClick={() => phase === "idle" && (warning ? setPhase("asking") : act())}
      >
        {label}
      </button>
      {phase === "asking" && (
        <Dialog title={`${label}?`} onClose={() => setPhase("idle")}>
          <Form verb={label} isDangerous onSubmit={() => perform().then(() => setPhase("idle"))}>
            <p>{warning}</p>
          </Form>
        </Dialog>
      )}
    </>
  );
}
