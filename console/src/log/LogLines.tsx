import { Component, createRef, type JSX } from "preact";
import { LogLine } from "./LogLine";
import type { Portion } from "./LogWindow";

interface Props {
  portion: Portion;
  current: number | undefined;
  sought: string | undefined;
  showsPrefixes: boolean;
  /** With the first line that can be seen, and how many pixels are left above and below. */
  onScroll: (offset: number, above: number, below: number) => void;
  onPick: (offset: number) => void;
}

/** A line, and how far below the top of the view it is. */
interface Anchor {
  offset: number;
  drop: number;
}

/** Keeps what is being read in its place while lines come and go around it. */
export class LogLines extends Component<Props> {
  private readonly view = createRef<HTMLDivElement>();

  override componentDidMount(): void {
    this.place(this.props.portion.aim, undefined);
  }

  override getSnapshotBeforeUpdate(before: Props): Anchor | undefined {
    return before.portion !== this.props.portion || before.showsPrefixes !== this.props.showsPrefixes
      ? this.anchor()
      : undefined;
  }

  override componentDidUpdate(before: Props, _: unknown, anchor: Anchor | undefined): void {
    this.place(before.portion === this.props.portion ? undefined : this.props.portion.aim, anchor);
  }

  private lines(): HTMLElement[] {
    return [...(this.view.current?.children ?? [])] as HTMLElement[];
  }

  private anchor(): Anchor | undefined {
    const top = this.view.current?.scrollTop ?? 0;
    const line = this.lines().find((each) => each.offsetTop + each.offsetHeight > top);
    return line && { offset: Number(line.dataset.offset), drop: line.offsetTop - top };
  }

  private place(aim: Portion["aim"], anchor: Anchor | undefined): void {
    const view = this.view.current;
    if (view && aim === "end") {
      view.scrollTop = view.scrollHeight;
    } else if (view && aim !== "end") {
      const kept = aim === undefined ? anchor : { offset: aim, drop: view.clientHeight / 3 };
      const line = kept && this.lines().findLast((each) => Number(each.dataset.offset) <= kept.offset);
      if (line) {
        const mark = aim === undefined ? null : line.querySelector("mark");
        const depth = mark ? mark.getBoundingClientRect().top - line.getBoundingClientRect().top : 0;
        view.scrollTop = line.offsetTop + depth - kept.drop;
      }
    }
  }

  render({ portion, current, sought, showsPrefixes, onScroll, onPick }: Props): JSX.Element {
    return (
      <div
        ref={this.view}
        class={showsPrefixes ? "lines" : "lines bare"}
        role="log"
        aria-live="off"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by the keyboard.
        tabIndex={0}
        onScroll={({ currentTarget: view }) =>
          onScroll(this.anchor()?.offset ?? 0, view.scrollTop, view.scrollHeight - view.scrollTop - view.clientHeight)
        }
      >
        {portion.lines.map(({ offset, text }) => (
          <LogLine
            key={offset}
            offset={offset}
            text={text}
            isCurrent={offset === current}
            sought={sought}
            onPick={onPick}
          />
        ))}
      </div>
    );
  }
}
