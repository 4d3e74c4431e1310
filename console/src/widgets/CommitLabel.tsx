import type { JSX } from "preact";
import type { Commit } from "../api/types";
import { Badge } from "./Badge";

const SHORT_HASH_LENGTH = 10;

/** The Git commit that a version was uploaded from. */
export function CommitLabel({ commit }: { commit: Commit }): JSX.Element {
  return (
    <>
      <code title={commit.id}>{commit.id.slice(0, SHORT_HASH_LENGTH)}</code>{" "}
      {commit.isClean ? <small>clean</small> : <Badge tone="wary">With uncommitted changes</Badge>}
    </>
  );
}
