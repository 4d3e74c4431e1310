import type { JSX } from "preact";
import { useGet } from "../../api/resource";
import { containsText } from "../../format/text";
import { formatTime } from "../../format/time";
import { Suggestions } from "../../forms/fields";
import { replaceQuery, useLocation, useParameter } from "../../navigation/location";
import { CloseLink } from "../../widgets/CloseLink";
import { Choice, Search } from "../../widgets/Search";
import { RUNNING_STATUSES, WAITING_STATUSES } from "./filter";

const STATUSES: [string, string][] = [
  ["", "Any status"],
  ["FAILED,KILLED", "Failed or killed"],
  ["FAILED", "Failed"],
  ["KILLED", "Killed"],
  ["SUCCEEDED", "Succeeded"],
  [RUNNING_STATUSES, "Running"],
  [WAITING_STATUSES, "Waiting or paused"],
];

export function Filters(): JSX.Element {
  const url = Object.fromEntries(useLocation().searchParams);
  const { flows = [], users = [] } = useGet("/run-names", {}).value ?? {};
  const start = url.since ?? url.active;
  return (
    <div class="tools filters">
      <Search parameter="project" label="Project" list="project-names" />
      <Suggestions id="project-names" values={flows.map(({ project }) => project)} />
      <Search parameter="flow" label="Flow" list="flow-names" />
      <Suggestions
        id="flow-names"
        values={flows.filter(({ project }) => containsText(project, url.project)).map(({ flow }) => flow)}
      />
      <Search parameter="user" label="User" list="user-names" />
      <Suggestions id="user-names" values={users} />
      <Choice parameter="status" label="Status" choices={STATUSES} />
      <DayFilter parameter="from" label="Submitted from" />
      <DayFilter parameter="to" label="To" />
      {start && Date.parse(start) > 0 && (
        <span class="chip">
          {url.active ? "In progress" : "Submitted"} from {formatTime(start)}
          {url.until && Date.parse(url.until) > 0 && ` to ${formatTime(url.until)}`}
          <CloseLink parameters={["since", "active", "until"]} label="Any time" />
        </span>
      )}
      {url.backfill && (
        <span class="chip">
          Backfill #{url.backfill} <CloseLink parameters={["backfill"]} label="Not only this backfill" />
        </span>
      )}
      {Object.keys(url).length > 0 && <a href="/history">Clear</a>}
    </div>
  );
}

/** A day replaces the hours that a chart's link has chosen. */
function DayFilter({ parameter, label }: { parameter: string; label: string }): JSX.Element {
  const applied = useParameter(parameter) ?? "";
  const apply = (day: string): void =>
    replaceQuery({ [parameter]: day || undefined, since: undefined, active: undefined, until: undefined });
  return (
    <label>
      {label}{" "}
      <input
        type="date"
        min="1970-01-01"
        ref={(input) => void (input && input !== document.activeElement && Object.assign(input, { value: applied }))}
        // A date is invalid until the last digit of its year is typed.
        onChange={(event) => event.currentTarget.validity.valid && apply(event.currentTarget.value)}
      />
    </label>
  );
}
