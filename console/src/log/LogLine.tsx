import Anser from "anser";
import { Component, type ComponentChildren, type JSX } from "preact";

/** The time, the source and the level, which the server puts before each line. */
const PREFIX = /^\S+ \S+ \S+ .*? (DEBUG|INFO|WARN|ERROR) - /;

interface Props {
  offset: number;
  text: string;
  isCurrent: boolean;
  searchText: string | undefined;
  onPick: (offset: number) => void;
}

export class LogLine extends Component<Props> {
  override shouldComponentUpdate(next: Props): boolean {
    return (
      next.text !== this.props.text ||
      next.isCurrent !== this.props.isCurrent ||
      next.searchText !== this.props.searchText
    );
  }

  render({ offset, text, isCurrent, searchText, onPick }: Props): JSX.Element {
    const [prefix = "", level = "INFO"] = PREFIX.exec(text) ?? [];
    return (
      <div class={`line ${level.toLowerCase()}`} data-offset={offset} aria-current={isCurrent || undefined}>
        <button
          type="button"
          class="pick"
          tabIndex={-1}
          title="Link to this line"
          aria-label="Link to this line"
          onClick={() => onPick(offset)}
        />
        <span class="prefix">{prefix}</span>
        {level === "ERROR" || level === "WARN" ? <span class="level">{level} </span> : null}
        {coloured(text.slice(prefix.length), searchText)}
      </div>
    );
  }
}

function coloured(text: string, searchText: string | undefined): ComponentChildren {
  if (!text.includes("\u001b")) {
    return marked(text, searchText);
  }
  return Anser.ansiToJson(text, { json: true, use_classes: true, remove_empty: true }).map((part, position) => (
    <span
      key={position}
      class={part.decorations.join(" ")}
      style={{ color: colourOf(part.fg, part.fg_truecolor), background: colourOf(part.bg, part.bg_truecolor) }}
    >
      {marked(part.content, searchText)}
    </span>
  ));
}

/** The sixteen named ANSI colours come from the style sheet, so that they are readable on the log's background. */
function colourOf(name: string | null, exact: string | null): string | undefined {
  const entry = /^ansi-palette-(\d+)$/.exec(name ?? "")?.[1];
  if (entry !== undefined) {
    return `rgb(${Anser.ansiToJson(`\u001b[38;5;${entry}m.`, { remove_empty: true })[0]?.fg})`;
  }
  return exact ? `rgb(${exact})` : name ? `var(--${name})` : undefined;
}

function marked(text: string, searchText: string | undefined): ComponentChildren {
  if (!searchText) {
    return text;
  }
  const pattern = new RegExp(`(${searchText.replace(/[^\w\s]/g, "\\$&")})`, "i");
  return text.split(pattern).map((part, position) => (position % 2 === 1 ? <mark key={position}>{part}</mark> : part));
}
