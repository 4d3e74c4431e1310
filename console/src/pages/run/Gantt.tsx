import { Diamond } from "lucide-preact";
import type { JSX } from "preact";
import type { Run } from "../../api/types";
import { durationTicks } from "../../charts/axes";
import type { Fill } from "../../charts/fills";
import type { Bar } from "../../charts/LaneChart";
import { LaneChart } from "../../charts/LaneChart";
import { formatDuration, formatNear, formatRoundDuration } from "../../format/time";
import { criticalPath, gapsOf, type Lane, lanesOf, type Span, timeSpent, withoutGaps } from "../../model/spans";
import { STATUS_STYLES } from "../../model/status";
import { Empty } from "../../widgets/Loaded";
import { jobLink } from "./JobList";

const MAX_LANES = 300;
const LANE_HEIGHT = 28;
const TICK_PIXELS = 80;

export function Gantt({ run, selected }: { run: Run; selected: string | undefined }): JSX.Element {
  const lanes = lanesOf(run, Date.now());
  if (lanes.length === 0) {
    return <Empty>No job is ready yet.</Empty>;
  }
  const path = criticalPath(lanes);
  const start = Date.parse(run.submitTime);
  const gaps = gapsOf(lanes, start);
  const offsetOf = (time: number): number => withoutGaps(time, gaps) - start;
  const length = lanes.reduce((limit, lane) => Math.max(limit, offsetOf(lane.end)), 1);
  const along = (way: "waiting" | "running"): string =>
    formatDuration([...path].reduce((sum, lane) => sum + timeSpent(lane, way), 0));
  const shown = lanesToShow(lanes, path);
  const bars = shown.flatMap((lane, position) =>
    lane.spans.map(
      (span): Bar => ({
        lane: position,
        from: offsetOf(span.from),
        until: offsetOf(span.until),
        fill: fillOfSpan(span),
        isFaint: !path.has(lane),
        title: `${lane.job.nestedId}: ${span.outcome === "waiting" ? "Waited" : STATUS_STYLES[span.outcome].word}, ${formatDuration(span.until - span.from)} from ${formatNear(span.from)}`,
        href: jobLink(lane.job.nestedId),
      }),
    ),
  );
  return (
    <div class="card gantt">
      <p class="legend">
        <span>
          <Diamond /> Critical path: {along("running")} running, {along("waiting")} waiting
        </span>
        <span>
          <i class="span waiting" /> Waiting
        </span>
        <span>
          Time since the submission
          {gaps.length > 0 &&
            `, without ${formatDuration(gaps.reduce((sum, { from, until }) => sum + until - from, 0))} in which no job worked, at the vertical ${gaps.length > 1 ? "lines" : "line"}`}
        </span>
      </p>
      <LaneChart
        label="When each job ran"
        laneHeight={LANE_HEIGHT}
        bars={bars}
        markers={gaps.map(({ from }) => offsetOf(from))}
        domain={[0, length]}
        axis={(width) => ({
          domain: [0, length],
          ticks: durationTicks(length, width / TICK_PIXELS).filter((tick) => tick <= length),
          tickFormat: formatRoundDuration,
          tickSize: 4,
          label: null,
        })}
        headings={shown.map((lane) => (
          <Heading
            key={lane.job.nestedId}
            lane={lane}
            isCritical={path.has(lane)}
            isSelected={lane.job.nestedId === selected}
          />
        ))}
      />
      {lanes.length > MAX_LANES && (
        <Empty>
          These are {MAX_LANES} of {lanes.length.toLocaleString()} jobs: those on the critical path, and then the
          longest.
        </Empty>
      )}
    </div>
  );
}

function Heading({
  lane,
  isCritical,
  isSelected,
}: {
  lane: Lane;
  isCritical: boolean;
  isSelected: boolean;
}): JSX.Element {
  const { nestedId, status } = lane.job;
  const { word, tone, Icon } = STATUS_STYLES[status];
  const ran = formatDuration(timeSpent(lane, "running"));
  return (
    <a
      class={isCritical ? "critical" : undefined}
      href={jobLink(nestedId)}
      aria-current={isSelected || undefined}
      title={`${nestedId}: ${word}; waited ${formatDuration(timeSpent(lane, "waiting"))}, ran ${ran}`}
    >
      <Icon class={`${tone} tinted`} />
      <span>{nestedId}</span>
      {isCritical && <Diamond role="img" aria-label="On the critical path" />}
      <small class="figure">{ran}</small>
    </a>
  );
}

function fillOfSpan({ outcome }: Span): Fill {
  return outcome === "waiting" ? outcome : STATUS_STYLES[outcome].tone;
}

function lanesToShow(lanes: Lane[], path: Set<Lane>): Lane[] {
  const ranked = lanes.toSorted(
    (one, other) =>
      Number(path.has(other)) - Number(path.has(one)) || timeSpent(other, "running") - timeSpent(one, "running"),
  );
  const kept = new Set(ranked.slice(0, MAX_LANES));
  return lanes.filter((lane) => kept.has(lane));
}
