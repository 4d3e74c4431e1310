import type { JSX } from "preact";

/**
 * Returns a key handler for a group of links or buttons that is one tab stop. The arrow keys move the focus within it.
 *
 * @param columns how many items there are in a row
 */
export function arrowKeys(selector: string, columns = 0): (event: JSX.TargetedKeyboardEvent<Element>) => void {
  return (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
    const items = [...event.currentTarget.querySelectorAll<HTMLElement>(selector)];
    const position = items.findIndex((item) => item.contains(document.activeElement));
    const next = step && position >= 0 && !event.altKey ? items[position + step] : undefined;
    if (next) {
      event.preventDefault();
      (next.querySelector("a") ?? next).focus();
    }
  };
}
