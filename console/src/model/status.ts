import type { Status } from "../api/types";

export type Tone = "good" | "bad" | "busy" | "wary" | "quiet";

interface StatusStyle {
  word: string;
  /** A symbol, so that no status is shown by colour alone. */
  symbol: string;
  tone: Tone;
}

export const STATUS_STYLES: Record<Status, StatusStyle> = {
  PREPARING: { word: "Preparing", symbol: "◷", tone: "wary" },
  READY: { word: "Not yet", symbol: "○", tone: "quiet" },
  DISABLED: { word: "Disabled", symbol: "∅", tone: "quiet" },
  QUEUED: { word: "Queued", symbol: "◷", tone: "wary" },
  RUNNING: { word: "Running", symbol: "▸", tone: "busy" },
  PAUSED: { word: "Paused", symbol: "‖", tone: "wary" },
  FAILED_FINISHING: { word: "Failing", symbol: "!", tone: "bad" },
  KILLING: { word: "Killing", symbol: "□", tone: "bad" },
  SUCCEEDED: { word: "Succeeded", symbol: "✓", tone: "good" },
  FAILED_SUCCEEDED: { word: "Failed, ignored", symbol: "≈", tone: "wary" },
  SKIPPED: { word: "Skipped", symbol: "»", tone: "quiet" },
  FAILED: { word: "Failed", symbol: "✕", tone: "bad" },
  KILLED: { word: "Killed", symbol: "■", tone: "bad" },
  CANCELLED: { word: "Cancelled", symbol: "–", tone: "quiet" },
};

/** A run or a flow that has succeeded has a reason only if a job in it failed. */
export function styleOf(status: Status, reason: string | undefined): StatusStyle {
  return status === "SUCCEEDED" && reason
    ? { word: "Succeeded past a failure", symbol: "≈", tone: "wary" }
    : STATUS_STYLES[status];
}

const FINAL: Status[] = ["SUCCEEDED", "FAILED_SUCCEEDED", "SKIPPED", "FAILED", "KILLED", "CANCELLED"];

export function isFinal(status: Status): boolean {
  return FINAL.includes(status);
}

export function hasFailed(status: Status): boolean {
  return status === "FAILED" || status === "KILLED";
}
