import { ChevronsRight, CircleDot, Hourglass, TriangleAlert } from "lucide-preact";
import type { Tick } from "../api/types";
import { STATUS_STYLES, type StatusStyle } from "./status";

export const TICK_STYLES: Record<Tick["state"] | "LATE", StatusStyle> = {
  STARTED: { word: "Started", Icon: CircleDot, tone: "quiet" },
  WAITING: { word: "Waiting", Icon: Hourglass, tone: "wary" },
  SKIPPED: { word: "Skipped", Icon: ChevronsRight, tone: "wary" },
  LATE: { word: "Late", Icon: TriangleAlert, tone: "bad" },
};

/** A tick that has started a run has that run's outcome, unless the run has been purged. */
export function styleOfTick({
  state,
  isOverdue,
  runStatus,
}: Pick<Tick, "state" | "runStatus"> & { isOverdue?: boolean }): StatusStyle {
  return runStatus ? STATUS_STYLES[runStatus] : TICK_STYLES[isOverdue ? "LATE" : state];
}
