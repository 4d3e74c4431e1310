import { Cell, useCell } from "./Cell";

const now = new Cell(Date.now());
setInterval(() => document.hidden || now.set(Date.now()), 1000);

/** Draws the component again each second. */
export function useNow(): number {
  useCell(now);
  return Date.now();
}
