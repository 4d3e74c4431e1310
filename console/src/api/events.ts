import { useEffect } from "preact/hooks";
import { Observable } from "../state/Observable";
import { get, urlOf } from "./client";

const REOPEN_MILLIS = 2000;

/** Counts the events that have arrived from the server. */
export const serverEvents = new Observable(0);

/**
 * Listens to the events of one run's jobs, or else of all runs. A hidden tab closes its stream, because a browser has
 * only six connections to a server for all its tabs.
 */
export function useEvents(run: number | undefined): void {
  useEffect(() => {
    let stream: EventSource | undefined;
    let timer: number | undefined;
    const tell = (): void => serverEvents.set(serverEvents.value + 1);
    const close = (): void => {
      clearTimeout(timer);
      stream?.close();
    };
    const open = (): void => {
      close();
      if (!document.hidden) {
        stream = new EventSource(urlOf("/events", run === undefined ? { isBrief: true } : { run }));
        for (const name of ["open", "run", "job"]) {
          stream.addEventListener(name, tell);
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
  }, [run]);
}
