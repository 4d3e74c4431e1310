import type { JSX } from "preact";
import type { Run } from "../../api/types";
import { formatDuration } from "../../format/time";
import { criticalPath, type Lane, lanesOf, type Span, timeSpent } from "../../model/spans";
import { STATUS_STYLES } from "../../model/status";
import { Empty } from "../../widgets/Loaded";
import { jobLink } from "./JobList";

const MAX_LANES = 300;

export function Gantt({ run, selected }: { run: Run; selected: string | undefined }): JSX.Element {
  const lanes = lanesOf(run, Date.now());
  if (lanes.length === 0) {
    return <Empty>No job is ready yet.</Empty>;
  }
  const path = criticalPath(lanes);
  const start = Date.parse(run.submitTime);
  const length = lanes.reduce((limit, lane) => Math.max(limit, lane.end - start), 1);
  const share = (millis: number): string => `${(100 * millis) / length}%`;
  const along = (way: "waiting" | "running"): string =>
    formatDuration([...path].reduce((sum, lane) => sum + timeSpent(lane, way), 0));
  return (
    <div class="card lanes gantt">
      <p class="legend">
        <span>
          <b>◆</b> Critical path: {along("running")} running, {along("waiting")} waiting
        </span>
        <span>
          <i class="span waiting" /> Waiting
        </span>
        <span>
          <i class="span good" /> Running
        </span>
      </p>
      <div class="lane axis">
        <span />
        <div class="track">
          {[0.25, 0.5, 0.75].map((part) => (
            <small key={part} class={part === 0.5 ? undefined : "minor"} style={{ left: share(part * length) }}>
              {formatDuration(part * length)}
            </small>
          ))}
        </div>
      </div>
      {lanesToShow(lanes, path).map((lane) => {
        const { nestedId, status } = lane.job;
        const summary = `${STATUS_STYLES[status].word}; waited ${formatDuration(timeSpent(lane, "waiting"))}, ran ${formatDuration(timeSpent(lane, "running"))}`;
        return (
          <a
            key={nestedId}
            class={path.has(lane) ? "lane critical" : "lane"}
            href={jobLink(nestedId)}
            title={`${nestedId}: ${summary}`}
            aria-current={nestedId === selected || undefined}
          >
            <span>
              <b class={STATUS_STYLES[status].tone}>{STATUS_STYLES[status].symbol}</b> {nestedId}{" "}
              {path.has(lane) && <b title="On the critical path">◆</b>}
            </span>
            <span class="track">
              {lane.spans.map((span) => (
                <i
                  key={`${span.from} ${span.outcome}`}
                  class={`span ${toneOf(span)}`}
                  style={{ left: share(span.from - start), width: share(span.until - span.from) }}
                />
              ))}
            </span>
            <small class="figure">{formatDuration(timeSpent(lane, "running"))}</small>
          </a>
        );
      })}
      {lanes.length > MAX_LANES && (
        <Empty>
          These are {MAX_LANES} of {lanes.length.toLocaleString()} jobs: those on the critical path, and then the
          longest.
        </Empty>
      )}
    </div>
  );
}

function toneOf({ outcome }: Span): string {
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
