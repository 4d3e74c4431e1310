import type { JSX } from "preact";
import type { Resource } from "../../api/resource";
import type { AuditEntry } from "../../api/types";
import { enumLabel } from "../../format/text";
import { Loaded } from "../../widgets/Loaded";
import { Pager } from "../../widgets/Pager";
import { Table } from "../../widgets/Table";
import { Time } from "../../widgets/Time";

interface Props {
  page: Resource<{ items: AuditEntry[]; next?: string }>;
  showsProject?: boolean;
}

export function AuditLog({ page, showsProject }: Props): JSX.Element {
  return (
    <Loaded resource={page}>
      {({ items, next }) => (
        <>
          <div class="card">
            <Table
              rows={items}
              keyOf={(entry) => entry.id}
              columns={[
                { title: "When", cell: (entry) => <Time value={entry.time} /> },
                { title: "Who", cell: (entry) => entry.user },
                ...(showsProject ? [{ title: "Project", cell: (entry: AuditEntry) => entry.project }] : []),
                { title: "Kind", kind: "minor", cell: (entry) => enumLabel(entry.type) },
                { title: "What", cell: (entry) => entry.message },
              ]}
              empty="Nothing has been changed yet."
            />
          </div>
          <Pager next={next} />
        </>
      )}
    </Loaded>
  );
}
