import { X } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Right } from "../api/types";
import { currentUrlWith, replaceQuery, useParameter } from "../navigation/location";
import { useMissingRight } from "../state/rights";

interface Props {
  title: string;
  /** By default, closing removes the form's parameters from the URL. */
  onClose?: () => void;
  isWide?: boolean;
  children: ComponentChildren;
}

export function Dialog({ title, onClose = closeForm, isWide, children }: Props): JSX.Element {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    element.current?.showModal();
    return () => opener instanceof HTMLElement && setTimeout(() => opener.focus());
  }, []);
  return (
    <dialog ref={element} class={isWide ? "wide" : undefined} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
      <button type="button" class="close" aria-label="Close" onClick={onClose}>
        <X />
      </button>
    </dialog>
  );
}

export function closeForm(): void {
  replaceQuery({ form: undefined, item: undefined });
}

/** Returns whether the URL has this form open, and for which item. */
export function useOpenForm(form: string): { item?: string } | undefined {
  const item = useParameter("item");
  return useParameter("form") === form ? { item } : undefined;
}

interface LinkProps {
  form: string;
  item?: string;
  isPrimary?: boolean;
  needs?: Right;
  /** Why the server would refuse it at present. */
  unavailable?: string;
  children: string;
}

export function FormLink({ form, item, isPrimary, needs, unavailable, children }: LinkProps): JSX.Element {
  const refusal = useMissingRight(needs) ?? unavailable;
  return refusal ? (
    <button type="button" disabled title={refusal}>
      {children}
    </button>
  ) : (
    <a class={isPrimary ? "button primary" : "button"} href={currentUrlWith({ form, item })}>
      {children}
    </a>
  );
}
