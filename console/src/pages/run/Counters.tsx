import type { JSX } from "preact";
import type { Details } from "../../api/types";
import { Table } from "../../widgets/Table";

export function Counters({ counters }: { counters: Details["counters"] }): JSX.Element {
  const rows = Object.entries(counters).flatMap(([group, values]) =>
    Object.entries(values).map(([name, value]) => ({ group, name, value })),
  );
  return (
    <Table
      rows={rows}
      keyOf={({ group, name }) => `${group}\n${name}`}
      columns={[
        { title: "Counter", cell: ({ name }) => name },
        { title: "Value", cell: ({ value }) => <span class="figure">{value.toLocaleString()}</span> },
        { title: "Group", cell: ({ group }) => <small>{group}</small> },
      ]}
      empty="It has no counters."
    />
  );
}
