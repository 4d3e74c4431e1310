import type { JSX } from "preact";
import { useList } from "../../api/resource";
import { containsText } from "../../format/text";
import { flowLink } from "../../navigation/links";
import { useParameter } from "../../navigation/location";
import { Badge, RunSquare } from "../../widgets/Badge";
import { Loaded } from "../../widgets/Loaded";
import { Section } from "../../widgets/Page";
import { Search } from "../../widgets/Search";
import { Table } from "../../widgets/Table";
import { Duration, RelativeTime } from "../../widgets/Time";

export function Flows({ project }: { project: string }): JSX.Element {
  const flows = useList("/projects/{project}/flows", { project }, "live");
  const search = useParameter("search");
  return (
    <Section title="Flows" count={flows.value?.length} actions={<Search label="Search flows" />}>
      <Loaded resource={flows}>
        {(all) => (
          <Table
            rows={all.filter(({ name }) => containsText(name, search))}
            keyOf={({ name }) => name}
            columns={[
              {
                title: "Flow",
                cell: ({ name, lock, description }) => (
                  <>
                    <a href={flowLink({ project, flow: name })}>
                      <strong>{name}</strong>
                    </a>{" "}
                    {lock !== undefined && <Badge tone="wary">Locked</Badge>}
                    {description && <small class="summary">{description}</small>}
                  </>
                ),
              },
              {
                title: "Last runs",
                cell: ({ runs }) => (
                  <span class="squares">
                    {runs.toReversed().map((run) => (
                      <RunSquare key={run.id} run={run} />
                    ))}
                  </span>
                ),
              },
              {
                title: "Latest",
                kind: "minor",
                cell: ({ runs: [run] }) => (run ? <RelativeTime value={run.submitTime} /> : "Never run"),
              },
              { title: "Took", kind: "minor", cell: ({ runs: [run] }) => run && <Duration of={run} /> },
              {
                title: "Actions",
                kind: "actions",
                cell: ({ name }) => (
                  <a class="button" href={flowLink({ project, flow: name }, { form: "run" })}>
                    Run
                  </a>
                ),
              },
            ]}
            empty={
              search
                ? "No flow matches the search."
                : "No flows yet. Drop a zip of .flow or .job files anywhere on this page."
            }
          />
        )}
      </Loaded>
    </Section>
  );
}
