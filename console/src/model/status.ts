import type { Status } from "../api/types";

export type Tone = "good" | "bad" | "busy" | "wary" | "quiet";

interface Look {
  word: string;
  /** So that no status is told by its colour alone. */
  sign: string;
  tone: Tone;
}

export const LOOKS: Record<Status, Look> = {
  PREPARING: { word: "Preparing", sign: "◷", tone: "wary" },
  READY: { word: "Not yet", sign: "○", tone: "quiet" },
  DISABLED: { word: "Disabled", sign: "∅", tone: "quiet" },
  QUEUED: { word: "Queued", sign: "◷", tone: "wary" },
  RUNNING: { word: "Running", sign: "▸", tone: "busy" },
  PAUSED: { word: "Paused", sign: "‖", tone: "wary" },
  FAILED_FINISHING: { word: "Failing", sign: "!", tone: "bad" },
  KILLING: { word: "Killing", sign: "□", tone: "bad" },
  SUCCEEDED: { word: "Succeeded", sign: "✓", tone: "good" },
  FAILED_SUCCEEDED: { word: "Failed, let pass", sign: "≈", tone: "wary" },
  SKIPPED: { word: "Skipped", sign: "»", tone: "quiet" },
  FAILED: { word: "Failed", sign: "✕", tone: "bad" },
  KILLED: { word: "Killed", sign: "■", tone: "bad" },
  CANCELLED: { word: "Cancelled", sign: "–", tone: "quiet" },
};

/** A run or a flow that has succeeded has a reason only if a job in it failed. */
export function lookOf(status: Status, reason: string | undefined): Look {
  return status === "SUCCEEDED" && reason
    ? { word: "Succeeded past a failure", sign: "≈", tone: "wary" }
    : LOOKS[status];
}

const FINAL: Status[] = ["SUCCEEDED", "FAILED_SUCCEEDED", "SKIPPED", "FAILED", "KILLED", "CANCELLED"];

export function isFinal(status: Status): boolean {
  return FINAL.includes(status);
}

export function hasFailed(status: Status): boolean {
  return status === "FAILED" || status === "KILLED";
}
