import type { JSX } from "preact";
import type { Schedule, TimelineChart, TimelineMark } from "../../api/types";
import { countAxis, timeAxis } from "../../charts/axes";
import { Chart } from "../../charts/Chart";
import type { Fill } from "../../charts/fills";
import { fillOf, Legend } from "../../charts/fills";
import type { Bar } from "../../charts/LaneChart";
import { LANE_MARGINS, LaneChart } from "../../charts/LaneChart";
import { formatLogicalTime } from "../../format/logicalTime";
import { formatSlots, pluralize } from "../../format/text";
import { formatDuration, formatNear, formatRoundDuration, HOUR, MINUTE } from "../../format/time";
import { describePause, describeTiming } from "../../format/timing";
import { styleOfTick } from "../../model/ticks";
import { flowLink, historyLink, runLink } from "../../navigation/links";

const LANE_HEIGHT = 40;
const LOAD_HEIGHT = 64;
const LEGEND: [Fill, string][] = [
  ["good", "Succeeded"],
  ["bad", "Failed or killed"],
  ["busy", "Running"],
  ["wary", "Skipped or waiting"],
  ["coming", "Coming"],
];

/** Draws each schedule's runs and coming ticks, under the load that the coming ones should make. */
export function ScheduleLanes({
  chart: { now, lanes, load },
  hours,
}: {
  chart: TimelineChart;
  hours: number;
}): JSX.Element {
  const present = Date.parse(now);
  const domain: [number, number] = [present - hours * HOUR, present + hours * HOUR];
  const bars = lanes.flatMap(({ schedule, marks }, lane) => marks.map((mark) => barOf(mark, schedule, lane)));
  return (
    <div class="card">
      <Legend items={LEGEND}>
        <span>A bar's length is the run's working time, or the usual one. A ribbed bar is a series of runs.</span>
      </Legend>
      <div class="lanes load">
        <div>
          <strong>Coming load</strong>
          <div>
            <small>{describeLoad(load)}</small>
          </div>
        </div>
        <Load load={load} domain={domain} />
      </div>
      <LaneChart
        label="Runs and ticks"
        laneHeight={LANE_HEIGHT}
        domain={domain}
        markers={[present]}
        axis={(width) => timeAxis(...domain, width)}
        // A failure is drawn last, so that no neighbour covers it.
        bars={bars.sort((one, other) => Number(one.fill === "bad") - Number(other.fill === "bad"))}
        headings={lanes.map(({ schedule }) => {
          const detail =
            schedule.pause === undefined ? describeTiming(schedule.setting) : describePause(schedule.pause);
          return (
            <a
              key={schedule.id}
              href={flowLink(schedule, { tab: "schedules" })}
              title={`${schedule.project}/${schedule.flow}: ${detail}`}
            >
              <span>
                {schedule.flow} <small>{schedule.project}</small>
              </span>
              <small class={schedule.pause === undefined ? undefined : "wary tinted"}>{detail}</small>
            </a>
          );
        })}
      />
    </div>
  );
}

function barOf(
  { state, status, ticks, firstTick, lastTick, from, until, run }: TimelineMark,
  schedule: Schedule,
  lane: number,
): Bar {
  const style = state && styleOfTick({ state, runStatus: status });
  const [start, end] = [Date.parse(from), Date.parse(until)];
  const time = (tick: string): string => formatLogicalTime(tick, schedule.setting.zone);
  const which = ticks > 1 ? `${pluralize(ticks, "tick")}, ${time(firstTick)} to ${time(lastTick)}` : time(firstTick);
  const took =
    ticks === 1 && end > start && (status || !state)
      ? `, ${state ? "" : "usually "}${formatDuration(end - start)}`
      : "";
  return {
    lane,
    from: start,
    until: end,
    fill: style?.tone ?? "coming",
    isSeries: ticks > 1,
    title: `${style?.word ?? "Coming"}: ${schedule.flow}, ${which}${took}`,
    href:
      run === undefined
        ? undefined
        : ticks === 1
          ? runLink(run)
          : historyLink({
              project: schedule.project,
              flow: schedule.flow,
              status,
              active: from,
              until: new Date(end + MINUTE).toISOString(),
            }),
  };
}

function describeLoad(load: TimelineChart["load"]): string {
  const [peak] = load.toSorted((one, other) => other.slots - one.slots);
  return peak && peak.slots >= 0.05
    ? `Busiest ${formatRoundDuration(Date.parse(peak.until) - Date.parse(peak.from))}: ${formatSlots(peak.slots)} slots on average, from ${formatNear(peak.from)}`
    : "Next to none";
}

function Load({ load, domain }: { load: TimelineChart["load"]; domain: [number, number] }): JSX.Element {
  type Period = (typeof load)[number];
  return (
    <Chart
      label="Coming load"
      height={LOAD_HEIGHT}
      data={[load, domain]}
      options={(plot) => ({
        ...LANE_MARGINS,
        marginTop: 6,
        marginBottom: 6,
        x: { domain, axis: null, clamp: true },
        y: { ...countAxis(Math.max(...load.map(({ slots }) => slots))), ticks: 2, axis: "right" },
        marks: [
          plot.rect(
            load.filter(({ slots }) => slots > 0),
            {
              x1: ({ from }: Period) => Date.parse(from),
              x2: ({ until }: Period) => Date.parse(until),
              y1: 0,
              y2: "slots",
              fill: fillOf("busy"),
              title: ({ from, slots }: Period) => `${formatNear(from)}: ${formatSlots(slots)} slots on average`,
            },
          ),
        ],
      })}
    />
  );
}
