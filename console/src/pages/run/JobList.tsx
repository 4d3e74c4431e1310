import type { JSX } from "preact";
import type { RunNode, Status } from "../../api/types";
import { containsText } from "../../format/text";
import { STATUS_STYLES } from "../../model/status";
import { currentUrlWith, useParameter } from "../../navigation/location";
import { StatusBadge } from "../../widgets/Badge";
import { Choice, Search } from "../../widgets/Search";
import { Table } from "../../widgets/Table";
import { Duration, Time } from "../../widgets/Time";

export function jobLink(job: string): string {
  return currentUrlWith({ job });
}

export function JobList({ nodes, selected }: { nodes: RunNode[]; selected: string | undefined }): JSX.Element {
  const search = useParameter("search");
  const only = useParameter("status");
  const counts = new Map<Status, number>(only && only in STATUS_STYLES ? [[only as Status, 0]] : []);
  for (const { status } of nodes) {
    counts.set(status, (counts.get(status) ?? 0) + 1);
  }
  const choices = [...counts].map(([status, count]): [string, string] => [
    status,
    `${STATUS_STYLES[status].word} (${count})`,
  ]);
  const start = (node: RunNode): number => (node.startTime ? Date.parse(node.startTime) : Number.MAX_SAFE_INTEGER);
  const rows = nodes
    .filter((node) => containsText(node.nestedId, search) && (!only || node.status === only))
    .sort((one, other) => start(one) - start(other));
  return (
    <div class="card">
      <div class="tools">
        <Search label="Filter jobs" />
        <Choice label="Status" parameter="status" choices={[["", `Any status (${nodes.length})`], ...choices]} />
      </div>
      <Table
        rows={rows}
        keyOf={(node) => node.nestedId}
        columns={[
          {
            title: "Job",
            cell: ({ nestedId }) => (
              <a href={jobLink(nestedId)} aria-current={nestedId === selected || undefined}>
                {nestedId}
              </a>
            ),
          },
          { title: "Status", cell: (node) => <StatusBadge status={node.status} reason={node.nodes && node.reason} /> },
          { title: "Took", cell: (node) => node.endTime !== node.startTime && <Duration of={node} /> },
          { title: "Started", kind: "minor", cell: (node) => <Time value={node.startTime} /> },
          { title: "Type", kind: "minor", cell: (node) => node.type },
          { title: "Why", kind: "minor", cell: (node) => <small>{node.reason}</small> },
        ]}
        empty="No job matches."
      />
    </div>
  );
}
