import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { request, send } from "../../api/client";
import { useGet, useList } from "../../api/resource";
import type { components } from "../../api/schema";
import type { BackfillRequest, FlowName, ParameterList } from "../../api/types";
import { pluralize } from "../../format/text";
import { describeTiming } from "../../format/timing";
import { closeForm, Dialog } from "../../forms/Dialog";
import { Form } from "../../forms/Form";
import type { FormValues } from "../../forms/FormValues";
import { CheckboxField, Field, SelectField } from "../../forms/fields";
import { replaceQuery, useLocation } from "../../navigation/location";
import { LogicalTime } from "../../widgets/Time";
import { ParameterFields, readParameters, WithParameters } from "../options/ParameterFields";

type Choice = NonNullable<BackfillRequest["choice"]>;
type Plan = components["schemas"]["BackfillPlan"];

const WAITS_SHOWN = 10;

export const TICK_CHOICES: Record<Choice, string> = {
  MISSING: "Those that are not done",
  FAILED: "Those that failed",
  ALL: "All of them",
};

export function BackfillForm({ name }: { name: FlowName }): JSX.Element {
  return (
    <Dialog title={`Backfill ${name.flow}`}>
      <WithParameters name={name}>{(list) => <Fields name={name} list={list} />}</WithParameters>
    </Dialog>
  );
}

/** The first submit previews the runs, and the second starts them. */
function Fields({ name, list }: { name: FlowName; list: ParameterList }): JSX.Element {
  const schedules =
    useList("/schedules", { project: name.project }).value?.filter(({ flow }) => flow === name.flow) ?? [];
  const [plan, setPlan] = useState<Plan>();
  // The calendar puts its selection in the URL.
  const { from, to, item = "", schedule: selected } = Object.fromEntries(useLocation().searchParams);
  const [chosen, choose] = useState(selected);
  const schedule = schedules.find((each) => each.name === chosen) ?? schedules[0];
  const times = plan?.times;
  const zone = useGet("/projects/{project}/flows/{flow}/calendar", { ...name, schedule: schedule?.name, days: 1 }).value
    ?.zone;
  const waitsForFlows = schedules.some(({ setting }) => setting.conditions?.some(({ type }) => type === "flow"));

  async function submit(formValues: FormValues): Promise<void> {
    const backfill: BackfillRequest = {
      from: formValues.text("from"),
      to: formValues.text("to"),
      schedule: formValues.optional("schedule"),
      choice: formValues.optional<Choice>("choice"),
      parallel: formValues.number("parallel"),
      isNewestFirst: formValues.isChecked("isNewestFirst"),
      ignoresConditions: formValues.isChecked("ignoresConditions"),
      parameters: readParameters(formValues, list),
    };
    if (times?.length) {
      await send("post", "/projects/{project}/flows/{flow}/backfills", name, { ...backfill, isConfirmed: true });
      replaceQuery({ tab: "backfills" });
      closeForm();
    } else {
      setPlan(await request("post", "/projects/{project}/flows/{flow}/backfills/plan", name, backfill));
    }
  }

  return (
    <Form
      submitLabel={times?.length ? `Start ${pluralize(times.length, "run")}` : "Preview"}
      needs="EXECUTE"
      onSubmit={submit}
      onEdit={(formValues) => {
        setPlan(undefined);
        choose(formValues.optional("schedule"));
      }}
    >
      <div class="row">
        <Field
          label="From"
          name="from"
          type="date"
          initial={from}
          required
          hint={`Days are in ${zone ?? "the schedule's zone"}.`}
        />
        <Field label="To" name="to" type="date" initial={to} required hint="That day is included." />
      </div>
      {schedules.length > 0 ? (
        <SelectField
          label="The ticks of"
          name="schedule"
          initial={schedule?.name}
          choices={Object.fromEntries(
            schedules.map((each) => [each.name, `${each.name}: ${describeTiming(each.setting)}`]),
          )}
        />
      ) : (
        <small>The flow has no schedule, so it gets a run for each midnight.</small>
      )}
      <div class="row">
        <SelectField
          label="Which ticks"
          name="choice"
          initial={item in TICK_CHOICES ? item : undefined}
          choices={TICK_CHOICES}
        />
        <Field label="Runs at once" name="parallel" type="number" min={1} initial={1} />
      </div>
      <CheckboxField label="Newest first" name="isNewestFirst" />
      {waitsForFlows && <CheckboxField label="Go ahead without the flows that it waits for" name="ignoresConditions" />}
      <ParameterFields list={list} inherited={schedule?.setting.options?.parameters} isRecurring />
      {times && (
        <p class="callout busy" role="status">
          {times.length === 0 ? (
            "No tick in these days needs a run."
          ) : (
            <>
              {pluralize(times.length, "run")}, for <LogicalTime value={times[0] ?? ""} zone={zone} /> to{" "}
              <LogicalTime value={times.at(-1) ?? ""} zone={zone} />.
            </>
          )}
        </p>
      )}
      {plan && plan.waiting.length > 0 && <Waits waits={plan.waiting} zone={zone} />}
    </Form>
  );
}

function Waits({ waits, zone }: { waits: Plan["waiting"]; zone: string | undefined }): JSX.Element {
  return (
    <div class="callout wary" role="status">
      {pluralize(waits.length, "run")} would wait. Runs start in order, so the ones after them wait too.
      <ul>
        {waits.slice(0, WAITS_SHOWN).map(({ time, reason }) => (
          <li key={time}>
            <LogicalTime value={time} zone={zone} />: {reason}
          </li>
        ))}
        {waits.length > WAITS_SHOWN && <li>And {waits.length - WAITS_SHOWN} more.</li>}
      </ul>
    </div>
  );
}
