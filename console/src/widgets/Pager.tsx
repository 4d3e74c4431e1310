import type { JSX } from "preact";
import { currentUrlWith, useParameter } from "../navigation/location";

interface Props {
  next: string | number | undefined;
  words?: [first: string, further: string];
  parameter?: string;
}

/** For a list that the server gives in pages. */
export function Pager({
  next,
  words: [first, further] = ["Newest", "Older"],
  parameter = "after",
}: Props): JSX.Element {
  return (
    <nav class="pager" aria-label={`Pages: ${further}`}>
      {useParameter(parameter) && (
        <a class="button" href={currentUrlWith({ [parameter]: undefined })}>
          {first}
        </a>
      )}
      {next !== undefined && (
        <a class="button" href={currentUrlWith({ [parameter]: next })}>
          {further}
        </a>
      )}
    </nav>
  );
}
