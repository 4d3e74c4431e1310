import { Observable, useObservable } from "./Observable";

const now = new Observable(Date.now());
setInterval(() => document.hidden || now.set(Date.now()), 1000);

/** Draws the component again each second. */
export function useNow(): number {
  useObservable(now);
  return Date.now();
}
