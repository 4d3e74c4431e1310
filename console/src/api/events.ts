import { useEffect } from "preact/hooks";
import { Observable, useObservable } from "../state/Observable";
import { get, urlOf } from "./client";

const REOPEN_MILLIS = 2000;

/** Counts the events that have arrived from the server. */
export const serverEvents = new Observable(0);

/** The number of logs that are being followed. Their streams report the run's changes too. */
export const followedLogs = new Observable(0);

export function reportEvent(): void {
  serverEvents.set(serverEvents.value + 1);
}

/**
 * Keeps a stream of server-sent events open until the returned function is called. A hidden tab closes it, because a
 * browser has only six connections to a server for all its tabs.
 */
export function listen(
  url: () => string,
  listeners: Record<string, (event: MessageEvent<string>) => void>,
): () => void {
  let stream: EventSource | undefined;
  let timer: number | undefined;
  const close = (): void => {
    clearTimeout(timer);
    stream?.close();
  };
  const open = (): void => {
    close();
    if (!document.hidden) {
      stream = new EventSource(url());
      for (const [name, listener] of Object.entries(listeners)) {
        stream.addEventListener(name, listener);
      }
      stream.addEventListener("error", () => {
        close();
        // An EventSource does not say why it failed. A plain request finds out, and the page shows the result.
        get("/me", {}).catch(() => undefined);
        timer = setTimeout(open, REOPEN_MILLIS);
      });
    }
  };
  open();
  document.addEventListener("visibilitychange", open);
  return () => {
    document.removeEventListener("visibilitychange", open);
    close();
  };
}

/** Listens to the events of one run's jobs, or else of all runs. */
export function useEvents(run: number | undefined): void {
  const isNeeded = useObservable(followedLogs) === 0;
  useEffect(
    () =>
      isNeeded
        ? listen(() => urlOf("/events", run === undefined ? { isBrief: true } : { run }), {
            open: reportEvent,
            run: reportEvent,
            job: reportEvent,
          })
        : undefined,
    [run, isNeeded],
  );
}
