import {
  Ban,
  Check,
  ChevronsRight,
  Circle,
  CircleAlert,
  Clock,
  type LucideIcon,
  Minus,
  OctagonAlert,
  OctagonX,
  Pause,
  Play,
  TriangleAlert,
  X,
} from "lucide-preact";
import type { Status } from "../api/types";

export type Tone = "good" | "bad" | "busy" | "wary" | "quiet";

export interface StatusStyle {
  word: string;
  /** An icon, so that no status is shown by colour alone. */
  Icon: LucideIcon;
  tone: Tone;
}

export const STATUS_STYLES: Record<Status, StatusStyle> = {
  PREPARING: { word: "Preparing", Icon: Clock, tone: "wary" },
  READY: { word: "Not yet", Icon: Circle, tone: "quiet" },
  DISABLED: { word: "Disabled", Icon: Ban, tone: "quiet" },
  QUEUED: { word: "Queued", Icon: Clock, tone: "wary" },
  RUNNING: { word: "Running", Icon: Play, tone: "busy" },
  PAUSED: { word: "Paused", Icon: Pause, tone: "wary" },
  FAILED_FINISHING: { word: "Failing", Icon: TriangleAlert, tone: "bad" },
  KILLING: { word: "Killing", Icon: OctagonAlert, tone: "bad" },
  SUCCEEDED: { word: "Succeeded", Icon: Check, tone: "good" },
  FAILED_SUCCEEDED: { word: "Failed, ignored", Icon: CircleAlert, tone: "wary" },
  SKIPPED: { word: "Skipped", Icon: ChevronsRight, tone: "quiet" },
  FAILED: { word: "Failed", Icon: X, tone: "bad" },
  KILLED: { word: "Killed", Icon: OctagonX, tone: "bad" },
  CANCELLED: { word: "Cancelled", Icon: Minus, tone: "quiet" },
};

/** A run or a flow that has succeeded has a reason only if a job in it failed. */
export function styleOf(status: Status, reason: string | undefined): StatusStyle {
  return status === "SUCCEEDED" && reason
    ? { word: "Succeeded past a failure", Icon: CircleAlert, tone: "wary" }
    : STATUS_STYLES[status];
}

const FINAL: Status[] = ["SUCCEEDED", "FAILED_SUCCEEDED", "SKIPPED", "FAILED", "KILLED", "CANCELLED"];

export function isFinal(status: Status): boolean {
  return FINAL.includes(status);
}

export function hasFailed(status: Status): boolean {
  return status === "FAILED" || status === "KILLED";
}
