import type { JSX } from "preact";
import type { Run } from "../../api/types";
import { describeOptions, keysOf } from "../../model/options";
import { Facts, Section } from "../../widgets/Page";
import { PairTable } from "../../widgets/Table";
import { LogicalTime } from "../../widgets/Time";

export function RunOptions({ run }: { run: Run }): JSX.Element {
  const options = run.options ?? {};
  return (
    <Section title="Options">
      <Facts
        facts={{
          Interval: (
            <>
              <LogicalTime value={run.intervalStart} zone={run.zone} /> to{" "}
              <LogicalTime value={run.intervalEnd} zone={run.zone} />
            </>
          ),
          ...describeOptions(options),
        }}
      />
      <PairTable pairs={keysOf(options)} empty="It was given no parameters." />
    </Section>
  );
}
