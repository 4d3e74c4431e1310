import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { Empty } from "./Loaded";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ComponentChildren;
  /** A minor column is hidden on a phone. The column of actions shows no title. */
  kind?: "minor" | "actions";
}

interface Props<Row> {
  rows: Row[];
  keyOf: (row: Row) => string | number;
  columns: Column<Row>[];
  /** What to show when there are no rows. */
  empty: ComponentChildren;
}

const ROWS_AT_A_TIME = 200;

export function Table<Row>({ rows, keyOf, columns, empty }: Props<Row>): JSX.Element {
  const [limit, setLimit] = useState(ROWS_AT_A_TIME);
  if (rows.length === 0) {
    return <Empty>{empty}</Empty>;
  }
  return (
    <div class="table">
      <table>
        <thead>
          <tr>
            {columns.map(({ title, kind }) => (
              <th key={title} class={kind} scope="col">
                <span class={kind === "actions" ? "unseen" : undefined}>{title}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, limit).map((row) => (
            <tr key={keyOf(row)}>
              {columns.map(({ title, kind, cell }) => (
                <td key={title} class={kind}>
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
