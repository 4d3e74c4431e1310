import { select } from "d3-selection";
import { zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import type { Box, Size } from "./layout";

const MARGIN = 24;

/** The smallest scale at which names can be read. */
const MIN_LEGIBLE_SCALE = 0.6;

/** Pans and zooms the graph by mouse, by touch and from code. It changes a transform, so nothing is rendered again. */
export class Viewport {
  private readonly behaviour = zoom<SVGSVGElement, unknown>().scaleExtent([0.005, 2.5]).clickDistance(4);

  constructor(
    private readonly frame: SVGSVGElement,
    drawing: SVGGElement,
  ) {
    this.behaviour.on("zoom", () => drawing.setAttribute("transform", zoomTransform(frame).toString()));
    select(frame).call(this.behaviour).on("dblclick.zoom", null);
  }

  /** Shows the whole drawing if it can be read that way, and otherwise the part around one box. */
  open(whole: Size, box: Box | undefined): void {
    if (box && this.scaleToFit(whole) < MIN_LEGIBLE_SCALE) {
      this.centre(box, 0.85, whole);
    } else {
      this.fit(whole);
    }
  }

  fit(whole: Size): void {
    this.centre({ ...whole, x: 0, y: 0 }, this.scaleToFit(whole), whole);
  }

  /** Does nothing if the box can already be seen and read. */
  reveal(box: Box, whole: Size): void {
    const view = zoomTransform(this.frame);
    const [left, top] = view.apply([box.x, box.y]);
    const [right, bottom] = view.apply([box.x + box.width, box.y + box.height]);
    if (
      left < 0 ||
      top < 0 ||
      right > this.frame.clientWidth ||
      bottom > this.frame.clientHeight ||
      view.k < MIN_LEGIBLE_SCALE
    ) {
      this.centre(box, Math.max(view.k, 0.85), whole);
    }
  }

  zoomBy(factor: number): void {
    this.behaviour.scaleBy(select(this.frame), factor);
  }

  private scaleToFit(whole: Size): number {
    return Math.min(
      1,
      (this.frame.clientWidth - 2 * MARGIN) / whole.width,
      (this.frame.clientHeight - 2 * MARGIN) / whole.height,
    );
  }

  private centre(box: Omit<Box, "nestedId" | "isOpen">, scale: number, whole: Size): void {
    // Centres the box as far as possible without showing empty space beyond the graph's edge.
    const shift = (room: number, middle: number, length: number): number =>
      length * scale <= room - 2 * MARGIN
        ? (room - length * scale) / 2
        : Math.min(MARGIN, Math.max(room - MARGIN - length * scale, room / 2 - middle * scale));
    const view = zoomIdentity
      .translate(
        shift(this.frame.clientWidth, box.x + box.width / 2, whole.width),
        shift(this.frame.clientHeight, box.y + box.height / 2, whole.height),
      )
      .scale(scale);
    this.behaviour.transform(select(this.frame), view);
  }
}
