import type { Status } from "../api/types";
import { STATUS_STYLES } from "../model/status";
import { rightLabel } from "./text";

const STATUS = Object.keys(STATUS_STYLES).join("|");

/** Replaces the API's names of statuses and rights with the words that the console shows for them. */
export function inPlainWords(message: string): string {
  return message
    .replace(
      new RegExp(`\\b(is|ended|has|was) (${STATUS})\\b`, "g"),
      (_, verb: string, status: Status) =>
        `${verb === "ended" ? "ended as" : verb} ${status === "READY" ? "not started" : STATUS_STYLES[status].word.toLowerCase()}`,
    )
    .replace(/\b(the right) ([A-Z]+)\b/g, (_, words: string, right: string) => `${words} ${rightLabel(right)}`);
}

/**
 * Replaces the API's names of a request's members with the labels of their fields. A quoted word after "not" or
 * "named" is something that the user has typed, and stays.
 */
export function withLabels(message: string, labelOf: (member: string) => string | undefined): string {
  return message.replace(/(?<!\b(?:not|named|parameter|key|of|mean) )'([\w.[\]]+)'/g, (quoted, path: string) => {
    const label = labelOf(path.split(".").at(-1) ?? path);
    return label ? `“${label}”` : quoted;
  });
}
