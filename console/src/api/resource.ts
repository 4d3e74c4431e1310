import { useEffect, useState } from "preact/hooks";
import { ApiError, changes, fetchJson, messageOf, type PathOf, type ResponseBody, urlOf, type Values } from "./client";
import { serverEvents } from "./events";
import type { paths } from "./schema";

/** With neither member set, it is still loading. With both set, the value is from before the error. */
export interface Resource<T> {
  value?: T;
  error?: string;
}

/**
 * A live resource is reloaded when runs change, and a periodic one, which costs the server more, twice a minute. Every
 * resource is reloaded after the page has sent a change.
 */
type RefreshMode = "live" | "periodic" | "static";

type Items<Page> = Page extends { items: infer List } ? List : never;

const POLL_MILLIS = 4000;
const PERIODIC_MILLIS = 30_000;
const MIN_RELOAD_DELAY_MILLIS = 150;
const MAX_CACHED_RESPONSES = 40;
const MAX_PAGE_SIZE = 1000;

/** Earlier responses, so that a view which was open before is drawn at once while it reloads. */
const kept = new Map<string, unknown>();

export function clearResponseCache(): void {
  kept.clear();
}

export function useGet<P extends PathOf<"get">>(
  path: P,
  values: Values<paths[P]["get"]>,
  refresh: RefreshMode = "static",
): Resource<ResponseBody<paths[P]["get"]>> {
  const url = urlOf(path, values);
  return useResource(url, () => fetchJson(url), refresh);
}

/** Loads every page of a list. */
export function useList<P extends PathOf<"get">>(
  path: P,
  values: Values<paths[P]["get"]>,
  refresh: RefreshMode = "static",
): Resource<Items<ResponseBody<paths[P]["get"]>>> {
  async function load(): Promise<unknown[]> {
    const all: unknown[] = [];
    let after: string | undefined;
    do {
      const page: { items: unknown[]; next?: string } = await fetchJson(
        urlOf(path, Object.assign({ limit: MAX_PAGE_SIZE, after }, values)),
      );
      all.push(...page.items);
      after = page.next;
    } while (after !== undefined);
    return all;
  }
  return useResource(`all ${urlOf(path, values)}`, load, refresh) as Resource<Items<ResponseBody<paths[P]["get"]>>>;
}

/** The key must include everything that the loader depends on. */
export function useResource<T>(key: string, load: () => Promise<T>, refresh: RefreshMode = "static"): Resource<T> {
  const [shown, show] = useState<Resource<T> & { key?: string }>({});
  useEffect(() => watchResource(key, load, refresh, (resource) => show({ ...resource, key })), [key, refresh]);
  return shown.key === key ? shown : { value: kept.get(key) as T | undefined };
}

function watchResource<T>(
  key: string,
  load: () => Promise<T>,
  refresh: RefreshMode,
  show: (resource: Resource<T>) => void,
): () => void {
  let phase: "idle" | "reading" | "resting" | "over" = "idle";
  let isStale = false;
  let hasFailed = false;
  let lastRead = 0;
  let rest: number | undefined;

  async function read(): Promise<void> {
    isStale = phase !== "idle";
    if (isStale) {
      return;
    }
    phase = "reading";
    const start = performance.now();
    lastRead = start;
    const resource = await attempt(key, load);
    if (phase === "reading") {
      hasFailed = resource.error !== undefined;
      show(resource);
      phase = "resting";
      // A response that is slow to load is also slow to draw, so it is reloaded less often.
      rest = setTimeout(wake, Math.max(MIN_RELOAD_DELAY_MILLIS, 4 * (performance.now() - start)));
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
    const isDue = refresh === "live" || (refresh === "periodic" && performance.now() - lastRead >= PERIODIC_MILLIS);
    if ((isDue || hasFailed) && !document.hidden) {
      void read();
    }
  }

  const timer = setInterval(poll, POLL_MILLIS);
  const stops = [
    serverEvents.listen(() => refresh === "live" && poll()),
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
    for (const oldest of [...kept.keys()].slice(0, -MAX_CACHED_RESPONSES)) {
      kept.delete(oldest);
    }
    return { value };
  } catch (error) {
    // During an outage the old value stays. A 4xx status means that it is gone or no longer permitted.
    if (error instanceof ApiError && error.status >= 400 && error.status < 500) {
      kept.delete(key);
    }
    return { value: kept.get(key) as T | undefined, error: messageOf(error) };
  }
}
