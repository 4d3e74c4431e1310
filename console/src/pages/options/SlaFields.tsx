import type { JSX } from "preact";
import type { Options } from "../../api/types";
import type { FormValues } from "../../forms/FormValues";
import { Field, FormSection, SelectField } from "../../forms/fields";
import { RowFields } from "../../forms/RowFields";

const OUTCOMES = { alerts: "Alert", "alerts kills": "Alert and kill", kills: "Kill" };

export function SlaFields({ initial: { slas = [], slaEmails = [] } }: { initial: Options }): JSX.Element {
  return (
    <FormSection title="SLAs" isOpen={slas.length + slaEmails.length > 0}>
      <small>A time limit, counted from the start of the run or the job.</small>
      <RowFields noun="SLA" name="slas" addLabel="Add an SLA" initial={slas}>
        {(rule, prefix) => (
          <>
            <Field label="Job" name={`${prefix}job`} initial={rule?.job} placeholder="The whole run" list="jobs" />
            <SelectField
              label="Must"
              name={`${prefix}goal`}
              initial={rule?.needsSuccess === false ? "end" : "succeed"}
              choices={{ succeed: "Succeed", end: "End" }}
            />
            <Field
              label="Within"
              name={`${prefix}within`}
              members="within"
              initial={rule?.within}
              placeholder="90m"
              required
            />
            <SelectField
              label="Or else"
              name={`${prefix}outcome`}
              initial={rule?.kills ? (rule.alerts ? "alerts kills" : "kills") : "alerts"}
              choices={OUTCOMES}
            />
          </>
        )}
      </RowFields>
      <Field
        label="SLA alerts to"
        name="slaEmails"
        initial={slaEmails.join(", ")}
        hint="Addresses with commas between. Empty for those who get failure mail."
      />
    </FormSection>
  );
}

export function readSlas(formValues: FormValues): Pick<Options, "slas" | "slaEmails"> {
  return {
    slas: formValues.rows("slas").map((prefix) => ({
      job: formValues.optional(`${prefix}job`),
      within: formValues.text(`${prefix}within`),
      needsSuccess: formValues.text(`${prefix}goal`) === "succeed",
      alerts: formValues.text(`${prefix}outcome`).includes("alerts"),
      kills: formValues.text(`${prefix}outcome`).includes("kills"),
    })),
    slaEmails: formValues.addresses("slaEmails"),
  };
}
