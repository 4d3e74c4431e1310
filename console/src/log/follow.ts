import { followedLogs, listen, reportEvent } from "../api/events";
import type { LogPiece } from "../api/types";
import type { LogWindow } from "./LogWindow";
import type { LogSource } from "./source";

const BURST_MILLIS = 300;

/** More text than this within one burst cannot be read by anybody, and would make the page unresponsive. */
const MAX_BURST_LENGTH = 64 * 1024;

/**
 * Streams what is added to a log into its window, until the log ends or the returned function is called. A stream
 * skips nothing, so one that brings too much is closed, and is opened again at the log's end a moment later.
 */
export function followLog(source: LogSource, log: LogWindow): () => void {
  let close = (): void => undefined;
  let timer: number | undefined;
  let isOver = false;
  let burst = { start: 0, length: 0 };

  function open(): void {
    close = listen(() => source.streamAddress(log.loaded.value?.end ?? 0), {
      open: reportEvent,
      change: reportEvent,
      log: receive,
      end: stop,
    });
  }

  function receive(event: MessageEvent<string>): void {
    const { offset, text }: LogPiece = JSON.parse(event.data);
    const now = performance.now();
    burst =
      now - burst.start < BURST_MILLIS
        ? { ...burst, length: burst.length + text.length }
        : { start: now, length: text.length };
    if (burst.length > MAX_BURST_LENGTH || !log.append(offset, Number(event.lastEventId.split(":")[1]), text)) {
      close();
      void log.jump("end").then(() => {
        timer = isOver ? undefined : setTimeout(open, BURST_MILLIS);
      });
    }
  }

  function stop(): void {
    if (!isOver) {
      isOver = true;
      clearTimeout(timer);
      close();
      followedLogs.set(followedLogs.value - 1);
    }
  }

  followedLogs.set(followedLogs.value + 1);
  void log.settled().then(() => isOver || open());
  return stop;
}
