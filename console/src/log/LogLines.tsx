import { Component, createRef, type JSX } from "preact";
import { LogLine } from "./LogLine";
import type { LoadedLog } from "./LogWindow";

interface Props {
  loaded: LoadedLog;
  current: number | undefined;
  searchText: string | undefined;
  showsPrefixes: boolean;
  /** Gets the offset of the first visible line, and the number of pixels above and below the view. */
  onScroll: (offset: number, above: number, below: number) => void;
  onPick: (offset: number) => void;
}

/** A line, and how far below the top of the view it is. */
interface Anchor {
  offset: number;
  drop: number;
}

/** Shows log lines, and keeps the visible ones in place while lines are added and removed around them. */
export class LogLines extends Component<Props> {
  private readonly view = createRef<HTMLDivElement>();

  override componentDidMount(): void {
    this.place(this.props.loaded.target, undefined);
  }

  override getSnapshotBeforeUpdate(before: Props): Anchor | undefined {
    return before.loaded !== this.props.loaded || before.showsPrefixes !== this.props.showsPrefixes
      ? this.anchor()
      : undefined;
  }

  override componentDidUpdate(before: Props, _: unknown, anchor: Anchor | undefined): void {
    this.place(before.loaded === this.props.loaded ? undefined : this.props.loaded.target, anchor);
  }

  private lines(): HTMLElement[] {
    return [...(this.view.current?.children ?? [])] as HTMLElement[];
  }

  private anchor(): Anchor | undefined {
    const top = this.view.current?.scrollTop ?? 0;
    const line = this.lines().find((each) => each.offsetTop + each.offsetHeight > top);
    return line && { offset: Number(line.dataset.offset), drop: line.offsetTop - top };
  }

  private place(target: LoadedLog["target"], anchor: Anchor | undefined): void {
    const view = this.view.current;
    if (view && target === "end") {
      view.scrollTop = view.scrollHeight;
    } else if (view && target !== "end") {
      const kept = target === undefined ? anchor : { offset: target, drop: view.clientHeight / 3 };
      const line = kept && this.lines().findLast((each) => Number(each.dataset.offset) <= kept.offset);
      if (line) {
        const mark = target === undefined ? null : line.querySelector("mark");
        const depth = mark ? mark.getBoundingClientRect().top - line.getBoundingClientRect().top : 0;
        view.scrollTop = line.offsetTop + depth - kept.drop;
      }
    }
  }

  render({ loaded, current, searchText, showsPrefixes, onScroll, onPick }: Props): JSX.Element {
    return (
      <div
        ref={this.view}
        class={showsPrefixes ? "lines" : "lines bare"}
        role="log"
        aria-label="Log"
        aria-live="off"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by the keyboard.
        tabIndex={0}
        onScroll={({ currentTarget: view }) =>
          onScroll(this.anchor()?.offset ?? 0, view.scrollTop, view.scrollHeight - view.scrollTop - view.clientHeight)
        }
      >
        {loaded.lines.map(({ offset, text }) => (
          <LogLine
            key={offset}
            offset={offset}
            text={text}
            isCurrent={offset === current}
            searchText={searchText}
            onPick={onPick}
          />
        ))}
      </div>
    );
  }
}
