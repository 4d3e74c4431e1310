import { useEffect, useState } from "preact/hooks";
import type { Resource } from "../api/resource";
import type { Layout, Outline } from "./layout";

/** With the query of this script's own address, which names the release. */
const WORKER = `/console/layout.js${new URL(import.meta.url).search}`;

/** Worked out on another thread, and only when the shape changes. Until then it is the layout before. */
export function useLayout(outlines: Outline[]): Resource<Layout> {
  const [layout, setLayout] = useState<Resource<Layout>>({});
  const shape = JSON.stringify(outlines);
  useEffect(() => {
    const worker = new Worker(WORKER, { type: "module" });
    worker.addEventListener("message", (event: MessageEvent<Layout>) => setLayout({ value: event.data }));
    worker.addEventListener("error", () =>
      setLayout({ fault: "The graph could not be laid out. The list of jobs has them all." }),
    );
    worker.postMessage(JSON.parse(shape));
    return () => worker.terminate();
  }, [shape]);
  return layout;
}
