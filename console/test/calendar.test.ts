import assert from "node:assert/strict";
import { test } from "node:test";
import { formatDate, formatLogicalTime } from "../src/format/logicalTime";
import { addMonths, datesOf, gapAround, stateOf } from "../src/model/calendar";

const day = (date, ticks) => ({ date, done: 0, inProgress: 0, failed: 0, missing: 0, unscheduled: 0, ...ticks });
const DAYS = [
  day("2026-03-02", { done: 1 }),
  day("2026-03-03", { missing: 1 }),
  day("2026-03-06", { done: 23, failed: 1 }),
  day("2026-03-09", { missing: 1 }),
  day("2026-03-10", { inProgress: 1 }),
];

test("a gap reaches over days with no tick, and ends at one that is done or in progress", () => {
  assert.deepEqual(gapAround(DAYS, "2026-03-06"), ["2026-03-03", "2026-03-09"]);
  assert.deepEqual(gapAround(DAYS, "2026-03-02"), ["2026-03-02", "2026-03-02"]);
});

test("one failed tick makes a failed day", () => {
  assert.equal(stateOf(DAYS[2]), "failed");
});

test("months have their own lengths and cross years", () => {
  assert.equal(datesOf("2024-02").at(-1), "2024-02-29");
  assert.equal(addMonths("2026-01", -3), "2025-10");
});

test("a logical time has the date of its own zone, however Java writes the zone", () => {
  assert.match(formatLogicalTime("2024-12-13T23:30:00Z", "Europe/Berlin"), /\b14\b/);
  assert.match(formatLogicalTime("2024-12-14T03:00:00Z", "America/Los_Angeles"), /\b13\b/);
  assert.match(formatLogicalTime("2024-12-13T23:30:00Z", "Z"), /\b13\b/);
  assert.match(formatLogicalTime("2024-12-13T23:30:00Z", "No/Such"), /\b13\b.*UTC/);
  assert.match(formatDate("2024-12-14"), /\b14\b/);
});
