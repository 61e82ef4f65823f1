// Searching large log files in the search box.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  LEASE_LINE,
  Project,
  TRACE,
  dropFile,
  dropFiles,
  openPage,
  pasteText,
  waitForText,
} from "./support.js";

const QUOTA_LINE = "2026-11-03 14:22:09 WARN tenant quota of 4096 bytes is exhausted";
const generateInfoLines = (lineCount) =>
  Array.from(
    { length: lineCount },
    (_, number) => `14:20:00 INFO request ${number} served in time\n`,
  ).join("");
const generateLog = (lineCount) =>
  [
    generateInfoLines(lineCount),
    TRACE,
    "\n",
    generateInfoLines(lineCount),
    `${QUOTA_LINE}\n`.repeat(3),
    generateInfoLines(lineCount),
  ].join("");
const LOG = generateLog(8000);

const project = await new Project().serve();
const homeUrls = { hosted: `${project.url}index.html`, ...project.bundle() };
const expected = JSON.parse(project.run(["lookup", "--all", "--format", "json"], LOG));

/** Waits for the verdict, and asserts that the page lists the same hits as `faultbook lookup`. */
async function assertHitsEqualLookup(page) {
  await waitForText(page, ".status", `Found ${expected.length} known errors`);
  const links = await page.locator(".hit a").evaluateAll((links) => links.map((link) => link.href));
  assert.deepEqual(
    links.map((link) => link.slice(link.lastIndexOf("errors/"))),
    expected.map(({ url }) => url),
  );
}

for (const [target, homeUrl] of Object.entries(homeUrls)) {
  test(`${target}: a dropped gzipped log returns the same hits as lookup`, async (t) => {
    const page = await openPage(t, homeUrl);
    await dropFile(page, "job.log.gz", gzipSync(LOG));
    await assertHitsEqualLookup(page);
  });
}

test("a long text has the same counts as in lookup, with an error in the middle", async (t) => {
  const page = await openPage(t, homeUrls.hosted);
  const hits = await page.evaluate((log) => window.faultbook.search(log), LOG);
  assert.deepEqual(hits, expected);
  assert.ok(hits[0].line.includes(LEASE_LINE));
  assert.equal(hits.at(-1).count, 3);
});

test("a UTF-16 log is decoded, and a keystroke does not detach it", async (t) => {
  const page = await openPage(t, homeUrls.hosted);
  await dropFile(page, "job.log", Buffer.from(`\ufeff${LOG}`, "utf16le"));
  await assertHitsEqualLookup(page);
  await page.focus("#search-box");
  await page.keyboard.press("End");
  await page.keyboard.type("x");
  assert.match(await page.inputValue("#search-box"), /^job\.log \(.*MB\)$/);
  await assertHitsEqualLookup(page);
});

test("all dropped files are searched", async (t) => {
  const page = await openPage(t, homeUrls.hosted);
  await dropFiles(page, { "a.log": TRACE, "b.log.gz": gzipSync(QUOTA_LINE) });
  await waitForText(page, ".status", "Found 3 known errors");
  assert.match(await page.inputValue("#search-box"), /^a\.log \(1 kB\), b\.log\.gz \(1 kB\)$/);
});

test("a paste of 30,000 Chinese characters has the same hits as in lookup", async (t) => {
  const text = `${"缓存命中率正常\n".repeat(4000)}Error: tenant quota of 5 bytes is now exhausted`;
  const page = await openPage(t, homeUrls.hosted);
  const hits = await page.evaluate((text) => window.faultbook.search(text, { limit: 5 }), text);
  assert.deepEqual(hits, JSON.parse(project.run(["lookup", "--format", "json"], text)));
  assert.deepEqual([hits[0].found, hits[0].match], [true, "similar"]);
});

test("a pasted megabyte is searched completely", async (t) => {
  const page = await openPage(t, homeUrls.hosted);
  await pasteText(page, LOG);
  await assertHitsEqualLookup(page);
});

test("a slow log shows its progress, and can be removed during the search", async (t) => {
  const page = await openPage(t, homeUrls.hosted);
  await dropFile(page, "job.log.gz", gzipSync(Buffer.alloc(200_000_000, generateInfoLines(100))));
  await waitForText(page, ".status", /Reading the log… \d+%/);
  await page.getByRole("button", { name: "Remove the log" }).click();
  await pasteText(page, QUOTA_LINE);
  await waitForText(page, ".status", "Found 1 known error");
});

test("a log that cannot be searched completely is rejected with an error", async (t) => {
  const page = await openPage(t, homeUrls.hosted);
  const gzippedLog = gzipSync(LOG);
  const highCardinalityLog = Array.from(
    { length: 60_000 },
    (_, number) => `E${number}Error: Q-104\n`,
  ).join("");
  for (const [content, expectedMessage] of [
    [gzippedLog.subarray(0, gzippedLog.length / 2), "could not be read to its end"],
    ["PK\x03\x04", "packed with zip"],
    [highCardinalityLog, "more than 50,000 different entries"],
  ]) {
    await dropFile(page, "job.log", content);
    await waitForText(page, ".status", expectedMessage);
    assert.equal(await page.locator(".hit").count(), 0);
  }
});
