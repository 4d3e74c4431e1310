import type { JSX } from "preact";
import { useGet } from "../../api/resource";
import type { Status } from "../../api/types";
import { PROJECTS } from "../../navigation/links";
import { replaceQuery, useLocation, useParameter } from "../../navigation/location";
import { Loaded } from "../../widgets/Loaded";
import { Page } from "../../widgets/Page";
import { Pager } from "../../widgets/Pager";
import { Choice } from "../../widgets/Search";
import { RunTable } from "./RunTable";

export const RUNNING_STATUSES = "RUNNING,FAILED_FINISHING,KILLING";
export const WAITING_STATUSES = "PREPARING,PAUSED";

const STATUSES: [string, string][] = [
  ["", "Any status"],
  ["FAILED,KILLED", "Failed or killed"],
  ["FAILED", "Failed"],
  ["KILLED", "Killed"],
  ["SUCCEEDED", "Succeeded"],
  [RUNNING_STATUSES, "Running"],
  [WAITING_STATUSES, "Waiting or paused"],
];

export function HistoryPage(): JSX.Element {
  const filter = Object.fromEntries(useLocation().searchParams);
  const runs = useGet(
    "/runs",
    {
      project: filter.project,
      flow: filter.flow,
      user: filter.user,
      status: filter.status?.split(",") as Status[] | undefined,
      from: midnight(filter.from, 0),
      until: midnight(filter.to, 1),
      after: filter.after,
      limit: 50,
    },
    "live",
  );
  const isFiltered = Object.keys(filter).length > 0;
  return (
    <Page title="History">
      <div class="tools filters">
        <Filter parameter="project" label="Project" />
        <Filter parameter="flow" label="Flow" />
        <Filter parameter="user" label="User" />
        <Choice parameter="status" label="Status" choices={STATUSES} />
        <Filter parameter="from" label="From" type="date" />
        <Filter parameter="to" label="To" type="date" />
        {isFiltered && <a href="/history">Clear</a>}
      </div>
      <Loaded resource={runs}>
        {({ items, next }) => (
          <>
            <div class="card">
              <RunTable
                runs={items}
                empty={
                  isFiltered ? (
                    "No run matches. Names must be given in full."
                  ) : (
                    <>
                      Nothing has run yet. Open a flow of a <a href={PROJECTS}>project</a> and choose Run.
                    </>
                  )
                }
              />
            </div>
            <Pager next={next} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

/** A filter that applies on change rather than on each key, because the server matches whole names. */
function Filter({
  parameter,
  label,
  type = "search",
}: {
  parameter: string;
  label: string;
  type?: "search" | "date";
}): JSX.Element {
  const applied = useParameter(parameter) ?? "";
  const apply = (text: string): void => replaceQuery({ [parameter]: text.trim() || undefined, after: undefined });
  return (
    <label>
      <span class={type === "date" ? undefined : "unseen"}>{label} </span>
      <input
        type={type as "search"}
        placeholder={label}
        min="1970-01-01"
        ref={(input) => void (input && input !== document.activeElement && Object.assign(input, { value: applied }))}
        // A date is invalid until the last digit of its year is typed.
        onChange={(event) => event.currentTarget.validity.valid && apply(event.currentTarget.value)}
        onInput={(event) => event.currentTarget.value === "" && apply("")}
      />
    </label>
  );
}

/** Returns midnight in the viewer's zone. Text that is not a date is passed on, so that the server reports it. */
function midnight(day: string | undefined, daysLater: number): string | undefined {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + daysLater);
  return day && (date.toJSON() ?? day);
}
