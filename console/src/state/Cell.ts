import { useLayoutEffect, useReducer } from "preact/hooks";

/** A value that lives outside the components. */
export class Cell<T> {
  private readonly listeners = new Set<() => void>();

  constructor(public value: T) {}

  set(value: T): void {
    if (value !== this.value) {
      this.value = value;
      for (const listener of this.listeners) {
        listener();
      }
    }
  }

  /** Returns what ends the listening. */
  listen(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }
}

export function useCell<T>(cell: Cell<T>): T {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  useLayoutEffect(() => cell.listen(redraw), [cell]);
  return cell.value;
}
