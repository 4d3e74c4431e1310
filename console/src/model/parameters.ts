import type { Parameter } from "../api/types";

/** The kinds of input with which a browser helps to give a value. */
export type Control = "text" | "textarea" | "password" | "number" | "date" | "datetime-local" | "select";

const NATIVE: Partial<Record<Parameter["type"], [Control, RegExp]>> = {
  INTEGER: ["number", /^-?\d+$/],
  NUMBER: ["number", /^-?\d*\.?\d+$/],
  DATE: ["date", /^\d{4}-\d\d-\d\d$/],
  DATETIME: ["datetime-local", /^\d{4}-\d\d-\d\dT\d\d:\d\d$/],
};

const OF_EACH_RUN: Partial<Record<Parameter["type"], string>> = {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: The server substitutes it.
  DATE: "${headway.logical.date}",
  // biome-ignore lint/suspicious/noTemplateCurlyInString: The server substitutes it.
  DATETIME: "${headway.logical.time}",
};

export function choicesOf(parameter: Parameter): string[] {
  return parameter.type === "BOOLEAN" ? ["true", "false"] : parameter.choices;
}

/** Returns the input for a value. One that a picker could not hold, such as an expression, is edited as text. */
export function controlFor(parameter: Parameter, value: string): Control {
  if (/[\r\n]/.test(value)) {
    return "textarea";
  }
  if (parameter.type === "SECRET") {
    return value.includes("${secret.") ? "text" : "password";
  }
  const choices = choicesOf(parameter);
  if (choices.length > 0) {
    return value === "" || choices.includes(value) ? "select" : "text";
  }
  const [control, form] = NATIVE[parameter.type] ?? ["text", /^/];
  return value === "" || form.test(value) ? control : "text";
}

/** Returns what a form that starts many runs offers for a required date, since a fixed one is seldom meant. */
export function valueOfEachRun(parameter: Parameter): string | undefined {
  return parameter.isRequired ? OF_EACH_RUN[parameter.type] : undefined;
}

/**
 * Combines the values of the parameters' fields with the other keys, sorted as the server sorts them. An empty field
 * leaves its parameter to the default, unless the value was empty before.
 */
export function combineParameters(
  fields: [string, string][],
  others: Record<string, string>,
  before: Record<string, string>,
): Record<string, string> {
  const given = fields.filter(([name, value]) => value !== "" || (before[name] === "" && !Object.hasOwn(others, name)));
  const twice = given.find(([name]) => Object.hasOwn(others, name));
  if (twice) {
    throw new Error(`${twice[0]} is given twice.`);
  }
  return Object.fromEntries([...given, ...Object.entries(others)].sort(([one], [other]) => (one < other ? -1 : 1)));
}
