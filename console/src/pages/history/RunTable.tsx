import type { ComponentChildren, JSX } from "preact";
import type { Run } from "../../api/types";
import { enumLabel } from "../../format/text";
import { flowLink, projectLink, runLink } from "../../navigation/links";
import { StatusBadge } from "../../widgets/Badge";
import { Table } from "../../widgets/Table";
import { Duration, Time } from "../../widgets/Time";

export function RunTable({ runs, empty }: { runs: Run[]; empty: ComponentChildren }): JSX.Element {
  return (
    <Table
      rows={runs}
      keyOf={(run) => run.id}
      columns={[
        {
          title: "Run",
          cell: (run) => (
            <a class="figure" href={runLink(run.id)}>
              #{run.id}
            </a>
          ),
        },
        {
          title: "Status",
          cell: (run) => (
            <a href={runLink(run.id)} title={run.reason} tabIndex={-1}>
              <StatusBadge status={run.status} reason={run.reason} />
            </a>
          ),
        },
        { title: "Flow", cell: (run) => <a href={flowLink(run)}>{run.flow}</a> },
        { title: "Project", kind: "minor", cell: (run) => <a href={projectLink(run.project)}>{run.project}</a> },
        { title: "Submitted", kind: "minor", cell: (run) => <Time value={run.submitTime} /> },
        { title: "Took", kind: "minor", cell: (run) => <Duration of={run} /> },
        { title: "For", kind: "minor", cell: (run) => <Time value={run.logicalTime} /> },
        { title: "Started by", kind: "minor", cell: startedBy },
      ]}
      empty={empty}
    />
  );
}

export function startedBy(run: Run): string {
  if (run.calledBy) {
    return `Run ${run.calledBy.run}, as ${run.submitUser}`;
  }
  return run.source === "MANUAL" ? run.submitUser : `${enumLabel(run.source)}, as ${run.submitUser}`;
}
