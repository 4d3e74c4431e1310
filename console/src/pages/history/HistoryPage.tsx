import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useGet } from "../../api/resource";
import type { Run } from "../../api/types";
import { useLocation, useParameter } from "../../navigation/location";
import { Alert, Loaded } from "../../widgets/Loaded";
import { Page } from "../../widgets/Page";
import { Pager } from "../../widgets/Pager";
import { BulkActions } from "./BulkActions";
import { Filters } from "./Filters";
import type { RunFilter } from "./filter";
import { runFilterOf } from "./filter";
import { RunTable } from "./RunTable";

const PAGE_SIZE = 50;

export function HistoryPage(): JSX.Element {
  const url = Object.fromEntries(useLocation().searchParams);
  const filter = runFilterOf(url);
  return (
    <Page title="History">
      <Filters />
      {url.from && url.to && url.from > url.to ? (
        <Alert>From is after To, so no run can match.</Alert>
      ) : (
        // The key drops the selection when the filter changes, so that nothing is done to runs that are out of sight.
        <Runs key={JSON.stringify(filter)} filter={filter} isFiltered={Object.keys(url).length > 0} />
      )}
    </Page>
  );
}

function Runs({ filter, isFiltered }: { filter: RunFilter; isFiltered: boolean }): JSX.Element {
  const after = useParameter("after");
  const runs = useGet("/runs", { ...filter, after, limit: PAGE_SIZE }, "live");
  const [selected, select] = useState<Run[]>([]);
  return (
    <Loaded resource={runs}>
      {({ items, next }) => (
        <>
          <div class="card">
            <RunTable
              runs={items}
              selected={selected}
              onSelect={select}
              empty={
                isFiltered ? (
                  "No run matches."
                ) : (
                  <>
                    Nothing has run yet. Open a <a href="/flows">flow</a> and choose Run.
                  </>
                )
              }
            />
          </div>
          <Pager next={next} />
          {selected.length > 0 && (
            <BulkActions
              runs={selected.map((run) => items.find(({ id }) => id === run.id) ?? run)}
              onSelect={select}
              wider={(next ?? after) === undefined ? undefined : filter}
            />
          )}
        </>
      )}
    </Loaded>
  );
}
