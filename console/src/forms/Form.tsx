import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../api/client";
import { Alert } from "../widgets/Loaded";
import { closeForm, Dialog } from "./Dialog";
import { FormValues } from "./FormValues";

interface Props {
  submitLabel: string;
  onSubmit: (formValues: FormValues) => Promise<unknown>;
  onEdit?: (formValues: FormValues) => void;
  isDangerous?: boolean;
  children: ComponentChildren;
}

/** A form that shows the server's error and keeps what was entered. */
export function Form({ submitLabel, onSubmit, onEdit, isDangerous, children }: Props): JSX.Element {
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState<string>();

  // A dialog focuses only what it holds when it opens, and some forms load later.
  const element = useRef<HTMLFormElement>(null);
  useEffect(() => element.current?.querySelector("input")?.focus(), []);

  async function submit(event: JSX.TargetedSubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    setBusy(true);
    setError(undefined);
    try {
      await onSubmit(new FormValues(event.currentTarget));
    } catch (error) {
      setError(messageOf(error));
    }
    setBusy(false);
  }

  return (
    <form ref={element} onSubmit={submit} onInput={(event) => onEdit?.(new FormValues(event.currentTarget))}>
      {children}
      {error && <Alert>{error}</Alert>}
      <footer>
        <button type="submit" class={isDangerous ? "danger" : "primary"} disabled={isBusy} aria-busy={isBusy}>
          {submitLabel}
        </button>
      </footer>
    </form>
  );
}

/** A form in a dialog that the URL opens. It closes once the server has accepted it. */
export function FormDialog({ title, onSubmit, ...form }: Props & { title: string }): JSX.Element {
  return (
    <Dialog title={title}>
      <Form {...form} onSubmit={(formValues) => onSubmit(formValues).then(closeForm)} />
    </Dialog>
  );
}
