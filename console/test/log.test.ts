import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { LogSearch } from "../src/log/LogSearch";
import { LogWindow } from "../src/log/LogWindow";

/** Answers as the server does: by byte offsets, and never with a part of a character. */
class FakeLog {
  error = undefined;

  constructor(text) {
    this.bytes = Buffer.from(text);
  }

  append(text) {
    this.bytes = Buffer.concat([this.bytes, Buffer.from(text)]);
  }

  boundary(position, step) {
    let found = Math.min(position, this.bytes.length);
    while ((this.bytes[found] & 0xc0) === 0x80) {
      found += step;
    }
    return found;
  }

  async read(from, length) {
    if (this.error) {
      throw this.error;
    }
    const offset = this.boundary(from, 1);
    const next = this.boundary(offset + length, -1);
    return { offset, next, size: this.bytes.length, text: this.bytes.toString("utf8", offset, next) };
  }
}

const numbered = (count) => Array.from({ length: count }, (_, line) => `${line} 数据 é\n`).join("");

async function opened(source, target) {
  const view = new LogWindow(source);
  view.jump(target);
  await setImmediate();
  return view;
}

function assertMatchesTheLog({ lines, end }, source) {
  assert.equal(lines.map((line) => line.text).join(""), source.bytes.toString("utf8", lines[0].offset, end));
  for (const { offset, text } of lines) {
    assert.equal(source.bytes.toString("utf8", offset, offset + Buffer.byteLength(text)), text);
  }
}

test("scrolling back through a large log loses and repeats nothing, and holds only a part", async () => {
  const source = new FakeLog(numbered(30_000));
  const view = await opened(source, "end");
  assert.equal(view.loaded.value.lines.at(-1).text, "29999 数据 é\n");
  for (let step = 0; step < 20; step++) {
    view.extendBack();
    await setImmediate();
    assertMatchesTheLog(view.loaded.value, source);
    assert.ok(view.loaded.value.lines.length < 10_000);
  }
  assert.equal(view.loaded.value.lines[0].offset, 0);
});

test("a line that arrives in two parts is shown as one", async () => {
  const source = new FakeLog("first\nsec");
  const view = await opened(source, "end");
  source.append("ond\n");
  view.extendForward(true);
  await setImmediate();
  assert.deepEqual(view.loaded.value.lines, [
    { offset: 0, text: "first\n" },
    { offset: 6, text: "second\n" },
  ]);
});

test("following skips to the end of a log that has grown by more than one read", async () => {
  const source = new FakeLog("first\n");
  const view = await opened(source, "end");
  source.append(numbered(30_000));
  view.extendForward(true);
  await setImmediate();
  assert.equal(view.loaded.value.end, source.bytes.length);
  assertMatchesTheLog(view.loaded.value, source);
});

test("a failed read keeps the lines, and the next success clears the error", async () => {
  const source = new FakeLog("first\n");
  const view = await opened(source, 0);
  source.error = new Error("No connection.");
  view.extendForward(false);
  await setImmediate();
  assert.deepEqual([view.loaded.value.error, view.loaded.value.lines.length], ["No connection.", 1]);
  source.error = undefined;
  view.extendForward(false);
  await setImmediate();
  assert.equal(view.loaded.value.error, undefined);
});

test("a search reads only as far as it must, and wraps around", async () => {
  const pages = {
    0: { matches: [{ offset: 5 }], next: 50 },
    50: { matches: [], next: 80 },
    80: { matches: [{ offset: 90 }] },
  };
  const asked = [];
  const search = new LogSearch(
    {
      search: async (_, from) => {
        asked.push(from);
        return { size: 100, ...pages[from] };
      },
    },
    "text",
  );
  const step = async (by) => (await search.step(by, () => undefined)).offset;

  assert.equal(await step(1), 5);
  assert.deepEqual([asked, search.describe()], [[0], "Match 1 of 1 or more"]);
  assert.deepEqual([await step(1), await step(1), await step(-1)], [90, 5, 90]);
  assert.deepEqual([asked, search.describe()], [[0, 50, 80], "Match 2 of 2"]);
});
