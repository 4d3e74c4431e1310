import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../api/client";
import { LogSearch } from "./LogSearch";
import type { LogSource } from "./source";

interface SearchState {
  report?: string;
  /** The offset of the line that was last found. */
  current?: number;
  searchText?: string;
}

export interface LogSearchHandle extends SearchState {
  /** Continues the last search if the text is the same. Without text, it searches for errors. */
  step: (text: string | undefined, by: 1 | -1) => Promise<void>;
  abandon: () => void;
}

export function useLogSearch(source: LogSource, onFound: (offset: number) => void): LogSearchHandle {
  const search = useRef<LogSearch>();
  const [searchState, setSearchState] = useState<SearchState>({});

  function abandon(): void {
    if (search.current) {
      search.current.isAbandoned = true;
    }
    search.current = undefined;
    setSearchState({});
  }

  async function step(text: string | undefined, by: 1 | -1): Promise<void> {
    // A search that found nothing starts again, because the log may have grown.
    if (!search.current || search.current.text !== text || searchState.current === undefined) {
      abandon();
    }
    search.current ??= new LogSearch(source, text);
    const mine = search.current;
    const tell = (update: SearchState): boolean => {
      setSearchState((before) => (mine.isAbandoned ? before : update));
      return !mine.isAbandoned;
    };
    try {
      const match = await mine.step(by, (percent) => tell({ report: `Searching… ${percent}%` }));
      if (tell({ report: mine.describe(), current: match?.offset, searchText: text }) && match) {
        onFound(match.offset);
      }
    } catch (error) {
      tell({ report: messageOf(error) });
    }
  }

  useEffect(() => abandon, []);
  return { ...searchState, step, abandon };
}
