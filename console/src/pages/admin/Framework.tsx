import type { JSX } from "preact";
import { useList } from "../../api/resource";
import { containsText, enumLabel } from "../../format/text";
import { useParameter } from "../../navigation/location";
import { Badge } from "../../widgets/Badge";
import { Loaded } from "../../widgets/Loaded";
import { Section } from "../../widgets/Page";
import { Search } from "../../widgets/Search";
import { Table } from "../../widgets/Table";

const TONES = { ACTIVE: "good", READY: "quiet", UNSATISFIED: "wary", FAILED: "bad" } as const;

export function Framework(): JSX.Element {
  const bundles = useList("/framework", {});
  const search = useParameter("search");
  return (
    <Section title="Bundles and components" count={bundles.value?.length} actions={<Search label="Search bundles" />}>
      <Loaded resource={bundles}>
        {(all) => (
          <Table
            rows={all
              .filter(({ name, components }) =>
                containsText([name, ...components.map((component) => component.name)].join("\n"), search),
              )
              .sort((one, other) => Math.sign(other.components.length) - Math.sign(one.components.length))}
            keyOf={({ id }) => id}
            columns={[
              {
                title: "Bundle",
                cell: ({ name, version }) => (
                  <>
                    <strong>{name}</strong> <small>{version}</small>
                  </>
                ),
              },
              {
                title: "State",
                kind: "minor",
                cell: ({ state }) => <Badge tone={TONES[state]}>{enumLabel(state)}</Badge>,
              },
              {
                title: "Components",
                kind: "long",
                cell: ({ components }) =>
                  components.map(({ name, state, reason }) => (
                    <div key={name} class="component" title={name}>
                      <Badge tone={TONES[state]}>{enumLabel(state)}</Badge> {name.split(".").at(-1)}{" "}
                      <small>{reason}</small>
                    </div>
                  )),
              },
            ]}
            empty="No bundle matches the search."
          />
        )}
      </Loaded>
    </Section>
  );
}
