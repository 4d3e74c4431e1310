import type { PlotOptions } from "@observablehq/plot";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Observable, useObservable } from "../state/Observable";
import { arrowKeys } from "../widgets/arrowKeys";
import { Alert } from "../widgets/Loaded";
import { useWidth } from "./useWidth";

export type Plot = typeof import("./plot");

/** The URL carries this script's own query, which names the release, so both come from the same one. */
const LIBRARY = `/console/plot.js${new URL(import.meta.url).search}`;

const library = new Observable<Plot | "failed" | undefined>(undefined);

interface Props {
  label: string;
  height: number;
  /** Everything that the drawing depends on. It is drawn again only when this differs as JSON. */
  data: unknown;
  options: (plot: Plot, width: number) => PlotOptions;
}

/** A chart that is as wide as its container. A mark with a link and a title can be reached with the arrow keys. */
export function Chart({ label, height, data, options }: Props): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  const width = useWidth(element);
  const plot = useObservable(library);
  useLayoutEffect(
    () =>
      void import(LIBRARY).then(
        (loaded) => library.set(loaded),
        () => library.set("failed"),
      ),
    [],
  );
  useLayoutEffect(() => {
    if (element.current && typeof plot === "object" && width > 0) {
      show(element.current, plot.plot({ width, height, className: "plot", ...options(plot, width) }));
    }
  }, [plot, width, height, JSON.stringify(data)]);
  return plot === "failed" ? (
    <Alert>The chart could not be loaded. Reload the page.</Alert>
  ) : (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for the fields of a form.
    <div class="chart" role="group" aria-label={label} ref={element} style={{ height }} onKeyDown={arrowKeys("a")} />
  );
}

function show(container: HTMLElement, chart: Element): void {
  // The security policy allows no inline style sheet, so charts.css has the library's rules.
  chart.querySelector("style")?.remove();
  // The library labels its groups with the names of their marks, which say nothing to a listener.
  for (const group of chart.querySelectorAll("g[aria-label]")) {
    group.setAttribute("data-part", group.getAttribute("aria-label") ?? "");
    group.removeAttribute("aria-label");
  }
  const focused = [...container.querySelectorAll<Element>("a")].indexOf(document.activeElement ?? container);
  const links = [...chart.querySelectorAll("a")];
  for (const [position, link] of links.entries()) {
    link.setAttribute("aria-label", link.textContent);
    link.tabIndex = position === 0 ? 0 : -1;
  }
  container.replaceChildren(chart);
  links[focused]?.focus();
}
