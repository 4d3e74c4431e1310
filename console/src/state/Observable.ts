import { useLayoutEffect, useReducer } from "preact/hooks";

/** A value that is kept outside the components, and that notifies listeners when it changes. */
export class Observable<T> {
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

  /** Returns a function that removes the listener. */
  listen(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }
}

export function useObservable<T>(cell: Observable<T>): T {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  useLayoutEffect(() => cell.listen(redraw), [cell]);
  return cell.value;
}
