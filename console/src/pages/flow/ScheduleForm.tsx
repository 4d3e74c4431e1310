import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { request, send } from "../../api/client";
import { useList, useResource } from "../../api/resource";
import type { FlowName, ParameterList, Schedule, ScheduleSetting } from "../../api/types";
import { formatWithWeekday, VIEWER_ZONE } from "../../format/time";
import { describeTiming } from "../../format/timing";
import { closeForm, Dialog } from "../../forms/Dialog";
import { Form } from "../../forms/Form";
import type { FormValues } from "../../forms/FormValues";
import { Field, SelectField } from "../../forms/fields";
import { replaceQuery } from "../../navigation/location";
import { Loaded } from "../../widgets/Loaded";
import { OptionFields, readOptions, refuseMasks } from "./options";
import { WithParameters } from "./ParameterFields";

type Missed = NonNullable<ScheduleSetting["missed"]>;

export const MISSED: Record<Missed, string> = { LATEST: "Run the latest", NONE: "Run none", ALL: "Run them all" };

const PAUSE_MILLIS = 400;

export function ScheduleForm({ name, edited }: { name: FlowName; edited: string | undefined }): JSX.Element {
  const schedules = useList("/schedules", { project: name.project });
  return (
    <Dialog title={`Schedule ${name.flow}`}>
      <Loaded resource={schedules}>
        {(all) => {
          const own = all.filter(({ flow }) => flow === name.flow);
          const before = own.find((schedule) => schedule.name === edited);
          return (
            <WithParameters name={name}>
              {(list) => (
                <Fields
                  key={JSON.stringify(before?.setting)}
                  flow={name}
                  before={before}
                  taken={own.map((schedule) => schedule.name)}
                  list={list}
                />
              )}
            </WithParameters>
          );
        }}
      </Loaded>
    </Dialog>
  );
}

function Fields({
  flow,
  before,
  taken,
  list,
}: {
  flow: FlowName;
  before: Schedule | undefined;
  taken: string[];
  list: ParameterList;
}): JSX.Element {
  const initial: ScheduleSetting = before?.setting ?? { cron: "0 4 * * *", zone: VIEWER_ZONE };
  const options = initial.options ?? {};
  const [timing, setTiming] = useState(timingOf(initial));

  function read(formValues: FormValues): ScheduleSetting {
    const when = formValues.optional("when");
    const isPeriod = /^\d+[a-zM]$/.test(when ?? "");
    return {
      cron: isPeriod ? undefined : when,
      period: isPeriod ? when : undefined,
      zone: formValues.optional("zone"),
      start: formValues.optional("start"),
      end: formValues.optional("end"),
    };
  }

  async function save(formValues: FormValues): Promise<void> {
    const name = formValues.text("name");
    if (!before && taken.includes(name)) {
      throw new Error(`The flow has a schedule named ${name}. Edit that, or choose another name.`);
    }
    const chosen = readOptions(formValues, options, list);
    // Options that are left out stay as they are, with their secrets.
    const isSame = before && JSON.stringify(chosen) === JSON.stringify({ parameters: {}, ...options });
    const setting = {
      ...initial,
      ...read(formValues),
      missed: formValues.optional<Missed>("missed"),
      deadline: formValues.optional("deadline"),
      isPaused: undefined,
      options: isSame ? undefined : chosen,
    };
    refuseMasks(setting);
    await send("put", "/projects/{project}/flows/{flow}/schedules/{name}", { ...flow, name }, setting);
    replaceQuery({ tab: "schedules" });
    closeForm();
  }

  return (
    <Form submitLabel="Save" onSubmit={save} onEdit={(formValues) => setTiming(read(formValues))}>
      <div class="row">
        <Field
          label="When"
          name="when"
          initial={initial.cron ?? initial.period}
          hint="Cron, such as 30 1 * * *, or a period, such as 2w."
        />
        <Field label="Zone" name="zone" initial={initial.zone} list="zones" />
        <datalist id="zones">
          {Intl.supportedValuesOf("timeZone").map((zone) => (
            <option key={zone} value={zone} />
          ))}
        </datalist>
      </div>
      <Preview timing={timing} />
      <div class="row">
        <Field
          label="Start"
          name="start"
          initial={initial.start}
          placeholder="2026-03-02T04:00"
          hint="A period is counted from it."
        />
        <Field label="End" name="end" initial={initial.end} />
      </div>
      <div class="row">
        <Field
          label="Deadline"
          name="deadline"
          type="time"
          initial={initial.deadline}
          hint="A run that has not succeeded by then is late."
        />
        <SelectField label="Missed ticks" name="missed" initial={initial.missed} choices={MISSED} />
      </div>
      <OptionFields initial={options} list={list} isRecurring />
      <Field
        label="Name"
        name="name"
        initial={before?.name ?? (taken.includes("default") ? "" : "default")}
        readOnly={!!before}
        required
      />
    </Form>
  );
}

function timingOf({ cron, period, zone, start, end }: ScheduleSetting): ScheduleSetting {
  return { cron, period, zone, start, end };
}

/** Shows the next times of a schedule. It asks the server once typing has paused. */
function Preview({ timing }: { timing: ScheduleSetting }): JSX.Element {
  const [settled, settle] = useState(timing);
  useEffect(() => {
    const timer = setTimeout(() => settle(timing), PAUSE_MILLIS);
    return () => clearTimeout(timer);
  }, [timing]);
  const { value, error } = useResource(`preview ${JSON.stringify(settled)}`, () =>
    request("post", "/timeline/preview", {}, settled),
  );
  return (
    <div class={error ? "callout wary preview" : "callout busy preview"} role="status">
      {error ??
        (value && (
          <>
            <strong>{describeTiming(settled)}</strong>
            <div>
              {value.times.length > 0
                ? `In your zone: ${value.times.slice(0, 3).map(formatWithWeekday).join("; ")}`
                : "It would never be due."}
            </div>
          </>
        ))}
    </div>
  );
}
