import type { ComponentChildren, JSX } from "preact";
import type { Values } from "../../api/client";
import { useGet } from "../../api/resource";
import type { paths } from "../../api/schema";
import type { RecentRun } from "../../api/types";
import { flowLink, projectLink, runLink } from "../../navigation/links";
import { useParameter } from "../../navigation/location";
import { Badge, StatusBadge } from "../../widgets/Badge";
import { Loaded } from "../../widgets/Loaded";
import { Pager } from "../../widgets/Pager";
import { RunStrip } from "../../widgets/RunStrip";
import { Choice, Search } from "../../widgets/Search";
import { Table } from "../../widgets/Table";
import { RelativeTime } from "../../widgets/Time";
import { Favourite, NextTick, Usual } from "./cells";

type Only = NonNullable<Values<paths["/flows"]["get"]>["only"]>;

const PAGE_SIZE = 50;
const FILTERS: [Only | "", string][] = [
  ["", "All flows"],
  ["FAVOURITE", "Favourites"],
  ["FAILING", "Failing"],
  ["RUNNING", "Running"],
  ["PAUSED", "Paused"],
  ["UNSCHEDULED", "With no schedule"],
];

export function FlowFilters(): JSX.Element {
  return (
    <>
      <Search label="Search flows" />
      <Choice label="Show" parameter="only" choices={FILTERS} />
    </>
  );
}

/** Lists the flows of one project, or of all. */
export function FlowList({ project, empty }: { project?: string; empty: ComponentChildren }): JSX.Element {
  const search = useParameter("search");
  const only = useParameter("only") as Only | undefined;
  const flows = useGet("/flows", { project, search, only, after: useParameter("after"), limit: PAGE_SIZE }, "live");
  return (
    <Loaded resource={flows}>
      {({ items, next }) => (
        <>
          <Table
            rows={items}
            keyOf={(flow) => `${flow.project}/${flow.flow}`}
            columns={[
              { title: "Favourite", kind: "mark", cell: (flow) => <Favourite flow={flow} /> },
              {
                title: "Flow",
                cell: (flow) => (
                  <>
                    <a href={flowLink(flow)}>
                      <strong>{flow.flow}</strong>
                    </a>{" "}
                    {!project && (
                      <a class="unmarked" href={projectLink(flow.project)}>
                        <small>{flow.project}</small>
                      </a>
                    )}{" "}
                    {flow.lock !== undefined && <Badge tone="wary">Locked</Badge>}
                    {flow.description && <small class="summary">{flow.description}</small>}
                  </>
                ),
              },
              { title: "Last runs", cell: ({ runs }) => runs.length > 0 && <RunStrip runs={runs} /> },
              {
                title: "Latest",
                cell: ({ runs: [run] }) => (run ? <Latest run={run} /> : <span class="remark">Never run</span>),
              },
              { title: "Usually", cell: ({ trend }) => trend && <Usual trend={trend} /> },
              { title: "Next tick", cell: (flow) => <NextTick flow={flow} /> },
              {
                title: "Actions",
                kind: "actions",
                cell: (flow) =>
                  flow.mayRun &&
                  flow.lock === undefined && (
                    <a class="button" href={flowLink(flow, { form: "run" })}>
                      Run
                    </a>
                  ),
              },
            ]}
            empty={
              search
                ? "No flow matches the search."
                : only === "FAVOURITE"
                  ? "You have no favourites. Choose the star beside a flow."
                  : only
                    ? "There is no such flow."
                    : empty
            }
          />
          <Pager next={next} words={["First flows", "More flows"]} />
        </>
      )}
    </Loaded>
  );
}

function Latest({ run }: { run: RecentRun }): JSX.Element {
  return (
    <a class="unmarked" href={runLink(run.id)} title={run.reason}>
      <StatusBadge status={run.status} reason={run.reason} />{" "}
      <small>
        <RelativeTime value={run.submitTime} />
      </small>
    </a>
  );
}
