import type { JSX } from "preact";
import { useGet } from "../../api/resource";
import type { TimelineLane } from "../../api/types";
import { flowLink } from "../../navigation/links";
import { useNumber, useParameter } from "../../navigation/location";
import { Empty, Loaded } from "../../widgets/Loaded";
import { Page, Section } from "../../widgets/Page";
import { Pager } from "../../widgets/Pager";
import { Choice, Search } from "../../widgets/Search";
import { Table } from "../../widgets/Table";
import { LogicalTime } from "../../widgets/Time";
import { ScheduleLanes } from "./ScheduleLanes";

const TIME_RANGES: [string, string][] = [
  ["1", "An hour each way"],
  ["6", "Six hours each way"],
  ["24", "A day each way"],
  ["168", "A week each way"],
];

export function TimelinePage(): JSX.Element {
  const hours = useNumber("hours") ?? 24;
  const search = useParameter("search");
  const chart = useGet(
    "/timeline/chart",
    { hours, search, project: useParameter("project"), after: useParameter("after"), limit: 50 },
    "live",
  );
  return (
    <Page
      title="Timeline"
      actions={
        <>
          <Search label="Search schedules" />
          <Choice label="Range" parameter="hours" choices={TIME_RANGES} fallback="24" />
        </>
      }
    >
      <Loaded resource={chart}>
        {(value) =>
          value.lanes.length === 0 ? (
            <Empty>
              {search ? (
                "No schedule matches the search."
              ) : (
                <>
                  There are no schedules. Open a <a href="/flows">flow</a> and choose Schedule.
                </>
              )}
            </Empty>
          ) : (
            <>
              <ScheduleLanes chart={value} hours={hours} />
              <Pager next={value.next} words={["First schedules", "More schedules"]} />
              <Skipped lanes={value.lanes} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Skipped({ lanes }: { lanes: TimelineLane[] }): JSX.Element {
  const rows = lanes
    .flatMap(({ schedule, skipped }) => skipped.map((tick) => ({ schedule, tick })))
    .sort((one, other) => Date.parse(other.tick.time) - Date.parse(one.tick.time));
  return (
    <Section title="Skipped ticks">
      <Table
        rows={rows}
        keyOf={({ schedule, tick }) => `${schedule.id} ${tick.time}`}
        columns={[
          {
            title: "Due",
            cell: ({ schedule, tick }) => <LogicalTime value={tick.time} zone={schedule.setting.zone} />,
          },
          {
            title: "Flow",
            cell: ({ schedule }) => <a href={flowLink(schedule, { tab: "schedules" })}>{schedule.flow}</a>,
          },
          { title: "Why", cell: ({ tick }) => (tick.isOverdue ? `Late. ${tick.reason}` : tick.reason) },
        ]}
        empty="No tick was skipped in this time."
      />
      {rows.length > 0 && <small>Each schedule's latest 20 are listed.</small>}
    </Section>
  );
}
