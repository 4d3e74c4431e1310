import { X } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { get } from "../../api/client";
import { useList } from "../../api/resource";
import type { Run } from "../../api/types";
import { pluralize } from "../../format/text";
import { hasFailed, isFinal } from "../../model/status";
import { runLink } from "../../navigation/links";
import { Action } from "../../widgets/Action";
import type { Verb } from "./BulkDialog";
import { BulkDialog } from "./BulkDialog";
import type { RunFilter } from "./filter";

const MAX_SELECTED = 1000;

interface Props {
  runs: Run[];
  onSelect: (runs: Run[]) => void;
  /** The filter, if it matches runs beyond this page. */
  wider: RunFilter | undefined;
}

/** What can be done to the selected runs. */
export function BulkActions({ runs, onSelect, wider }: Props): JSX.Element {
  const [asked, ask] = useState<{ verb: Verb; runs: Run[] }>();
  const projects = useList("/projects", {}).value;
  const permitted = runs.filter((run) =>
    projects?.find(({ name }) => name === run.project)?.rights.includes("EXECUTE"),
  );
  const [older, newer] = runs.toSorted((one, other) => one.id - other.id);

  async function selectAll(): Promise<void> {
    const { items, next } = await get("/runs", { ...wider, limit: MAX_SELECTED });
    if (next !== undefined) {
      throw new Error(`Over ${MAX_SELECTED.toLocaleString()} runs match. Narrow the filter.`);
    }
    onSelect(items);
  }

  const button = (verb: Verb, eligible: Run[], need: string): JSX.Element => (
    <button
      type="button"
      disabled={eligible.length === 0}
      onClick={() => ask({ verb, runs: eligible })}
      title={eligible.length === 0 ? `This is for runs that ${need}, and needs the right Execute.` : undefined}
    >
      {verb} {pluralize(eligible.length, "run")}
    </button>
  );
  return (
    <section class="card tools bulk" aria-label="Selected runs">
      <strong role="status">{runs.length.toLocaleString()} selected</strong>
      {wider && <Action perform={selectAll}>Select all that match</Action>}
      {button(
        "Retry",
        permitted.filter(({ status }) => hasFailed(status)),
        "have failed",
      )}
      {button(
        "Kill",
        permitted.filter(({ status }) => !isFinal(status) && status !== "KILLING"),
        "have not ended",
      )}
      {runs.length === 2 && older && newer && (
        <a class="button" href={runLink(newer.id, { tab: "compare", with: older.id })}>
          Compare
        </a>
      )}
      <button type="button" class="plain" aria-label="Clear the selection" onClick={() => onSelect([])}>
        <X />
      </button>
      {asked && <BulkDialog {...asked} onClose={(isDone) => (isDone ? onSelect([]) : ask(undefined))} />}
    </section>
  );
}
