import type { JSX } from "preact";
import type { Run } from "../../api/types";
import { enumLabel } from "../../format/text";
import { Facts, Section } from "../../widgets/Page";
import { PairTable } from "../../widgets/Table";
import { Time } from "../../widgets/Time";
import { FAILURE_ACTIONS } from "../flow/options";

export function RunOptions({ run }: { run: Run }): JSX.Element {
  const options = run.options ?? {};
  const ofNodes = Object.entries(options.nodeProperties ?? {}).flatMap(([node, pairs]) =>
    Object.entries(pairs).map(([key, value]) => [`${key} (in ${node})`, value]),
  );
  return (
    <Section title="Options">
      <Facts
        facts={{
          Interval: (
            <>
              <Time value={run.intervalStart} /> to <Time value={run.intervalEnd} />
            </>
          ),
          "When a job fails": options.failureAction ? FAILURE_ACTIONS[options.failureAction] : "As the flow says",
          Concurrency: options.concurrency && enumLabel(options.concurrency),
          Disabled: options.disabled?.join(", "),
          "Mail on failure": options.failureEmails?.join(", "),
          "Mail on success": options.successEmails?.join(", "),
          SLAs: options.slas?.map(({ job, within }) => `${job ?? "The run"} within ${within}`).join("; "),
        }}
      />
      <PairTable
        pairs={{ ...options.parameters, ...Object.fromEntries(ofNodes) }}
        empty="It was given no parameters."
      />
    </Section>
  );
}
