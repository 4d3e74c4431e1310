import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { enumLabel } from "../format/text";
import { replaceQuery, useParameter } from "../navigation/location";

const PAUSE_MILLIS = 200;

/** A filter that is kept in the address. */
export function Search({
  label,
  parameter = "search",
  list,
}: {
  label: string;
  parameter?: string;
  list?: string;
}): JSX.Element {
  const applied = useParameter(parameter) ?? "";
  const [typed, setTyped] = useState<string>();
  const timer = useRef<number>();
  useEffect(() => () => clearTimeout(timer.current), []);

  function type(text: string): void {
    setTyped(text);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => {
      replaceQuery({ [parameter]: text || undefined });
      setTyped(undefined);
    }, PAUSE_MILLIS);
  }

  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      list={list}
      autocomplete="off"
      value={typed ?? applied}
      onInput={(event) => type(event.currentTarget.value)}
    />
  );
}

interface ChoiceProps {
  label: string;
  parameter: string;
  /** The title of each option, by its value. */
  choices: [value: string, title: string][];
  fallback?: string;
}

export function Choice({ label, parameter, choices, fallback = "" }: ChoiceProps): JSX.Element {
  const chosen = useParameter(parameter) ?? fallback;
  const all = choices.some(([value]) => value === chosen)
    ? choices
    : [...choices, [chosen, chosen.split(",").map(enumLabel).join(", ")]];
  return (
    <select
      aria-label={label}
      value={chosen}
      onChange={(event) => replaceQuery({ [parameter]: event.currentTarget.value || undefined })}
    >
      {all.map(([value, title]) => (
        <option key={value} value={value}>
          {title}
        </option>
      ))}
    </select>
  );
}
