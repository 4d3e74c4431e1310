import type { ComponentChildren, JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { useGet } from "../../api/resource";
import type { FlowName, Parameter, ParameterList } from "../../api/types";
import type { FormValues } from "../../forms/FormValues";
import { PairFields } from "../../forms/fields";
import { type Control, choicesOf, combineParameters, controlFor, valueOfEachRun } from "../../model/parameters";
import { Loaded } from "../../widgets/Loaded";

const PREFIX = "parameter:";

/** Renders a form once the flow's parameters have loaded, so that it cannot be sent without their fields. */
export function WithParameters({
  name,
  children,
}: {
  name: FlowName;
  children: (list: ParameterList) => ComponentChildren;
}): JSX.Element {
  return <Loaded resource={useGet("/projects/{project}/flows/{flow}/parameters", name)}>{children}</Loaded>;
}

interface Props {
  list: ParameterList;
  initial?: Record<string, string>;
  /** The values that the runs get from their schedule, which take the place of the defaults. */
  inherited?: Record<string, string>;
  /** Whether the form starts runs for many logical times. */
  isRecurring?: boolean;
}

/** A field for each parameter that the flow declares or uses, and rows for any other keys. */
export function ParameterFields({ list, initial = {}, inherited = {}, isRecurring }: Props): JSX.Element {
  const own = new Map(Object.entries(initial));
  const ofSchedule = new Map(Object.entries(inherited));
  const others = Object.fromEntries([...own].filter(([key]) => !list.parameters.some(({ name }) => name === key)));
  if (list.parameters.length === 0 && !list.isDeclared) {
    return <PairFields label="Parameters" name="parameters" initial={others} />;
  }
  return (
    <>
      {list.parameters.length > 0 && (
        <fieldset class="parameters">
          <legend>Parameters {!list.isDeclared && <small>The keys that the flow uses</small>}</legend>
          {list.parameters.map((declared) => {
            const value = ofSchedule.get(declared.name);
            const parameter = value === undefined ? declared : { ...declared, isRequired: false, defaultValue: value };
            return (
              <ParameterField
                key={`${parameter.name} ${parameter.isRequired}`}
                parameter={parameter}
                initial={own.get(parameter.name) ?? (isRecurring ? valueOfEachRun(parameter) : undefined) ?? ""}
              />
            );
          })}
        </fieldset>
      )}
      <PairFields
        label={list.isDeclared ? "Run settings, such as retries" : "Other parameters"}
        name="parameters"
        initial={others}
      />
    </>
  );
}

export function readParameters(
  formValues: FormValues,
  list: ParameterList,
  initial: Record<string, string> = {},
): Record<string, string> {
  const fields = list.parameters.map(({ name }): [string, string] => [name, formValues.exact(PREFIX + name)]);
  return combineParameters(fields, formValues.pairs("parameters"), initial);
}

function ParameterField({ parameter, initial }: { parameter: Parameter; initial: string }): JSX.Element {
  const id = useId();
  const picker = controlFor(parameter, "");
  const [control, setControl] = useState(() => controlFor(parameter, initial));
  const [value, setValue] = useState(initial);
  const hasChoiceOfControl = picker !== "text" && control !== "textarea";

  function toggle(): void {
    const next = control === "text" ? picker : "text";
    // A picker cannot hold an expression, and a typed secret must not become readable.
    if (control === "password" || controlFor(parameter, value) !== picker) {
      setValue("");
    }
    setControl(next);
  }

  return (
    <div class="field">
      <div class="label-row">
        <label for={id}>{parameter.name}</label>
        {parameter.isRequired && <small aria-hidden="true">required</small>}
        {hasChoiceOfControl && (
          <button type="button" class="link" onClick={toggle}>
            {control === "text" ? "Use a value" : "Use an expression"}
          </button>
        )}
      </div>
      <Input
        parameter={parameter}
        control={control}
        id={id}
        name={PREFIX + parameter.name}
        required={parameter.isRequired}
        aria-describedby={`${id}-hint`}
        value={value}
        onInput={(event) => setValue(event.currentTarget.value)}
      />
      <small id={`${id}-hint`}>
        {parameter.description && <div>{parameter.description}</div>}
        {parameter.pattern && (
          <div>
            Must match <code>{parameter.pattern}</code>
          </div>
        )}
        {parameter.defaultValue !== undefined && control !== "select" && (
          <div>Default: {parameter.defaultValue ? <code>{parameter.defaultValue}</code> : "empty"}</div>
        )}
      </small>
    </div>
  );
}

interface InputProps {
  parameter: Parameter;
  control: Control;
  id: string;
  name: string;
  required: boolean;
  "aria-describedby": string;
  value: string;
  onInput: (event: { currentTarget: { value: string } }) => void;
}

function Input({ parameter, control, ...shared }: InputProps): JSX.Element {
  if (control === "select") {
    return (
      <select {...shared}>
        <option value="">{parameter.defaultValue ? `Default: ${parameter.defaultValue}` : "Not set"}</option>
        {choicesOf(parameter).map((choice) => (
          <option key={choice} value={choice}>
            {choice}
          </option>
        ))}
      </select>
    );
  }
  return control === "textarea" ? (
    <textarea {...shared} />
  ) : (
    <input
      {...shared}
      type={control as "text"}
      step={parameter.type === "NUMBER" ? "any" : undefined}
      autocomplete={control === "password" ? "new-password" : "off"}
    />
  );
}
