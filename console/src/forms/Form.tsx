import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../api/client";
import { Alert } from "../widgets/Loaded";
import { closeForm, Dialog } from "./Dialog";
import { Entries } from "./Entries";

interface Props {
  verb: string;
  onSubmit: (entries: Entries) => Promise<unknown>;
  onEdit?: (entries: Entries) => void;
  isDangerous?: boolean;
  children: ComponentChildren;
}

/** A refusal is shown beside what was entered, which stays. */
export function Form({ verb, onSubmit, onEdit, isDangerous, children }: Props): JSX.Element {
  const [isBusy, setBusy] = useState(false);
  const [fault, setFault] = useState<string>();

  // A dialog can move the focus only to what it has when it opens, and some forms come later.
  const element = useRef<HTMLFormElement>(null);
  useEffect(() => element.current?.querySelector("input")?.focus(), []);

  async function submit(event: JSX.TargetedSubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    setBusy(true);
    setFault(undefined);
    try {
      await onSubmit(new Entries(event.currentTarget));
    } catch (refusal) {
      setFault(messageOf(refusal));
    }
    setBusy(false);
  }

  return (
    <form ref={element} onSubmit={submit} onInput={(event) => onEdit?.(new Entries(event.currentTarget))}>
      {children}
      {fault && <Alert>{fault}</Alert>}
      <footer>
        <button type="submit" class={isDangerous ? "danger" : "primary"} disabled={isBusy} aria-busy={isBusy}>
          {verb}
        </button>
      </footer>
    </form>
  );
}

/** One that the address names, and that closes once it has been accepted. */
export function FormDialog({ title, onSubmit, ...form }: Props & { title: string }): JSX.Element {
  return (
    <Dialog title={title}>
      <Form {...form} onSubmit={(entries) => onSubmit(entries).then(closeForm)} />
    </Dialog>
  );
}
