import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { ApiError, messageOf } from "../api/client";
import type { Right } from "../api/types";
import { withLabels } from "../format/errors";
import { useMissingRight } from "../state/rights";
import { isRepeatedClick } from "../widgets/clicks";
import { Alert } from "../widgets/Loaded";
import { closeForm, Dialog } from "./Dialog";
import { FormValues } from "./FormValues";

interface Props {
  submitLabel: string;
  onSubmit: (formValues: FormValues) => Promise<unknown>;
  onEdit?: (formValues: FormValues) => void;
  isDangerous?: boolean;
  /** A link can open a form for a viewer who lacks the right to submit it. */
  needs?: Right;
  /** What an error is about. The error goes when it changes. */
  subject?: unknown;
  /** What goes with the error, after it. */
  report?: ComponentChildren;
  /** Other buttons, for the footer. */
  actions?: ComponentChildren;
  children: ComponentChildren;
}

/** A form that shows the server's error and keeps what was entered. */
export function Form({
  submitLabel,
  onSubmit,
  onEdit,
  isDangerous,
  needs,
  subject,
  report,
  actions,
  children,
}: Props): JSX.Element {
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState<string>();
  const refusal = useMissingRight(needs);
  useEffect(() => setError(undefined), [subject]);

  // A dialog focuses only what it holds when it opens, and some forms load later.
  const element = useRef<HTMLFormElement>(null);
  useEffect(() => element.current?.querySelector("input")?.focus(), []);

  useEffect(
    () => element.current?.querySelector(":scope > [role=alert]")?.scrollIntoView({ block: "nearest" }),
    [error],
  );

  async function submit(event: JSX.TargetedSubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    setBusy(true);
    setError(undefined);
    const form = event.currentTarget;
    try {
      await onSubmit(new FormValues(form));
    } catch (error) {
      setError(
        error instanceof ApiError ? withLabels(messageOf(error), (member) => labelIn(form, member)) : messageOf(error),
      );
    }
    setBusy(false);
  }

  return (
    <form
      ref={element}
      onSubmit={submit}
      onInvalidCapture={openSection}
      onInput={(event) => onEdit?.(new FormValues(event.currentTarget))}
    >
      {children}
      {(refusal ?? error) && <Alert>{refusal ?? error}</Alert>}
      {report}
      <footer>
        {actions}
        <button
          type="submit"
          class={isDangerous ? "danger" : "primary"}
          disabled={isBusy || refusal !== undefined}
          aria-busy={isBusy}
          onClick={(event) => isRepeatedClick(event) && event.preventDefault()}
        >
          {submitLabel}
        </button>
      </footer>
    </form>
  );
}

/** A field is found by its name, or by the members that it stands for. */
function labelIn(form: HTMLFormElement, member: string): string | undefined {
  const field = form.querySelector<HTMLInputElement>(
    `[name="${CSS.escape(member)}"], [data-members~="${CSS.escape(member)}"]`,
  );
  return field?.labels?.[0]?.textContent?.trim() ?? field?.ariaLabel ?? undefined;
}

/** A browser cannot point at an invalid field in a closed section, and would do nothing. */
function openSection({ target }: Event): void {
  if (target instanceof Element) {
    target.closest("details")?.setAttribute("open", "");
  }
}

/** A form in a dialog that the URL opens. It closes once the server has accepted it. */
export function FormDialog({ title, onSubmit, ...form }: Props & { title: string }): JSX.Element {
  return (
    <Dialog title={title}>
      <Form {...form} onSubmit={(formValues) => onSubmit(formValues).then(closeForm)} />
    </Dialog>
  );
}
