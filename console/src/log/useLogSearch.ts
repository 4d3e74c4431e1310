import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../api/client";
import { LogSearch } from "./LogSearch";
import type { LogSource } from "./source";

interface Standing {
  report?: string;
  /** The offset of the line that was last found. */
  current?: number;
  sought?: string;
}

export interface Searching extends Standing {
  /** Goes on with the last search if the text is the same. No text means errors. */
  step: (text: string | undefined, by: 1 | -1) => Promise<void>;
  abandon: () => void;
}

export function useLogSearch(source: LogSource, onFound: (offset: number) => void): Searching {
  const search = useRef<LogSearch>();
  const [standing, setStanding] = useState<Standing>({});

  function abandon(): void {
    if (search.current) {
      search.current.isAbandoned = true;
    }
    search.current = undefined;
    setStanding({});
  }

  async function step(text: string | undefined, by: 1 | -1): Promise<void> {
    // One that found nothing starts over, since the log may have grown.
    if (!search.current || search.current.text !== text || standing.current === undefined) {
      abandon();
    }
    search.current ??= new LogSearch(source, text);
    const mine = search.current;
    const tell = (news: Standing): boolean => {
      setStanding((before) => (mine.isAbandoned ? before : news));
      return !mine.isAbandoned;
    };
    try {
      const match = await mine.step(by, (percent) => tell({ report: `Searching… ${percent}%` }));
      if (tell({ report: mine.describe(), current: match?.offset, sought: text }) && match) {
        onFound(match.offset);
      }
    } catch (fault) {
      tell({ report: messageOf(fault) });
    }
  }

  useEffect(() => abandon, []);
  return { ...standing, step, abandon };
}
