import { messageOf } from "../api/client";
import type { Log } from "../api/types";
import { Cell } from "../state/Cell";
import type { LogSource } from "./source";

export interface Line {
  /** In bytes, like all places in a log. */
  offset: number;
  /** With its line end, unless the rest of it has yet to be read. */
  text: string;
}

export interface Portion {
  lines: Line[];
  end: number;
  size: number;
  /** Where to scroll to. Without it, what is on the screen stays there. */
  aim?: number | "end";
  fault?: string;
}

const STEP = 32 * 1024;
const MOST_HELD = 4 * STEP;

/** The few screens of a log that are in the page, whatever its size. One read goes at a time. */
export class LogWindow {
  readonly portion = new Cell<Portion | undefined>(undefined);
  private reading: Promise<void> = Promise.resolve();
  private pending = 0;
  private jumps = 0;

  constructor(private readonly source: LogSource) {}

  /** Of several that are asked for in a rush, only the last is made. */
  jump(aim: number | "end"): void {
    const jump = ++this.jumps;
    this.enqueue(async () => (jump === this.jumps ? this.around(aim) : undefined));
  }

  extendBack(): void {
    this.whenIdle(async ({ lines, end }) => {
      const start = lines[0]?.offset ?? 0;
      if (start === 0) {
        return undefined;
      }
      const from = Math.max(0, start - STEP);
      // It may begin inside a character, and then reaches a few bytes too far.
      const page = await this.source.read(from, start - from);
      const all = join(wholeLines(page), lines, page.next - start);
      const cut = all.findIndex((line) => line.offset > from + MOST_HELD);
      return { lines: cut < 0 ? all : all.slice(0, cut), end: all[cut]?.offset ?? end, size: page.size };
    });
  }

  /** One that follows skips ahead when the log has outrun it. */
  extendForward(follows: boolean): void {
    this.whenIdle(async ({ lines, end, size, fault }) => {
      const page = await this.source.read(end, STEP);
      if (follows && page.size > page.next) {
        return this.around("end");
      }
      if (page.text === "" && page.size === size && !fault) {
        return undefined;
      }
      const all = join(lines, linesOf(page.offset, page.text), 0);
      const kept = all.filter((line, position) => line.offset >= page.next - MOST_HELD || position === all.length - 1);
      return { lines: kept, end: page.next, size: page.size, aim: follows ? "end" : undefined };
    });
  }

  private async around(aim: number | "end"): Promise<Portion> {
    const middle = aim === "end" ? (await this.source.read(0, 0)).size - STEP : aim;
    // Far enough for the longest line that starts at the aim.
    const page = await this.source.read(Math.max(0, middle - STEP), 3.5 * STEP);
    return { lines: wholeLines(page), end: page.next, size: page.size, aim };
  }

  private whenIdle(step: (portion: Portion) => Promise<Portion | undefined>): void {
    const portion = this.portion.value;
    if (this.pending === 0 && portion) {
      this.enqueue(() => step(portion));
    }
  }

  private enqueue(step: () => Promise<Portion | undefined>): void {
    this.pending++;
    this.reading = this.reading
      .then(step)
      .catch((fault: unknown) => ({
        lines: [],
        end: 0,
        size: 0,
        ...this.portion.value,
        aim: undefined,
        fault: messageOf(fault),
      }))
      .then((portion) => {
        this.pending--;
        this.portion.set(portion ?? this.portion.value);
      });
  }
}

const encoder = new TextEncoder();

function linesOf(start: number, text: string): Line[] {
  let offset = start;
  return (text.match(/[^\n]*\n|[^\n]+/g) ?? []).map((line) => {
    const found = { offset, text: line };
    offset += encoder.encode(line).length;
    return found;
  });
}

/** Without the line that the page begins in the middle of, unless that is most of the page. */
function wholeLines(page: Log): Line[] {
  const lines = linesOf(page.offset, page.text);
  const isFragment = page.offset > 0 && (lines[1]?.offset ?? Number.POSITIVE_INFINITY) - page.offset < STEP / 2;
  return isFragment ? lines.slice(1) : lines;
}

/** A line that was read in two parts becomes one, unless it is already too long to hold. */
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
