import type { LogMatch } from "../api/types";
import type { LogSource } from "./source";

/** Steps through the lines that match. The server reads only as much of the log as each step needs. */
export class LogSearch {
  private readonly matches: LogMatch[] = [];
  private rest: number | undefined = 0;
  private position = -1;
  isAbandoned = false;

  /** With no text, it looks for errors. */
  constructor(
    private readonly source: LogSource,
    readonly text: string | undefined,
  ) {}

  /** Moves to the next or previous match, and wraps around at both ends. */
  async step(by: 1 | -1, onProgress: (percent: number) => void): Promise<LogMatch | undefined> {
    while (this.position + by >= this.matches.length && this.rest !== undefined && !this.isAbandoned) {
      const from: number = this.rest;
      const found = await this.source.search(this.text, from);
      if (from === this.rest) {
        this.matches.push(...found.matches);
        this.rest = found.next;
        onProgress(Math.round((100 * (found.next ?? found.size)) / Math.max(1, found.size)));
      }
    }
    this.position = (this.position + by + this.matches.length) % Math.max(1, this.matches.length);
    return this.matches[this.position];
  }

  describe(): string {
    const noun = this.text === undefined ? "Error" : "Match";
    return this.matches.length === 0
      ? `No ${noun.toLowerCase()} found`
      : `${noun} ${this.position + 1} of ${this.matches.length}${this.rest === undefined ? "" : " or more"}`;
  }
}
