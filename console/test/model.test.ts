import assert from "node:assert/strict";
import { test } from "node:test";
import { allJobs, firstFailure, withNestedIds } from "../src/model/nodes";
import { topologicalOrder } from "../src/model/order";
import { jobsLeftOut, nodesToDisable } from "../src/model/selection";
import { criticalPath, gapsOf, lanesOf, timeSpent, withoutGaps } from "../src/model/spans";
import { STATUS_STYLES, styleOf } from "../src/model/status";
import { chain, job } from "./nodes";

const NESTED = withNestedIds([job("a"), job("inner", ["a"], { nodes: [job("b"), job("c", ["b"])] })]);
const at = (seconds) => new Date(1000 * seconds).toJSON();
const ran = (from, until, status = "SUCCEEDED") => ({ status, startTime: at(from), endTime: at(until) });

test("a job in an embedded flow has the flow's name in its nested id", () => {
  assert.deepEqual(
    allJobs(NESTED).map((node) => node.nestedId),
    ["a", "inner:b", "inner:c"],
  );
});

test("parents come before their children, even in a chain of 100,000", () => {
  const nodes = chain(100_000);
  assert.ok(topologicalOrder(nodes.toReversed()).every((node, index) => node === nodes[index]));
  assert.equal(topologicalOrder(nodes.toReversed()).length, nodes.length);
});

test("a parent that is not among the nodes holds nothing back", () => {
  assert.equal(topologicalOrder([job("a", ["elsewhere"])]).length, 1);
});

test("disabling a flow leaves out all its jobs, and the reverse", () => {
  assert.deepEqual(jobsLeftOut(NESTED, ["inner"]), new Set(["inner:b", "inner:c"]));
  assert.deepEqual(nodesToDisable(NESTED, new Set(["inner:b", "inner:c"])), ["inner"]);
  assert.deepEqual(nodesToDisable(NESTED, new Set(["inner:c"])), ["inner:c"]);
});

test("the first failure is the earliest failed job, and a killed one only if none failed", () => {
  const killed = job("killed", [], ran(0, 1, "KILLED"));
  const jobs = [job("late", [], ran(0, 9, "FAILED")), killed, job("early", [], ran(0, 5, "FAILED"))];
  assert.equal(firstFailure(jobs).name, "early");
  assert.equal(firstFailure([killed]), killed);
  assert.equal(firstFailure([job("fine", [], ran(0, 1))]), undefined);
});

test("a run that succeeded past a failure does not look like a clean success", () => {
  assert.equal(styleOf("SUCCEEDED", undefined), STATUS_STYLES.SUCCEEDED);
  assert.equal(styleOf("SUCCEEDED", "Job a failed.").tone, "wary");
});

test("the critical path follows the parent that ended last, into embedded flows", () => {
  const nodes = [
    job("quick", [], ran(0, 1)),
    job("inner", [], { nodes: [job("slow", [], ran(0, 5))] }),
    job("last", ["quick", "inner"], ran(7, 8)),
  ];
  const path = [...criticalPath(lanesOf({ submitTime: at(0), nodes }, 9000))];
  assert.deepEqual(
    path.map((lane) => lane.job.name),
    ["last", "slow"],
  );
  assert.equal(timeSpent(path[0], "waiting"), 2000);
});

test("the pause before a retry is waiting, and a job that runs counts up to now", () => {
  const retried = job("a", [], { status: "RUNNING", startTime: at(5), pastAttempts: [ran(0, 2, "FAILED")] });
  const lanes = lanesOf({ submitTime: at(0), nodes: [retried, job("b", ["a"], { status: "READY" })] }, 9000);
  assert.equal(lanes.length, 1);
  assert.deepEqual([timeSpent(lanes[0], "running"), timeSpent(lanes[0], "waiting")], [6000, 3000]);
});

test("a gap that is longer than all the work is cut out, be it before a retry or spent on an approval", () => {
  const nodes = [
    job("a", [], { ...ran(1000, 1100), pastAttempts: [ran(0, 100, "FAILED")] }),
    job("b", ["a"], ran(1200, 1300)),
    job("ask", ["b"], { ...ran(1300, 9000), waitsFor: "APPROVAL" }),
  ];
  const gaps = gapsOf(lanesOf({ submitTime: at(0), nodes }, 0), 0);
  assert.deepEqual(gaps, [
    { from: 100_000, until: 1_000_000 },
    { from: 1_300_000, until: 9_000_000 },
  ]);
  assert.deepEqual(
    [50, 500, 1200, 9000].map((seconds) => withoutGaps(1000 * seconds, gaps) / 1000),
    [50, 100, 300, 400],
  );
});

test("a run that only waits has no gap", () => {
  const nodes = [job("wait", [], { ...ran(0, 9000), waitsFor: "TIME" })];
  assert.deepEqual(gapsOf(lanesOf({ submitTime: at(0), nodes }, 0), 0), []);
});
