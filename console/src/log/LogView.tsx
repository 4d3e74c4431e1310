import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Status } from "../api/types";
import { formatSize } from "../format/words";
import { isFinal } from "../model/status";
import { amend, useParameter } from "../navigation/location";
import { useCell } from "../state/Cell";
import { Alert } from "../widgets/Loaded";
import { LogLines } from "./LogLines";
import { LogWindow } from "./LogWindow";
import type { LogSource } from "./source";
import { useLinkedLine } from "./useLinkedLine";
import { useLogSearch } from "./useLogSearch";

/** A tail is polled and not streamed, so that it can skip what a flood leaves no time to show. */
const TAIL_MILLIS = 300;
const READ_AHEAD_PIXELS = 1500;

interface Props {
  source: LogSource;
  /** Of what writes the log. One that has failed opens at its first error. */
  status: Status;
}

export function LogView(props: Props): JSX.Element {
  return <View key={props.source.address} {...props} />;
}

function View({ source, status }: Props): JSX.Element {
  const [log] = useState(() => new LogWindow(source));
  const portion = useCell(log.portion);
  const follows = useRef(true);
  const [place, setPlace] = useState<number>();
  const linked = useParameter("find");
  const [text, setText] = useState(linked ?? "");
  const [showsPrefixes, setShowsPrefixes] = useState(false);
  const search = useLogSearch(source, jump);
  const [linkedLine, linkTo] = useLinkedLine(source);
  const isLive = !isFinal(status);
  const isTroubled = portion?.fault !== undefined;

  function jump(aim: number | "end"): void {
    follows.current = aim === "end";
    setPlace(aim === "end" ? undefined : aim);
    log.jump(aim);
  }

  function travel(aim: number | "end"): void {
    search.abandon();
    jump(aim);
  }

  function find(by: 1 | -1): void {
    amend({ find: text || undefined });
    if (text) {
      void search.step(text, by);
    } else {
      search.abandon();
    }
  }

  function scroll(offset: number, above: number, below: number): void {
    const isLast = portion === undefined || portion.end >= portion.size;
    follows.current = below < 4 && (isLast || follows.current);
    setPlace(follows.current ? undefined : offset);
    if (above < READ_AHEAD_PIXELS && above < below) {
      log.extendBack();
    } else if (below < READ_AHEAD_PIXELS && !isLast) {
      log.extendForward(follows.current);
    }
  }

  useEffect(() => {
    if (follows.current && linkedLine !== undefined && !portion) {
      jump(linkedLine);
    } else if (follows.current) {
      jump("end");
      if (linked || status === "FAILED") {
        void search.step(linked, 1);
      }
    } else {
      log.extendForward(false);
    }
  }, [status]);

  useEffect(() => {
    const tail = (): void =>
      void (document.hidden || ((follows.current || isTroubled) && log.extendForward(follows.current)));
    const timer = isLive || isTroubled ? setInterval(tail, isTroubled ? 10 * TAIL_MILLIS : TAIL_MILLIS) : undefined;
    return () => clearInterval(timer);
  }, [log, isLive, isTroubled]);

  const size = portion?.size ?? 0;
  return (
    <div class="log">
      <div class="tools">
        <input
          type="search"
          aria-label="Search the log"
          placeholder="Search the log"
          title="Enter finds the next line, and Shift+Enter the one before"
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && find(event.shiftKey ? -1 : 1)}
        />
        <button type="button" onClick={() => search.step(undefined, 1)}>
          {search.current !== undefined && search.sought === undefined ? "Next error" : "First error"}
        </button>
        <span role="status">{search.report}</span>
        <button type="button" onClick={() => travel(0)}>
          Start
        </button>
        <button type="button" aria-pressed={isLive ? place === undefined : undefined} onClick={() => travel("end")}>
          {isLive ? "Follow" : "End"}
        </button>
        <button type="button" aria-pressed={showsPrefixes} onClick={() => setShowsPrefixes(!showsPrefixes)}>
          Times
        </button>
        <a class="button" href={source.address} download>
          Download <small>{formatSize(size)}</small>
        </a>
      </div>
      {portion?.fault && <Alert>{portion.fault}</Alert>}
      {portion && portion.lines.length > 0 ? (
        <LogLines
          portion={portion}
          current={search.current ?? linkedLine}
          sought={search.sought}
          showsPrefixes={showsPrefixes}
          onScroll={scroll}
          onPick={(offset) => {
            search.abandon();
            linkTo(offset);
          }}
        />
      ) : (
        <div class="lines silent">
          {!portion ? "Loading…" : isLive ? "Nothing has been written yet." : "Nothing was written."}
        </div>
      )}
      {portion && (portion.end < size || (portion.lines[0]?.offset ?? 0) > 0) && (
        <input
          type="range"
          aria-label="Place in the log"
          max={1000}
          value={Math.round((1000 * (place ?? size)) / size)}
          onInput={({ currentTarget: { valueAsNumber: share } }) =>
            travel(share === 1000 ? "end" : Math.floor((size * share) / 1000))
          }
        />
      )}
    </div>
  );
}
