import type { JSX } from "preact";
import { currentUrlWith, useParameter } from "../navigation/location";

interface Props {
  next: string | number | undefined;
  words?: [first: string, further: string];
}

/** For a list that the server gives in pages, by the parameter "after". */
export function Pager({ next, words: [first, further] = ["Newest", "Older"] }: Props): JSX.Element {
  return (
    <nav class="pager" aria-label="Pages">
      {useParameter("after") && (
        <a class="button" href={currentUrlWith({ after: undefined })}>
          {first}
        </a>
      )}
      {next !== undefined && (
        <a class="button" href={currentUrlWith({ after: next })}>
          {further}
        </a>
      )}
    </nav>
  );
}
