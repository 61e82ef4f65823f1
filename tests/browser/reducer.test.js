// Tests the browser's log reducer with the cases in tests/logs.json, which the Rust one also passes.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { LogFilter } from "../../static/scripts/log/filter.js";
import { LogReducer } from "../../static/scripts/log/reducer.js";

const { documents, cases, longLine } = JSON.parse(
  readFileSync(new URL("../logs.json", import.meta.url), "utf8"),
);

const filter = new LogFilter();
for (const [number, fields] of documents.entries()) {
  filter.addDocument({
    number,
    kind: "error",
    code: "",
    repo: "",
    errorClass: "",
    locations: [],
    ...fields,
  });
}

/**
 * @param {string} log
 * @param {number} partLength The number of code units that are written at a time.
 */
function reduceLog(log, partLength) {
  const reducer = new LogReducer(filter);
  for (let offset = 0; offset < log.length; offset += partLength)
    reducer.writeText(log.slice(offset, offset + partLength));
  return reducer.finish();
}

for (const { name, log, entries } of cases) {
  test(`reducing a log: ${name}`, () => {
    const repeatCount = 40;
    const expected = entries.map(({ lines: [first, last], text, count, candidates }) => {
      const lines = text ?? log.slice(first, last + 1).filter(Boolean);
      return { text: lines.join("\n"), count: count * repeatCount, candidates };
    });
    for (const lineEnding of ["\n", "\r\n", "\r"]) {
      const text = [...log, "INFO next", ""].join(lineEnding).repeat(repeatCount);
      for (const partLength of [1, 97, text.length])
        assert.deepEqual(reduceLog(text, partLength), expected);
    }
  });
}

test("a message at a chunk boundary is counted once", () => {
  for (let padding = 600; padding < 2000; padding += 7) {
    const entries = reduceLog(
      `${"é.".repeat(padding)} lease 7 has expired ${"x ".repeat(4000)}`,
      1000,
    );
    assert.deepEqual(
      entries.map(({ count }) => count),
      [1],
    );
  }
});

test("messages in a long line become separate entries", () => {
  const entries = reduceLog(longLine.text.repeat(100), 1000);
  assert.deepEqual(
    new Set(entries.map(({ candidates }) => candidates.join())),
    new Set(longLine.candidates.map(String)),
  );
});

test("each occurrence in a long line is counted", () => {
  for (const separator of [" | ", " ", ";"]) {
    const entries = reduceLog(`lease 7 has expired${separator}`.repeat(10_000), 1000);
    assert.equal(
      entries.reduce((sum, { count }) => sum + count, 0),
      10_000,
    );
  }
});
