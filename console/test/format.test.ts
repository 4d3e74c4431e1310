import assert from "node:assert/strict";
import { test } from "node:test";
import { inPlainWords, withLabels } from "../src/format/errors";
import { containsText, enumLabel, formatSize, pluralize } from "../src/format/text";
import { formatDuration, formatRelative, HOUR, MINUTE } from "../src/format/time";
import { describeTiming } from "../src/format/timing";
import { STATUS_STYLES } from "../src/model/status";

test("a duration is shown in its two largest units", () => {
  const millis = [-5, 999, 1500, 12_400, 59_600, 61_000, 90 * MINUTE, 47 * HOUR, 50 * HOUR];
  assert.deepEqual(millis.map(formatDuration), [
    "0 ms",
    "999 ms",
    "1.5 s",
    "12 s",
    "1 min 0 s",
    "1 min 1 s",
    "1 h 30 min",
    "47 h 0 min",
    "2 d 2 h",
  ]);
});

test("a relative time names its direction, and the last minute is just now", () => {
  const now = Date.parse("2026-03-02T12:00:00Z");
  const after = (millis) => formatRelative(new Date(now + millis).toJSON(), now);
  assert.equal(after(-59_000), "just now");
  assert.match(after(30_000), /^in 30 sec/);
  assert.match(after(-89 * MINUTE), /^89 min.* ago$/);
  assert.match(after(3 * HOUR), /^in 3 hr/);
  assert.equal(after(-72 * HOUR), "3 days ago");
});

test("sizes go up in steps of 1024", () => {
  assert.deepEqual([0, 1023, 1024, 10 * 1024 ** 2, 2048 * 1024 ** 4].map(formatSize), [
    "0 B",
    "1023 B",
    "1.0 KB",
    "10 MB",
    "2048 TB",
  ]);
});

test("counts and constants read as words", () => {
  assert.deepEqual(
    [0, 1, 2].map((count) => pluralize(count, "run")),
    ["0 runs", "1 run", "2 runs"],
  );
  assert.equal(enumLabel("CATCH_UP"), "Catch up");
});

test("a search ignores case and surrounding spaces, and is not a pattern", () => {
  assert.ok(containsText("Daily Sales", " sales "));
  assert.ok(containsText("anything", undefined));
  assert.ok(!containsText("sales", "s.les"));
});

test("the days of the week count from 0 in Unix cron and from 1 in Quartz", () => {
  assert.match(describeTiming({ cron: "0 4 * * 1" }), /04:00.*Monday/);
  assert.match(describeTiming({ cron: "0 0 4 ? * 1" }), /04:00.*Sunday/);
});

test("periods, single times and cron that the library cannot read are described too", () => {
  assert.equal(describeTiming({ period: "1d", zone: "UTC" }), "Every day (UTC)");
  assert.equal(describeTiming({ period: "2M" }), "Every 2 months");
  assert.equal(describeTiming({ period: "2m" }), "Every 2 minutes");
  assert.equal(describeTiming({}), "Once");
  assert.equal(describeTiming({ cron: "@sometimes" }), "@sometimes");
});

test("an error uses the console's words, and keeps what the user typed", () => {
  assert.equal(
    inPlainWords("Run 7 is FAILED_FINISHING."),
    `Run 7 is ${STATUS_STYLES.FAILED_FINISHING.word.toLowerCase()}.`,
  );
  assert.equal(inPlainWords("You need the right EXECUTE."), "You need the right Execute.");
  const labelOf = (member) => ({ within: "Within", name: "Name" })[member];
  assert.equal(
    withLabels("'options.slas[0].within' must be a time, not 'name'.", labelOf),
    "“Within” must be a time, not 'name'.",
  );
});
