import type { Run, RunNode, Status } from "../api/types";
import { topologicalOrder } from "./order";
import { isFinal } from "./status";

const MIN_GAP_MILLIS = 60_000;

/** A period in which a job was running, or was ready and waiting to run. */
export interface Span {
  from: number;
  until: number;
  outcome: Status | "waiting";
}

export interface Lane {
  job: RunNode;
  spans: Span[];
  end: number;
  /** The job whose end made this one ready. */
  blocker?: Lane;
}

/** Returns a lane for each job that has become ready, in that order. */
export function lanesOf(run: Run, now: number): Lane[] {
  const lanes: Lane[] = [];

  /** Returns the lane that ended last. */
  function add(nodes: RunNode[], before: Lane | undefined): Lane | undefined {
    const lasts = new Map<string, Lane | undefined>();
    for (const node of topologicalOrder(nodes)) {
      const blocker = latest([before, ...node.dependsOn.map((parent) => lasts.get(parent))]);
      const spans = node.nodes ? [] : spansOf(node, blocker?.end ?? Date.parse(run.submitTime), now);
      const end = spans.at(-1)?.until;
      const lane = end === undefined ? undefined : { job: node, spans, end, blocker };
      if (lane) {
        lanes.push(lane);
      }
      lasts.set(node.name, node.nodes ? add(node.nodes, blocker) : (lane ?? blocker));
    }
    return latest([before, ...lasts.values()]);
  }

  add(run.nodes ?? [], undefined);
  return lanes.sort((one, other) => (one.spans[0]?.from ?? 0) - (other.spans[0]?.from ?? 0));
}

/** The chain of jobs that set the run's length. */
export function criticalPath(lanes: Lane[]): Set<Lane> {
  const path = new Set<Lane>();
  for (let lane = latest(lanes); lane; lane = lane.blocker) {
    path.add(lane);
  }
  return path;
}

export function timeSpent(lane: Lane, way: "waiting" | "running"): number {
  return lane.spans
    .filter((span) => (span.outcome === "waiting") === (way === "waiting"))
    .reduce((sum, span) => sum + span.until - span.from, 0);
}

function latest(lanes: (Lane | undefined)[]): Lane | undefined {
  return lanes.reduce((best, lane) => (lane && (!best || lane.end >= best.end) ? lane : best), undefined);
}

function spansOf(job: RunNode, turn: number, now: number): Span[] {
  const spans: Span[] = [];
  let idleSince = turn;
  const waitUntil = (until: number): void => {
    if (until > idleSince) {
      spans.push({ from: idleSince, until, outcome: "waiting" });
    }
  };
  for (const { status, startTime, endTime } of [...job.pastAttempts, job]) {
    if (status === "QUEUED") {
      waitUntil(now);
    } else if (startTime && status !== "CANCELLED" && status !== "SKIPPED") {
      const from = Date.parse(startTime);
      waitUntil(from);
      idleSince = Math.max(from, endTime ? Date.parse(endTime) : isFinal(status) ? from : now);
      spans.push({ from, until: idleSince, outcome: status });
    }
  }
  return spans;
}

/** A long period in which no job worked. */
export interface Gap {
  from: number;
  until: number;
}

/** Returns the gaps that are longer than all the work, and so would squeeze it to the edges of a chart. */
export function gapsOf(lanes: Lane[], start: number): Gap[] {
  const work = lanes
    .filter(({ job }) => job.waitsFor === undefined || job.waitsFor === "RUN")
    .flatMap(({ spans }) => spans.filter(({ outcome }) => outcome !== "waiting"))
    .sort((one, other) => one.from - other.from);
  const end = latest(lanes)?.end ?? start;
  const gaps: Gap[] = [];
  let idleSince = start;
  for (const { from, until } of [...work, { from: end, until: end }]) {
    if (from > idleSince) {
      gaps.push({ from: idleSince, until: from });
    }
    idleSince = Math.max(idleSince, until);
  }
  const worked = withoutGaps(end, gaps) - start;
  return worked > 0 ? gaps.filter(({ from, until }) => until - from > Math.max(worked, MIN_GAP_MILLIS)) : [];
}

/** Returns what the time would be if the gaps had not been. */
export function withoutGaps(time: number, gaps: Gap[]): number {
  return gaps.reduce((left, { from, until }) => left - Math.max(0, Math.min(time, until) - from), time);
}
