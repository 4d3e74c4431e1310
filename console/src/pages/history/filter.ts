import type { Values } from "../../api/client";
import type { paths } from "../../api/schema";
import type { Status } from "../../api/types";

export type RunFilter = Values<paths["/runs"]["get"]>;

export const RUNNING_STATUSES = "RUNNING,FAILED_FINISHING,KILLING";
export const WAITING_STATUSES = "PREPARING,PAUSED";

/** Translates the history's URL into the API's query. */
export function runFilterOf(url: Record<string, string | undefined>): RunFilter {
  // The console writes a flow's full name as project/flow.
  const [flow, project = url.project] = url.flow?.split("/", 2).toReversed() ?? [];
  return {
    project: project?.trim() || undefined,
    flow: flow?.trim() || undefined,
    user: url.user?.trim() || undefined,
    isLoose: true,
    status: url.status?.split(",") as Status[] | undefined,
    from: midnight(url.from, 0) ?? url.since,
    until: midnight(url.to, 1) ?? url.until,
    activeFrom: url.active,
    backfill: url.backfill === undefined ? undefined : Number(url.backfill),
  };
}

/** Returns midnight in the viewer's zone. Text that is not a date is passed on, so that the server reports it. */
function midnight(day: string | undefined, daysLater: number): string | undefined {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + daysLater);
  return day && (date.toJSON() ?? day);
}
