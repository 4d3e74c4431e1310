import type { PlotOptions } from "@observablehq/plot";
import type { JSX } from "preact";
import { Chart } from "./Chart";
import { type Fill, fillOf, strokeOf } from "./fills";

/** A period in one lane. Later ones are drawn over earlier ones. */
export interface Bar {
  lane: number;
  from: number;
  until: number;
  fill: Fill;
  title: string;
  href?: string;
  isFaint?: boolean;
  /** Whether it stands for several short periods, and so is drawn ribbed. */
  isSeries?: boolean;
}

interface Props {
  label: string;
  /** What is shown before each lane. */
  headings: JSX.Element[];
  laneHeight: number;
  bars: Bar[];
  domain: [number, number];
  axis: (width: number) => NonNullable<PlotOptions["x"]>;
  /** Where to draw vertical lines, such as at the present. */
  markers: number[];
}

export const LANE_MARGINS = { marginLeft: 14, marginRight: 24 };
const AXIS_HEIGHT = 24;
const MIN_BAR_PIXELS = 4;

/** Bars on a horizontal axis, in labelled lanes. The axis stays in view while the lanes scroll. */
export function LaneChart({ label, headings, laneHeight, bars, domain, axis, markers }: Props): JSX.Element {
  const inset = Math.round(laneHeight / 4);
  return (
    <div class="lanes" style={{ "--lane-height": `${laneHeight}px` }}>
      <div class="lane-axis" aria-hidden="true">
        <span />
        <Chart
          label="Axis"
          height={AXIS_HEIGHT}
          data={domain}
          options={(_, width) => ({
            ...LANE_MARGINS,
            marginTop: AXIS_HEIGHT - 1,
            marginBottom: 0,
            x: { ...axis(width), axis: "top", grid: false },
          })}
        />
      </div>
      <div class="lane-headings">{headings}</div>
      <Chart
        label={label}
        height={headings.length * laneHeight}
        data={[bars, domain, markers]}
        options={(plot, width) => {
          const least = (MIN_BAR_PIXELS * (domain[1] - domain[0])) / width;
          const x = axis(width);
          const place = {
            x1: (bar: Bar) => Math.min(bar.from, domain[1] - least),
            x2: (bar: Bar) => Math.max(bar.until, bar.from + least),
            y1: "lane",
            y2: (bar: Bar) => bar.lane + 1,
            insetTop: inset,
            insetBottom: inset,
          };
          return {
            ...LANE_MARGINS,
            marginTop: 0,
            marginBottom: 0,
            x: { ...x, axis: null, grid: false, clamp: true },
            y: { domain: [headings.length, 0], axis: null },
            marks: [
              plot.gridX({ ticks: x.ticks }),
              plot.rect(bars, {
                ...place,
                rx: 2,
                fill: { value: (bar: Bar) => fillOf(bar.fill), scale: null },
                stroke: { value: (bar: Bar) => strokeOf(bar.fill), scale: null },
                opacity: { value: (bar: Bar) => (bar.isFaint ? 0.55 : 1), scale: null },
                href: "href",
                title: "title",
              }),
              plot.rect(
                bars.filter((bar) => bar.isSeries && bar.fill !== "bad"),
                { ...place, fill: "url(#ribs)", pointerEvents: "none", ariaHidden: "true" },
              ),
              plot.ruleX(markers, { stroke: "var(--accent)", pointerEvents: "none" }),
            ],
          };
        }}
      />
    </div>
  );
}
