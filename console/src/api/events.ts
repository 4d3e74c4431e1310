import { useEffect } from "preact/hooks";
import { Cell } from "../state/Cell";
import { get, urlOf } from "./client";

const REOPEN_MILLIS = 2000;

/** Counts the signs that something has happened on the server. */
export const happenings = new Cell(0);

/**
 * Listens to one run's jobs, or else to all runs. A hidden tab lets go of its stream, since a browser has only six
 * connections to a server for all its tabs.
 */
export function useEvents(run: number | undefined): void {
  useEffect(() => {
    let stream: EventSource | undefined;
    let timer: number | undefined;
    const tell = (): void => happenings.set(happenings.value + 1);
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
          // A stream does not say why it ended. A request does, and the client shows that.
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
