import type { JSX } from "preact";
import type { Options, ParameterList } from "../../api/types";
import type { FormValues } from "../../forms/FormValues";
import { SelectField } from "../../forms/fields";
import { ParameterFields, readParameters } from "./ParameterFields";

/** What the server shows for a secret. */
const MASK = "********";

export const FAILURE_ACTIONS: Record<NonNullable<Options["failureAction"]>, string> = {
  FINISH_CURRENTLY_RUNNING: "Finish what is running",
  FINISH_ALL_POSSIBLE: "Finish all that is possible",
  CANCEL_ALL: "Kill everything",
};

const CONCURRENCY: Record<NonNullable<Options["concurrency"]>, string> = {
  SKIP: "Skip: do not start",
  QUEUE: "Queue: wait for it",
  IGNORE: "Ignore: run beside it",
  PIPELINE: "Pipeline: follow it",
};

/** The option fields that a run and a schedule share. */
export function OptionFields({
  initial,
  list,
  isRecurring,
}: {
  initial: Options;
  list: ParameterList;
  isRecurring?: boolean;
}): JSX.Element {
  return (
    <>
      <ParameterFields list={list} initial={initial.parameters} isRecurring={isRecurring} />
      <div class="row">
        <SelectField
          label="When a job fails"
          name="failureAction"
          initial={initial.failureAction}
          choices={{ "": "As the flow says", ...FAILURE_ACTIONS }}
        />
        <SelectField
          label="If a run is in progress"
          name="concurrency"
          initial={initial.concurrency}
          choices={CONCURRENCY}
        />
      </div>
    </>
  );
}

export function readOptions(formValues: FormValues, initial: Options, list: ParameterList): Options {
  const concurrency = formValues.optional<NonNullable<Options["concurrency"]>>("concurrency");
  return {
    ...initial,
    parameters: readParameters(formValues, list, initial.parameters),
    failureAction: formValues.optional<NonNullable<Options["failureAction"]>>("failureAction"),
    concurrency,
    pipelineLevel: concurrency === "PIPELINE" ? initial.pipelineLevel : undefined,
  };
}

/** A value that came from the server masked must not go back as if it were the secret. */
export function refuseMasks(request: object): void {
  for (const [key, value] of Object.entries(request)) {
    if (typeof value === "string" && value.includes(MASK)) {
      throw new Error(`The value of ${key} is hidden, so it has to be given again.`);
    }
    if (value instanceof Object) {
      refuseMasks(value);
    }
  }
}
