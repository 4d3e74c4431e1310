import type { JSX } from "preact";
import { useGet } from "../../api/resource";
import type { Tick, Timeline } from "../../api/types";
import { formatClock, formatTime, HOUR } from "../../format/time";
import { describeTiming } from "../../format/timing";
import { flowLink, PROJECTS, runLink } from "../../navigation/links";
import { useNumber, useParameter } from "../../navigation/location";
import { Empty, Loaded } from "../../widgets/Loaded";
import { Page, Section } from "../../widgets/Page";
import { Pager } from "../../widgets/Pager";
import { Choice } from "../../widgets/Search";
import { Table } from "../../widgets/Table";
import { Time } from "../../widgets/Time";
import { styleOf, TICK_STYLES } from "../flow/Ticks";

const TIME_RANGES: [string, string][] = [
  ["1", "An hour each way"],
  ["6", "Six hours each way"],
  ["24", "A day each way"],
  ["168", "A week each way"],
];

export function TimelinePage(): JSX.Element {
  const hours = useNumber("hours") ?? 24;
  const timelines = useGet(
    "/timeline",
    { hours, project: useParameter("project"), after: useParameter("after"), limit: 50 },
    "live",
  );
  return (
    <Page title="Timeline" actions={<Choice label="Range" parameter="hours" choices={TIME_RANGES} fallback="24" />}>
      <Loaded resource={timelines}>
        {({ items, next }) =>
          items.length === 0 ? (
            <Empty>
              There are no schedules. Open a flow of a <a href={PROJECTS}>project</a> and choose Schedule.
            </Empty>
          ) : (
            <>
              <Chart timelines={items} hours={hours} />
              <Pager next={next} words={["First schedules", "More schedules"]} />
              <Skipped timelines={items} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Chart({ timelines, hours }: { timelines: Timeline[]; hours: number }): JSX.Element {
  const now = Date.now();
  const at = (time: number): { left: string } => ({ left: `${50 + (50 * (time - now)) / (hours * HOUR)}%` });
  const label = (time: number): string => (hours > 6 ? formatTime(time) : formatClock(time));
  return (
    <div class="card lanes timeline">
      <div class="lane axis">
        <span />
        <div class="track">
          {[-0.66, 0, 0.66]
            .map((share) => (share === 0 ? now : roundNear(now + share * hours * HOUR, hours)))
            .map((time) => (
              <small key={time} style={at(time)}>
                {time === now ? "Now" : label(time)}
              </small>
            ))}
        </div>
      </div>
      {timelines.map(({ schedule, past, coming }) => (
        <div class="lane" key={schedule.id}>
          <a href={flowLink(schedule, { tab: "schedules" })}>
            {schedule.flow} <small>{schedule.project}</small>
            <small class="detail">
              {schedule.pause === undefined ? describeTiming(schedule.setting) : `Paused: ${schedule.pause}`}
            </small>
          </a>
          <div class="track">
            {past.map((tick) => (
              <Mark key={tick.time} tick={tick} style={at(Date.parse(tick.time))} />
            ))}
            {coming.map((time) => (
              <span key={time} class="mark quiet" style={at(Date.parse(time))} title={`Due ${formatTime(time)}`}>
                ○
              </span>
            ))}
          </div>
        </div>
      ))}
      <p class="legend">
        {Object.values(TICK_STYLES).map(({ symbol, tone, word }) => (
          <span key={word}>
            <b class={tone}>{symbol}</b> {word}
          </span>
        ))}
        <span>
          <b class="quiet">○</b> Coming
        </span>
        <span>Up to 100 ticks each way</span>
      </p>
    </div>
  );
}

function Mark({ tick, style }: { tick: Tick; style: { left: string } }): JSX.Element {
  const { symbol, tone, word } = styleOf(tick);
  const title = `${word}: ${formatTime(tick.time)}. ${tick.reason ?? ""}`;
  return tick.run === undefined ? (
    <span class={`mark ${tone}`} style={style} title={title}>
      {symbol}
    </span>
  ) : (
    <a class={`mark ${tone}`} style={style} title={title} aria-label={title} href={runLink(tick.run)} tabIndex={-1}>
      {symbol}
    </a>
  );
}

function Skipped({ timelines }: { timelines: Timeline[] }): JSX.Element {
  const skipped = timelines
    .flatMap(({ schedule, past }) =>
      past.filter((tick) => tick.state === "SKIPPED").map((tick) => ({ schedule, tick })),
    )
    .sort((one, other) => Date.parse(other.tick.time) - Date.parse(one.tick.time));
  return (
    <Section title="Skipped ticks" count={skipped.length}>
      <Table
        rows={skipped}
        keyOf={({ schedule, tick }) => `${schedule.id} ${tick.time}`}
        columns={[
          { title: "Due", cell: ({ tick }) => <Time value={tick.time} /> },
          {
            title: "Flow",
            cell: ({ schedule }) => <a href={flowLink(schedule, { tab: "schedules" })}>{schedule.flow}</a>,
          },
          { title: "Why", cell: ({ tick }) => (tick.isOverdue ? `Late. ${tick.reason}` : tick.reason) },
        ]}
        empty="No tick was skipped in this time."
      />
    </Section>
  );
}

/** Rounds down to a whole local hour, or to ten minutes if the time range is short. */
function roundNear(time: number, hours: number): number {
  const date = new Date(time);
  return date.setMinutes(hours < 6 ? Math.floor(date.getMinutes() / 10) * 10 : 0, 0, 0);
}
