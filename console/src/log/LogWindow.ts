import { messageOf } from "../api/client";
import type { Log } from "../api/types";
import { Observable } from "../state/Observable";
import type { LogSource } from "./source";

export interface Line {
  /** In bytes, like every position in a log. */
  offset: number;
  /** Includes the line break, unless the rest of the line has not been read yet. */
  text: string;
}

export interface LoadedLog {
  lines: Line[];
  end: number;
  size: number;
  /** Where to scroll to. Without it, what is on the screen stays there. */
  target?: number | "end";
  error?: string;
}

const STEP = 32 * 1024;
const MAX_LOADED_BYTES = 4 * STEP;

/** Holds the few screens of a log that are in the page, however large the log is. It makes one request at a time. */
export class LogWindow {
  readonly loaded = new Observable<LoadedLog | undefined>(undefined);
  private reading: Promise<void> = Promise.resolve();
  private pending = 0;
  private jumps = 0;

  constructor(private readonly source: LogSource) {}

  /** Loads the part around a position. If several jumps are waiting, only the last is made. */
  jump(target: number | "end"): Promise<void> {
    const jump = ++this.jumps;
    this.enqueue(async () => (jump === this.jumps ? this.around(target) : undefined));
    return this.reading;
  }

  /** Resolves when the requests that have been made so far are answered. */
  settled(): Promise<void> {
    return this.reading;
  }

  /** Adds text from a stream, and scrolls to it. Returns false if it does not continue what is loaded. */
  append(offset: number, next: number, text: string): boolean {
    const loaded = this.loaded.value;
    if (this.pending > 0 || loaded?.end !== offset) {
      return false;
    }
    this.loaded.set({
      ...extended(loaded.lines, { offset, next, text, size: Math.max(next, loaded.size) }),
      target: "end",
    });
    return true;
  }

  extendBack(): void {
    this.whenIdle(async ({ lines, end }) => {
      const start = lines[0]?.offset ?? 0;
      if (start === 0) {
        return undefined;
      }
      const from = Math.max(0, start - STEP);
      // If the range starts inside a character, the server shifts it, so it overlaps the loaded lines by a few bytes.
      const page = await this.source.read(from, start - from);
      const all = join(wholeLines(page), lines, page.next - start);
      const cut = all.findIndex((line) => line.offset > from + MAX_LOADED_BYTES);
      return { lines: cut < 0 ? all : all.slice(0, cut), end: all[cut]?.offset ?? end, size: page.size };
    });
  }

  /** Loads the next part. When following the end of a log that grows faster than that, it skips to the end. */
  extendForward(follows: boolean): void {
    this.whenIdle(async ({ lines, end, size, error }) => {
      const page = await this.source.read(end, STEP);
      if (follows && page.size > page.next) {
        return this.around("end");
      }
      if (page.text === "" && page.size === size && !error) {
        return undefined;
      }
      return { ...extended(lines, page), target: follows ? "end" : undefined };
    });
  }

  private async around(target: number | "end"): Promise<LoadedLog> {
    const middle = target === "end" ? (await this.source.read(0, 0)).size - STEP : target;
    // The range is long enough for the longest line that starts at the target.
    const page = await this.source.read(Math.max(0, middle - STEP), 3.5 * STEP);
    return { lines: wholeLines(page), end: page.next, size: page.size, target };
  }

  private whenIdle(step: (loaded: LoadedLog) => Promise<LoadedLog | undefined>): void {
    const loaded = this.loaded.value;
    if (this.pending === 0 && loaded) {
      this.enqueue(() => step(loaded));
    }
  }

  private enqueue(step: () => Promise<LoadedLog | undefined>): void {
    this.pending++;
    this.reading = this.reading
      .then(step)
      .catch((error: unknown) => ({
        lines: [],
        end: 0,
        size: 0,
        ...this.loaded.value,
        target: undefined,
        error: messageOf(error),
      }))
      .then((loaded) => {
        this.pending--;
        this.loaded.set(loaded ?? this.loaded.value);
      });
  }
}

const encoder = new TextEncoder();

/** Adds a page after the lines, and drops the earliest of them if there are too many. */
function extended(lines: Line[], page: Log): LoadedLog {
  const all = join(lines, linesOf(page.offset, page.text), 0);
  const kept = all.filter(
    (line, position) => line.offset >= page.next - MAX_LOADED_BYTES || position === all.length - 1,
  );
  return { lines: kept, end: page.next, size: page.size };
}

function linesOf(start: number, text: string): Line[] {
  let offset = start;
  return (text.match(/[^\n]*\n|[^\n]+/g) ?? []).map((line) => {
    const found = { offset, text: line };
    offset += encoder.encode(line).length;
    return found;
  });
}

/** Drops the partial line at the start of the page, unless that line is most of the page. */
function wholeLines(page: Log): Line[] {
  const lines = linesOf(page.offset, page.text);
  const isFragment = page.offset > 0 && (lines[1]?.offset ?? Number.POSITIVE_INFINITY) - page.offset < STEP / 2;
  return isFragment ? lines.slice(1) : lines;
}

/** Joins a line that was read in two parts, unless it would be too long to keep. */
function join(earlier: Line[], later: Line[], overlap: number): Line[] {
  const last = earlier.at(-1);
  if (!last) {
    return later;
  }
  if (overlap > 0) {
    const length = earlier.reduce((sum, line) => sum + encoder.encode(line.text).length, 0);
    const bytes = encoder.encode(earlier.map((line) => line.text).join("")).subarray(0, length - overlap);
    return join(linesOf(earlier[0]?.offset ?? 0, new TextDecoder().decode(bytes)), later, 0);
  }
  return last.text.endsWith("\n") || last.text.length + (later[0]?.text.length ?? 0) > STEP
    ? [...earlier, ...later]
    : [...earlier.slice(0, -1), { offset: last.offset, text: last.text + (later[0]?.text ?? "") }, ...later.slice(1)];
}
