import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Status } from "../api/types";
import { formatSize } from "../format/text";
import { isFinal } from "../model/status";
import { replaceQuery, useParameter } from "../navigation/location";
import { useObservable } from "../state/Observable";
import { Alert } from "../widgets/Loaded";
import { followLog } from "./follow";
import { LogLines } from "./LogLines";
import { LogWindow } from "./LogWindow";
import type { LogSource } from "./source";
import { useLinkedLine } from "./useLinkedLine";
import { useLogSearch } from "./useLogSearch";

const RETRY_MILLIS = 3000;
const READ_AHEAD_PIXELS = 1500;

interface Props {
  source: LogSource;
  /** The status of the run or attempt that writes the log. A failed one opens at its first error. */
  status: Status;
}

export function LogView(props: Props): JSX.Element {
  return <View key={props.source.address} {...props} />;
}

function View({ source, status }: Props): JSX.Element {
  const [log] = useState(() => new LogWindow(source));
  const loaded = useObservable(log.loaded);
  const follows = useRef(true);
  const [place, setPlace] = useState<number>();
  const linked = useParameter(source.findParameter);
  const [text, setText] = useState(linked ?? "");
  const [showsPrefixes, setShowsPrefixes] = useState(false);
  const search = useLogSearch(source, jump);
  const [linkedLine, linkTo] = useLinkedLine(source);
  const isLive = !isFinal(status);
  const hasError = loaded?.error !== undefined;

  function jump(target: number | "end"): void {
    follows.current = target === "end";
    setPlace(target === "end" ? undefined : target);
    void log.jump(target);
  }

  function travel(target: number | "end"): void {
    search.abandon();
    jump(target);
  }

  function find(by: 1 | -1): void {
    replaceQuery({ [source.findParameter]: text || undefined });
    if (text) {
      void search.step(text, by);
    } else {
      search.abandon();
    }
  }

  function scroll(offset: number, above: number, below: number): void {
    const isLast = loaded === undefined || loaded.end >= loaded.size;
    follows.current = below < 4 && (isLast || follows.current);
    setPlace(follows.current ? undefined : offset);
    if (above < READ_AHEAD_PIXELS && above < below) {
      log.extendBack();
    } else if (below < READ_AHEAD_PIXELS && !isLast) {
      log.extendForward(follows.current);
    }
  }

  useEffect(() => {
    if (follows.current && linkedLine !== undefined && !loaded) {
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

  const isStreaming = isLive && loaded !== undefined && place === undefined && !hasError;
  useEffect(() => (isStreaming ? followLog(source, log) : undefined), [log, isStreaming]);

  useEffect(() => {
    const timer = hasError
      ? setInterval(() => document.hidden || log.extendForward(follows.current), RETRY_MILLIS)
      : undefined;
    return () => clearInterval(timer);
  }, [log, hasError]);

  const size = loaded?.size ?? 0;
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
          {search.current !== undefined && search.searchText === undefined ? "Next error" : "First error"}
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
      {loaded?.error && <Alert>{loaded.error}</Alert>}
      {loaded && loaded.lines.length > 0 ? (
        <LogLines
          loaded={loaded}
          current={search.current ?? linkedLine}
          searchText={search.searchText}
          showsPrefixes={showsPrefixes}
          onScroll={scroll}
          onPick={(offset) => {
            search.abandon();
            linkTo(offset);
          }}
        />
      ) : (
        <div class="lines silent">
          {!loaded ? "Loading…" : isLive ? "Nothing has been written yet." : "Nothing was written."}
        </div>
      )}
      {loaded && (loaded.end < size || (loaded.lines[0]?.offset ?? 0) > 0) && (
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
