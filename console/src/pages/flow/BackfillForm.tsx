import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { ask, send } from "../../api/client";
import { useList } from "../../api/resource";
import type { components } from "../../api/schema";
import type { BackfillRequest, FlowName } from "../../api/types";
import { describeTiming } from "../../format/timing";
import { counted } from "../../format/words";
import { closeForm, Dialog } from "../../forms/Dialog";
import type { Entries } from "../../forms/Entries";
import { Form } from "../../forms/Form";
import { Field, PairFields, SelectField, TickField } from "../../forms/fields";
import { amend } from "../../navigation/location";
import { Time } from "../../widgets/Time";

type Choice = NonNullable<BackfillRequest["choice"]>;
type Plan = components["schemas"]["BackfillPlan"];

const WAITS_SHOWN = 10;

const CHOICES: Record<Choice, string> = {
  MISSING: "Those that are not done",
  FAILED: "Those that failed",
  ALL: "All of them",
};

/** It shows the runs that it would start, and starts them at the second press. */
export function BackfillForm({ name }: { name: FlowName }): JSX.Element {
  const schedules =
    useList("/schedules", { project: name.project }).value?.filter(({ flow }) => flow === name.flow) ?? [];
  const [plan, setPlan] = useState<Plan>();
  const times = plan?.times;
  const waitsForFlows = schedules.some(({ setting }) => setting.conditions?.some(({ type }) => type === "flow"));

  async function submit(entries: Entries): Promise<void> {
    const request: BackfillRequest = {
      from: entries.text("from"),
      to: entries.text("to"),
      schedule: entries.optional("schedule"),
      choice: entries.optional<Choice>("choice"),
      parallel: entries.number("parallel"),
      isNewestFirst: entries.isTicked("isNewestFirst"),
      ignoresConditions: entries.isTicked("ignoresConditions"),
      parameters: entries.pairs("parameters"),
    };
    if (times?.length) {
      await send("post", "/projects/{project}/flows/{flow}/backfills", name, { ...request, isConfirmed: true });
      amend({ tab: "backfills" });
      closeForm();
    } else {
      setPlan(await ask("post", "/projects/{project}/flows/{flow}/backfills/plan", name, request));
    }
  }

  return (
    <Dialog title={`Backfill ${name.flow}`}>
      <Form
        verb={times?.length ? `Start ${counted(times.length, "run")}` : "Preview"}
        onSubmit={submit}
        onEdit={() => setPlan(undefined)}
      >
        <div class="row">
          <Field label="From" name="from" type="date" required hint="Days are in the schedule's zone." />
          <Field label="To" name="to" type="date" required hint="That day is included." />
        </div>
        {schedules.length > 0 ? (
          <SelectField
            label="The ticks of"
            name="schedule"
            choices={Object.fromEntries(
              schedules.map((each) => [each.name, `${each.name}: ${describeTiming(each.setting)}`]),
            )}
          />
        ) : (
          <small>The flow has no schedule, so it gets a run for each midnight.</small>
        )}
        <div class="row">
          <SelectField label="Which ticks" name="choice" choices={CHOICES} />
          <Field label="Runs at once" name="parallel" type="number" min={1} initial={1} />
        </div>
        <TickField label="Newest first" name="isNewestFirst" />
        {waitsForFlows && <TickField label="Go ahead without the flows that it waits for" name="ignoresConditions" />}
        <PairFields label="Parameters" name="parameters" />
        {times && (
          <p class="callout busy" role="status">
            {times.length === 0 ? (
              "No tick in these days needs a run."
            ) : (
              <>
                {counted(times.length, "run")}, for <Time value={times[0]} /> to <Time value={times.at(-1)} />.
              </>
            )}
          </p>
        )}
        {plan && plan.waiting.length > 0 && <Waits waits={plan.waiting} />}
      </Form>
    </Dialog>
  );
}

function Waits({ waits }: { waits: Plan["waiting"] }): JSX.Element {
  return (
    <div class="callout wary" role="status">
      {counted(waits.length, "run")} would wait. Runs start in order, so the ones after them wait too.
      <ul>
        {waits.slice(0, WAITS_SHOWN).map(({ time, reason }) => (
          <li key={time}>
            <Time value={time} />: {reason}
          </li>
        ))}
        {waits.length > WAITS_SHOWN && <li>And {waits.length - WAITS_SHOWN} more.</li>}
      </ul>
    </div>
  );
}
