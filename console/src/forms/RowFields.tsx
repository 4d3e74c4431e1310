import { Plus, Trash2 } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";

interface Props<Item> {
  /** What one row is, such as "SLA". */
  noun: string;
  name: string;
  addLabel: string;
  initial: Item[];
  /** Gets no item for a row that was added, and the prefix for the names of the row's fields. */
  children: (item: Item | undefined, prefix: string) => ComponentChildren;
}

/** A list of groups of fields, to which the user can add. */
export function RowFields<Item>({ noun, name, addLabel, initial, children }: Props<Item>): JSX.Element {
  const [ids, setIds] = useState(() => initial.map((_, position) => position));
  const nextId = useRef(initial.length);
  const list = useRef<HTMLDivElement>(null);

  function add(): void {
    setIds([...ids, nextId.current++]);
    setTimeout(() =>
      list.current?.querySelector<HTMLElement>("fieldset:last-of-type :is(select, input:not([type=hidden]))")?.focus(),
    );
  }

  return (
    <div class="rows" ref={list}>
      {ids.map((id, position) => (
        <fieldset key={id} aria-label={`${noun} ${position + 1}`}>
          <input type="hidden" name={name} value={id} />
          <div class="row">{children(initial[id], `${name}.${id}.`)}</div>
          <button
            type="button"
            class="plain"
            aria-label={`Remove ${noun} ${position + 1}`}
            onClick={() => setIds(ids.filter((other) => other !== id))}
          >
            <Trash2 />
          </button>
        </fieldset>
      ))}
      <button type="button" onClick={add}>
        <Plus /> {addLabel}
      </button>
    </div>
  );
}
