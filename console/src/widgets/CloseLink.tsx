import { X } from "lucide-preact";
import type { JSX } from "preact";
import { currentUrlWith } from "../navigation/location";

/** Closes a panel, or removes a filter, by removing its parameters from the URL. */
export function CloseLink({ parameters, label = "Close" }: { parameters: string[]; label?: string }): JSX.Element {
  return (
    <a
      class="button plain"
      aria-label={label}
      href={currentUrlWith(Object.fromEntries(parameters.map((name) => [name, undefined])))}
    >
      <X />
    </a>
  );
}
