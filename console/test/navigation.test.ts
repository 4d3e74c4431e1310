import assert from "node:assert/strict";
import { test } from "node:test";
import { fromAzkaban } from "../src/navigation/azkaban";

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
