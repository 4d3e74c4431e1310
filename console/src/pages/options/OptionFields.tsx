import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Options, ParameterList } from "../../api/types";
import type { FormValues } from "../../forms/FormValues";
import { CheckboxField, Field, FormSection, LinesField, SelectField, Suggestions } from "../../forms/fields";
import { RowFields } from "../../forms/RowFields";
import type { FlowNode } from "../../model/nodes";
import { allNodes } from "../../model/nodes";
import type { Concurrency, FailureAction } from "../../model/options";
import {
  CONCURRENCY,
  describeDefaultAction,
  describeRecipients,
  FAILURE_ACTIONS,
  NOBODY,
  PIPELINE_LEVELS,
} from "../../model/options";
import { ParameterFields, readParameters } from "./ParameterFields";
import { readSlas, SlaFields } from "./SlaFields";

/** Marks a choice of failure action that applies only if the flow has none of its own. */
const BY_DEFAULT = "default:";

interface Props {
  initial: Options;
  list: ParameterList;
  nodes: FlowNode[];
  isRecurring?: boolean;
  /** Fields to show before those that are seldom used. */
  children: ComponentChildren;
}

/** The option fields that a run and a schedule share. */
export function OptionFields({ initial, list, nodes, isRecurring, children }: Props): JSX.Element {
  const [concurrency, setConcurrency] = useState<string | undefined>(initial.concurrency);
  return (
    <>
      {isRecurring && <SlaFields initial={initial} />}
      <ParameterFields list={list} initial={initial.parameters} isRecurring={isRecurring} />
      <div class="row">
        <SelectField
          label="When a job fails"
          name="failureAction"
          initial={initial.failureAction ?? (initial.defaultFailureAction && BY_DEFAULT + initial.defaultFailureAction)}
          choices={{
            "": "As the flow says",
            ...FAILURE_ACTIONS,
            [`${BY_DEFAULT}FINISH_ALL_POSSIBLE`]: describeDefaultAction("FINISH_ALL_POSSIBLE"),
            [`${BY_DEFAULT}CANCEL_ALL`]: describeDefaultAction("CANCEL_ALL"),
          }}
        />
        <SelectField
          label="If a run is in progress"
          name="concurrency"
          initial={initial.concurrency}
          choices={CONCURRENCY}
          onChoose={setConcurrency}
        />
        {concurrency === "PIPELINE" && (
          <SelectField
            label="Each job waits for"
            name="pipelineLevel"
            initial={initial.pipelineLevel?.toString()}
            choices={PIPELINE_LEVELS}
          />
        )}
      </div>
      {children}
      <Suggestions id="jobs" values={allNodes(nodes).map(({ nestedId }) => nestedId)} />

      {!isRecurring && <SlaFields initial={initial} />}
      <MailFields initial={initial} />
      <JobKeyFields initial={initial} />
    </>
  );
}

export function readOptions(formValues: FormValues, initial: Options, list: ParameterList): Options {
  const action = formValues.text("failureAction");
  return {
    parameters: readParameters(formValues, list, initial.parameters),
    ...(action.startsWith(BY_DEFAULT)
      ? { defaultFailureAction: action.slice(BY_DEFAULT.length) as FailureAction }
      : { failureAction: formValues.optional<FailureAction>("failureAction") }),
    concurrency: formValues.optional<Concurrency>("concurrency"),
    pipelineLevel: formValues.number("pipelineLevel"),
    ...readSlas(formValues),
    failureEmails: readRecipients(formValues, "failureEmails"),
    successEmails: readRecipients(formValues, "successEmails"),
    mailOnFirstFailure: formValues.isChecked("mailOnFirstFailure"),
    nodeProperties: readJobKeys(formValues),
  };
}

function MailFields({
  initial: { failureEmails, successEmails, mailOnFirstFailure = true },
}: {
  initial: Options;
}): JSX.Element {
  return (
    <FormSection title="Mail" isOpen={!!(failureEmails || successEmails) || !mailOnFirstFailure}>
      <div class="row">
        <Field label="Mail on failure" name="failureEmails" initial={describeRecipients(failureEmails)} />
        <Field label="Mail on success" name="successEmails" initial={describeRecipients(successEmails)} />
      </div>
      <small>Addresses with commas between, or the word {NOBODY}. Empty for the flow's own list.</small>
      <CheckboxField
        label="Mail at the first failure, while other jobs still run"
        name="mailOnFirstFailure"
        initial={mailOnFirstFailure}
      />
    </FormSection>
  );
}

function readRecipients(formValues: FormValues, name: string): string[] | undefined {
  const text = formValues.text(name);
  return text === "" ? undefined : text.toLowerCase() === NOBODY ? [] : formValues.addresses(name);
}

function JobKeyFields({ initial: { nodeProperties = {} } }: { initial: Options }): JSX.Element {
  const rows = Object.entries(nodeProperties).flatMap(([job, pairs]) =>
    Object.entries(pairs).map(([key, value]) => ({ job, key, value })),
  );
  return (
    <FormSection title="Keys for single jobs" isOpen={rows.length > 0}>
      <RowFields noun="Job key" name="nodeProperties" addLabel="Add a key" initial={rows}>
        {(row, prefix) => (
          <>
            <Field label="Job" name={`${prefix}job`} initial={row?.job} list="jobs" required />
            <Field label="Key" name={`${prefix}key`} initial={row?.key} required />
            <LinesField label="Value" name={`${prefix}value`} initial={row?.value} />
          </>
        )}
      </RowFields>
    </FormSection>
  );
}

function readJobKeys(formValues: FormValues): Options["nodeProperties"] {
  const byJob = new Map<string, Map<string, string>>();
  for (const prefix of formValues.rows("nodeProperties")) {
    const [job, key] = [formValues.text(`${prefix}job`), formValues.text(`${prefix}key`)];
    const keys = byJob.get(job) ?? new Map<string, string>();
    if (keys.has(key)) {
      throw new Error(`${key} is given twice for ${job}.`);
    }
    byJob.set(job, keys.set(key, formValues.exact(`${prefix}value`)));
  }
  return Object.fromEntries([...byJob].map(([job, keys]) => [job, Object.fromEntries(keys)]));
}
