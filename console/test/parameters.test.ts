import assert from "node:assert/strict";
import { test } from "node:test";
import type { Parameter } from "../src/api/types";
import { combineParameters, controlFor, valueOfEachRun } from "../src/model/parameters";

const of = (type: Parameter["type"], more: Partial<Parameter> = {}): Parameter => ({
  name: "p",
  type,
  isRequired: false,
  choices: [],
  ...more,
});

test("a value that a picker would lose is edited as text", () => {
  assert.equal(controlFor(of("DATE"), ""), "date");
  assert.equal(controlFor(of("DATE"), "2026-03-02"), "date");
  assert.equal(controlFor(of("DATE"), "$(logical('-1d', 'yyyy-MM-dd'))"), "text");
  assert.equal(controlFor(of("DATETIME"), "2026-03-02T04:00+01:00"), "text");
  assert.equal(controlFor(of("CHOICE", { choices: ["full"] }), "full"), "select");
  assert.equal(controlFor(of("CHOICE", { choices: ["full"] }), "gone"), "text");
  assert.equal(controlFor(of("STRING"), "two\nlines"), "textarea");
  assert.equal(controlFor(of("SECRET"), "********"), "password");
});

test("only a required date or time starts with the logical time", () => {
  assert.match(valueOfEachRun(of("DATE", { isRequired: true })) ?? "", /headway\.logical\.date/);
  assert.equal(valueOfEachRun(of("DATE")), undefined);
  assert.equal(valueOfEachRun(of("STRING", { isRequired: true })), undefined);
});

test("an empty field leaves its parameter to the default, unless it was given as empty", () => {
  const fields: [string, string][] = [
    ["mode", ""],
    ["note", ""],
    ["day", "2026-03-02"],
  ];
  assert.deepEqual(Object.entries(combineParameters(fields, { b: "1" }, { note: "" })), [
    ["b", "1"],
    ["day", "2026-03-02"],
    ["note", ""],
  ]);
  assert.throws(() => combineParameters(fields, { day: "x" }, {}), /day is given twice/);
});
