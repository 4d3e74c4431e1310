import assert from "node:assert/strict";
import { test } from "node:test";
import { fromAzkaban } from "../src/navigation/azkaban";
import { changedQuery } from "../src/navigation/query";

const ORIGIN = "http://127.0.0.1";

for (const [azkaban, expected] of [
  ["/manager?project=p&permissions", "/manager?project=p&tab=permissions"],
  ["/executor?execid=7#jobslist", "/executor?execid=7&tab=jobs"],
  ["/executor", "/index"],
  ["/flowtrigger", "/schedule"],
  ["/history?advfilter=true&projcontain=p&flowcontain=&status=70", "/history?project=p&status=FAILED"],
  ["/history?search=true&searchterm=a%26b", "/history?flow=a%26b"],
  ["/executor?execid=7#job-log-120", "/executor?execid=7#job-log-120"],
]) {
  test(`${azkaban} opens ${expected}`, () => {
    assert.equal(fromAzkaban(new URL(azkaban, ORIGIN)).href, ORIGIN + expected);
  });
}

test("what describes a job's tasks or log is dropped with the job, and the rest stays", () => {
  const current = { execid: "7", job: "a", view: "tasks", "task-after": "200", find: "x", attempt: "0" };
  assert.deepEqual(changedQuery(current, { job: "b" }), { execid: "7", job: "b", view: "tasks" });
  assert.deepEqual(changedQuery(current, { job: "a" }), current);
});

test("a changed filter goes back to the first page", () => {
  assert.deepEqual(changedQuery({ flow: "a", after: "50" }, { status: "FAILED" }), { flow: "a", status: "FAILED" });
});
