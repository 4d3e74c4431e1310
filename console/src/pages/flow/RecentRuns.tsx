import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { useGet } from "../../api/resource";
import type { FlowName, Grid, Run } from "../../api/types";
import { useWidth } from "../../charts/useWidth";
import { useNumber, useParameter } from "../../navigation/location";
import { Empty, Loaded } from "../../widgets/Loaded";
import { Section } from "../../widgets/Page";
import { Pager } from "../../widgets/Pager";
import { Search } from "../../widgets/Search";

const MIN_COLUMN_PIXELS = 17;
const MAX_LABEL_PIXELS = 220;

export interface RecentGrid extends Pick<Grid, "rows" | "trend"> {
  /** Oldest first. */
  runs: Run[];
  /** The room for a job's name, before the first run. */
  labelWidth: number;
}

interface Props {
  title: string;
  name: FlowName;
  children: (grid: RecentGrid) => ComponentChildren;
}

/** Loads as many of a flow's recent runs as fit the page's width, and adds the filter and the pager. */
export function RecentRuns({ title, name, children }: Props): JSX.Element {
  const grid = useGet(
    "/projects/{project}/flows/{flow}/grid",
    { ...name, search: useParameter("search"), after: useNumber("after") },
    "live",
  );
  const element = useRef<HTMLDivElement>(null);
  const width = useWidth(element);
  const labelWidth = Math.min(MAX_LABEL_PIXELS, Math.round(0.3 * width));
  const all = grid.value?.runs ?? [];
  const runs = all.slice(0, Math.max(1, Math.floor((width - labelWidth) / MIN_COLUMN_PIXELS)));
  return (
    <>
      <Section title={title} actions={<Search label="Filter jobs" />}>
        <div ref={element}>
          <Loaded resource={grid}>
            {({ rows, rowCount, trend }) =>
              runs.length === 0 ? (
                <Empty>It has not run yet. Choose Run to start it now, or Schedule.</Empty>
              ) : (
                <>
                  {width > 0 && children({ runs: runs.toReversed(), rows, trend, labelWidth })}
                  {rowCount === 0 && <Empty>No job matches the filter.</Empty>}
                  {rowCount > rows.length && (
                    <Empty>
                      These are {rows.length} of {rowCount.toLocaleString()} jobs. Filter them to see others.
                    </Empty>
                  )}
                </>
              )
            }
          </Loaded>
        </div>
      </Section>
      <Pager next={runs.length < all.length ? runs.at(-1)?.id : grid.value?.next} />
    </>
  );
}
