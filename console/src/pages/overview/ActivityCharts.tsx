import type { JSX } from "preact";
import type { ActivityHour, Status } from "../../api/types";
import type { Axis } from "../../charts/axes";
import { countAxis, durationAxis, timeAxis } from "../../charts/axes";
import { Chart } from "../../charts/Chart";
import type { Fill } from "../../charts/fills";
import { fillOf } from "../../charts/fills";
import { formatSlots } from "../../format/text";
import { formatDuration, formatTime } from "../../format/time";
import { historyLink } from "../../navigation/links";
import type { Query } from "../../navigation/query";
import { Section } from "../../widgets/Page";

const HEIGHT = 104;

const OUTCOMES: { fill: Fill; word: string; statuses: Status[] }[] = [
  { fill: "bad", word: "failed", statuses: ["FAILED", "KILLED"] },
  { fill: "busy", word: "unfinished", statuses: ["PREPARING", "RUNNING", "PAUSED", "FAILED_FINISHING", "KILLING"] },
  { fill: "good", word: "succeeded", statuses: ["SUCCEEDED"] },
];

/** A part of one hour's bar. */
interface Segment {
  hour: ActivityHour;
  bottom: number;
  top: number;
  fill: Fill;
  isFaint?: boolean;
  text: string;
  query: Query;
}

/** The last day, hour by hour. The cards keep their size while they load, so that the lists below them do not move. */
export function ActivityCharts({
  hours = [],
  slots,
}: {
  hours: ActivityHour[] | undefined;
  slots: number;
}): JSX.Element {
  const since = hours[0]?.from;
  const peak = Math.max(0, ...hours.map(({ peakSlots }) => peakSlots));
  const longest = Math.max(0, ...hours.map(({ maxWaitMillis }) => maxWaitMillis));
  const totals = OUTCOMES.map((outcome) => ({
    ...outcome,
    count: hours.reduce((sum, hour) => sum + countOf(hour, outcome.statuses), 0),
  }));
  return (
    <div class="activity">
      <Section title="Runs in 24 hours">
        <p class="legend">
          {since &&
            totals
              .filter(({ count, fill }) => count > 0 || fill !== "busy")
              .map(({ fill, word, statuses, count }) => (
                <a key={word} href={historyLink({ since, status: statuses.join() })}>
                  <i class={`span ${fill}`} /> {count.toLocaleString()} {word}
                </a>
              ))}
        </p>
        <HourChart label="Runs by outcome" hours={hours} segments={hours.flatMap(runsOf)} axis={countAxis} />
      </Section>
      <Section title="Slots in use">
        <p class="legend">{since && `Mean and peak: at most ${formatSlots(peak)} of ${slots.toLocaleString()}`}</p>
        <HourChart
          label="Slots by hour"
          hours={hours}
          axis={countAxis}
          segments={hours.flatMap((hour) => meanAndPeak(hour, hour.meanSlots, hour.peakSlots, "busy", formatSlots))}
        />
      </Section>
      <Section title="Queue wait">
        <p class="legend">{since && `Mean and peak: at most ${formatDuration(longest)}`}</p>
        <HourChart
          label="Waits by hour"
          hours={hours}
          axis={(top) => durationAxis(Math.max(top, 1000), 3)}
          segments={hours.flatMap((hour) =>
            meanAndPeak(hour, hour.meanWaitMillis, hour.maxWaitMillis, "wary", formatDuration),
          )}
        />
      </Section>
    </div>
  );
}

function countOf(hour: ActivityHour, statuses: Status[]): number {
  return statuses.reduce((sum, status) => sum + (hour.runs[status] ?? 0), 0);
}

function runsOf(hour: ActivityHour): Segment[] {
  let top = 0;
  return OUTCOMES.map(({ fill, word, statuses }) => {
    const bottom = top;
    top += countOf(hour, statuses);
    return {
      hour,
      bottom,
      top,
      fill,
      text: `${top - bottom} ${word}`,
      query: { since: hour.from, until: hour.until, status: statuses.join() },
    };
  });
}

function meanAndPeak(
  hour: ActivityHour,
  mean: number,
  peak: number,
  fill: Fill,
  format: (value: number) => string,
): Segment[] {
  const shared = {
    hour,
    fill,
    text: `mean ${format(mean)}, peak ${format(peak)}`,
    query: { active: hour.from, until: hour.until },
  };
  return [
    { ...shared, bottom: 0, top: mean },
    { ...shared, bottom: mean, top: peak, isFaint: true },
  ];
}

interface ChartProps {
  label: string;
  hours: ActivityHour[];
  segments: Segment[];
  axis: (top: number) => Axis;
}

function HourChart({ label, hours, segments, axis }: ChartProps): JSX.Element {
  const [first, last] = [hours[0], hours.at(-1)];
  const drawn = segments.filter(({ bottom, top }) => top > bottom);
  return (
    <Chart
      label={label}
      height={HEIGHT}
      data={[drawn, first?.from]}
      options={(plot, width) =>
        first && last
          ? {
              marginLeft: 44,
              marginRight: 14,
              marginTop: 8,
              marginBottom: 22,
              x: timeAxis(Date.parse(first.from), Date.parse(last.until), width),
              y: axis(Math.max(0, ...drawn.map(({ top }) => top))),
              marks: [
                plot.rect(drawn, {
                  x1: ({ hour }: Segment) => new Date(hour.from),
                  x2: ({ hour }: Segment) => new Date(hour.until),
                  y1: "bottom",
                  y2: "top",
                  insetLeft: 1,
                  insetRight: 1,
                  fill: { value: ({ fill }: Segment) => fillOf(fill), scale: null },
                  opacity: { value: ({ isFaint }: Segment) => (isFaint ? 0.35 : 1), scale: null },
                  href: ({ query }: Segment) => historyLink(query),
                  title: ({ hour, text }: Segment) => `From ${formatTime(hour.from)}: ${text}`,
                }),
              ],
            }
          : {}
      }
    />
  );
}
