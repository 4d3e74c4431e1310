import { useEffect, useState } from "preact/hooks";
import { type Answer, changes, fetchAnswer, messageOf, type PathOf, Refusal, urlOf, type Values } from "./client";
import { happenings } from "./events";
import type { paths } from "./schema";

/** With neither member, it is on its way. With both, the value is an old one. */
export interface Resource<T> {
  value?: T;
  fault?: string;
}

/** A live one is read again when runs change. Any is, after the page has changed something. */
type Upkeep = "live" | "still";

type Items<Page> = Page extends { items: infer List } ? List : never;

const POLL_MILLIS = 4000;
const LEAST_REST_MILLIS = 150;
const MOST_KEPT = 40;
const LARGEST_PAGE = 1000;

/** So that a view that was open before is drawn at once, while it is read again. */
const kept = new Map<string, unknown>();

export function forgetAnswers(): void {
  kept.clear();
}

export function useGet<P extends PathOf<"get">>(
  path: P,
  values: Values<paths[P]["get"]>,
  upkeep: Upkeep = "still",
): Resource<Answer<paths[P]["get"]>> {
  const url = urlOf(path, values);
  return useResource(url, () => fetchAnswer(url), upkeep);
}

/** All the pages of a list. */
export function useList<P extends PathOf<"get">>(
  path: P,
  values: Values<paths[P]["get"]>,
  upkeep: Upkeep = "still",
): Resource<Items<Answer<paths[P]["get"]>>> {
  async function load(): Promise<unknown[]> {
    const all: unknown[] = [];
    let after: string | undefined;
    do {
      const page: { items: unknown[]; next?: string } = await fetchAnswer(
        urlOf(path, Object.assign({ limit: LARGEST_PAGE, after }, values)),
      );
      all.push(...page.items);
      after = page.next;
    } while (after !== undefined);
    return all;
  }
  return useResource(`all ${urlOf(path, values)}`, load, upkeep) as Resource<Items<Answer<paths[P]["get"]>>>;
}

/** The key must tell all that the loading depends on. */
export function useResource<T>(key: string, load: () => Promise<T>, upkeep: Upkeep = "still"): Resource<T> {
  const [shown, show] = useState<Resource<T> & { key?: string }>({});
  useEffect(() => keepFresh(key, load, upkeep, (resource) => show({ ...resource, key })), [key, upkeep]);
  return shown.key === key ? shown : { value: kept.get(key) as T | undefined };
}

function keepFresh<T>(
  key: string,
  load: () => Promise<T>,
  upkeep: Upkeep,
  show: (resource: Resource<T>) => void,
): () => void {
  let phase: "idle" | "reading" | "resting" | "over" = "idle";
  let isStale = false;
  let hasFailed = false;
  let rest: number | undefined;

  async function read(): Promise<void> {
    isStale = phase !== "idle";
    if (isStale) {
      return;
    }
    phase = "reading";
    const start = performance.now();
    const resource = await attempt(key, load);
    if (phase === "reading") {
      hasFailed = resource.fault !== undefined;
      show(resource);
      phase = "resting";
      // What takes long to read takes long to draw, so it is read less often.
      rest = setTimeout(wake, Math.max(LEAST_REST_MILLIS, 4 * (performance.now() - start)));
    }
  }

  function wake(): void {
    clearTimeout(rest);
    phase = phase === "resting" ? "idle" : phase;
    if (isStale) {
      void read();
    }
  }

  function poll(): void {
    if ((upkeep === "live" || hasFailed) && !document.hidden) {
      void read();
    }
  }

  const timer = setInterval(poll, POLL_MILLIS);
  const stops = [
    happenings.listen(() => upkeep === "live" && poll()),
    changes.listen(() => {
      isStale = true;
      wake();
    }),
  ];
  void read();
  return () => {
    phase = "over";
    clearInterval(timer);
    for (const stop of stops) {
      stop();
    }
  };
}

async function attempt<T>(key: string, load: () => Promise<T>): Promise<Resource<T>> {
  try {
    const value = await load();
    kept.delete(key);
    kept.set(key, value);
    for (const oldest of [...kept.keys()].slice(0, -MOST_KEPT)) {
      kept.delete(oldest);
    }
    return { value };
  } catch (fault) {
    // An outage leaves what was shown. A refusal means that it is gone, or no longer the viewer's to see.
    if (fault instanceof Refusal && fault.status >= 400 && fault.status < 500) {
      kept.delete(key);
    }
    return { value: kept.get(key) as T | undefined, fault: messageOf(fault) };
  }
}
