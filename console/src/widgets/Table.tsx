import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { Empty } from "./Loaded";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ComponentChildren;
  /**
   * A minor column is hidden where there is little room. One of actions, or one with a mark, shows no title.
   * A long one goes under the others on a phone.
   */
  kind?: "minor" | "actions" | "mark" | "long";
  /** What to show in place of the title. */
  header?: ComponentChildren;
}

interface Props<Row> {
  rows: Row[];
  keyOf: (row: Row) => string | number;
  columns: Column<Row>[];
  /** What to show when there are no rows. */
  empty: ComponentChildren;
}

const ROWS_AT_A_TIME = 200;

/** On a phone, a row with more cells than this becomes a block of labelled values. */
const MAX_NARROW_COLUMNS = 3;

export function Table<Row>({ rows, keyOf, columns, empty }: Props<Row>): JSX.Element {
  const [limit, setLimit] = useState(ROWS_AT_A_TIME);
  if (rows.length === 0) {
    return <Empty>{empty}</Empty>;
  }
  const stacks =
    columns.filter(({ kind }) => kind !== "minor").length > MAX_NARROW_COLUMNS ||
    columns.some(({ kind }) => kind === "actions" || kind === "long");
  return (
    <div class={stacks ? "table stacks" : "table"}>
      <table>
        <thead>
          <tr>
            {columns.map(({ title, kind, header }) => (
              <th key={title} class={kind} scope="col">
                {header ?? <span class={kind === "actions" || kind === "mark" ? "unseen" : undefined}>{title}</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, limit).map((row) => (
            <tr key={keyOf(row)}>
              {columns.map(({ title, kind, cell }) => (
                <td key={title} class={kind} data-title={title}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > limit && (
        <button type="button" class="more" onClick={() => setLimit(limit + ROWS_AT_A_TIME)}>
          Show more of the {rows.length.toLocaleString()}
        </button>
      )}
    </div>
  );
}

export function PairTable({ pairs, empty }: { pairs: Record<string, string>; empty: ComponentChildren }): JSX.Element {
  return (
    <Table
      rows={Object.entries(pairs)}
      keyOf={([key]) => key}
      columns={[
        { title: "Key", cell: ([key]) => <code>{key}</code> },
        { title: "Value", cell: ([, value]) => <code class="value">{value}</code> },
      ]}
      empty={empty}
    />
  );
}
