import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { amend, here, useParameter } from "../navigation/location";
import { type Right, useLack } from "../state/rights";

interface Props {
  title: string;
  /** By default it leaves the form that the address names. */
  onClose?: () => void;
  children: ComponentChildren;
}

export function Dialog({ title, onClose = closeForm, children }: Props): JSX.Element {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    element.current?.showModal();
    return () => opener instanceof HTMLElement && setTimeout(() => opener.focus());
  }, []);
  return (
    <dialog ref={element} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
      <button type="button" class="close" aria-label="Close" onClick={onClose}>
        ✕
      </button>
    </dialog>
  );
}

export function closeForm(): void {
  amend({ form: undefined, item: undefined });
}

/** Whether the address has this form open, and for which item. */
export function useOpenForm(form: string): { item?: string } | undefined {
  const item = useParameter("item");
  return useParameter("form") === form ? { item } : undefined;
}

interface LinkProps {
  form: string;
  item?: string;
  isPrimary?: boolean;
  needs?: Right;
  children: string;
}

export function FormLink({ form, item, isPrimary, needs, children }: LinkProps): JSX.Element {
  const lack = useLack(needs);
  return lack ? (
    <button type="button" disabled title={lack}>
      {children}
    </button>
  ) : (
    <a class={isPrimary ? "button primary" : "button"} href={here({ form, item })}>
      {children}
    </a>
  );
}
