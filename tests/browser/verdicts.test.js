// The status line, the match labels and Enter all follow the engine's verdict.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  LEASE_LINE,
  LEASE_PAGE,
  Project,
  TRACE,
  openPage,
  pasteText,
  waitForText,
  typeQuery,
} from "./support.js";

const WRAPPER = TRACE.split("\n").slice(0, 2).join("\n");
const UNKNOWN_CAUSE = "java.lang.OutOfMemoryError: Java heap space for hunter2";
const FUZZY_MATCH_TEXT =
  "psql: cannot open a session for hunter2 because the segment table of the file server is locked";

const site = new Project();
site.write("data/more.json", [
  {
    id: "old",
    repo: "acme/store",
    errorMessage: "the compactor lost its manifest",
    until: "1.9.0",
    solutions: ["Run."],
  },
]);
site.write(
  "data/fix.md",
  "---\nrepo: acme/store\nversion: 2.3.8\nfixes: [old]\n---\n# A sturdier journal\n",
);
await site.serve();
const searchPage = `${site.url}search.html`;

const getResultTexts = (page, selector) =>
  page.locator(`#search-results ${selector}`).allTextContents();
const getNextStepUrls = (page) =>
  page.locator(".next a").evaluateAll((links) => links.map((link) => link.href));

/**
 * Asserts that `text` gets `verdict`, pastes it, and returns the page once the result is rendered.
 */
async function pasteAndAssertVerdict(t, text, verdict, url = searchPage) {
  const page = await openPage(t, url);
  assert.equal(
    await page.evaluate(async (text) => (await window.faultbook.answer(text)).verdict, text),
    verdict,
  );
  await pasteText(page, text);
  await page.locator(".hit, .advice").first().waitFor();
  return page;
}

async function assertEnterDoesNotNavigate(page) {
  const before = await page.locator(".hit").first().elementHandle();
  await page.keyboard.press("Enter");
  await before.waitForElementState("hidden");
  await page.waitForLoadState("networkidle");
  assert.equal(page.url(), searchPage);
}

test("a confident match is exact, needs no next step, and opens on Enter", async (t) => {
  const page = await pasteAndAssertVerdict(t, LEASE_LINE, "confident");
  assert.deepEqual(
    [await getResultTexts(page, ".status"), await getNextStepUrls(page)],
    [["Found 1 known error."], []],
  );
  assert.deepEqual(await getResultTexts(page, ".exact"), ["Exact match"]);
  await page.keyboard.press("Enter");
  await page.waitForURL(site.url + LEASE_PAGE);
});

test("a likely match is not labeled exact, and offers a next step", async (t) => {
  const page = await pasteAndAssertVerdict(
    t,
    "starting\nError: tenant quota of 5 bytes is now exhausted",
    "likely",
  );
  assert.match((await getResultTexts(page, ".status"))[0], /^This is probably a known error/);
  assert.deepEqual(
    [await getResultTexts(page, ".likely"), await getResultTexts(page, ".exact")],
    [["Likely match"], []],
  );
  assert.ok((await getNextStepUrls(page)).includes("https://github.com/acme/store/issues"));
});

test("an undocumented cause is quoted, and its wrapper is not labeled as the cause", async (t) => {
  const page = await pasteAndAssertVerdict(
    t,
    `${WRAPPER}\nCaused by: ${UNKNOWN_CAUSE}`,
    "undocumented-cause",
  );
  assert.match((await getResultTexts(page, ".status"))[0], /deepest cause is not documented/);
  assert.ok((await getResultTexts(page, ".cause"))[0].endsWith(UNKNOWN_CAUSE));
  assert.doesNotMatch((await getResultTexts(page, "h2")).join(), /root cause|Best match/);
  assert.deepEqual(await getNextStepUrls(page), [
    "https://github.com/acme/queue/issues",
    "https://github.com/acme/queue/issues/new?title=&body=",
    `${site.url}index.html`,
  ]);
  await assertEnterDoesNotNavigate(page);
});

test("an error that a filter hides is reported as hidden, not as undocumented", async (t) => {
  const page = await openPage(t, `${searchPage}?repo=acme/queue`);
  await pasteText(page, `${WRAPPER}\nCaused by: IOException: the compactor lost its manifest`);
  await waitForText(page, ".choices", "The filters hide 1 known error in this text.");
  assert.doesNotMatch((await getResultTexts(page, ".status"))[0], /not documented/);
  await page.getByRole("button", { name: "Clear the filters" }).press("Enter");
  await waitForText(page, ".status", "Found 2 known errors");
  assert.equal(await page.evaluate(() => document.activeElement.id), "search-box");
});

test("undo restores the text that Escape cleared", async (t) => {
  const page = await pasteAndAssertVerdict(t, LEASE_LINE, "confident");
  await page.keyboard.press("Escape");
  assert.equal(await page.inputValue("#search-box"), "");
  await page.keyboard.press("Control+z");
  assert.equal(await page.inputValue("#search-box"), LEASE_LINE);
  await waitForText(page, ".status", "Found 1 known error");
});

test("fuzzy matches show no captured values, and Enter does not open them", async (t) => {
  const page = await pasteAndAssertVerdict(t, FUZZY_MATCH_TEXT, "uncertain");
  assert.match((await getResultTexts(page, ".status"))[0], /^No certain match/);
  assert.deepEqual(await getResultTexts(page, ":is(mark, .exact, .likely)"), []);
  assert.equal((await getNextStepUrls(page))[0], "https://github.com/acme/store/issues");
  await assertEnterDoesNotNavigate(page);
});

test("Enter does not open one of several pages that share a code", async (t) => {
  const page = await openPage(t, searchPage);
  await typeQuery(page, "E-SHARED\n");
  await waitForText(page, "[role=status]", "2 results");
  await page.waitForLoadState("networkidle");
  assert.equal(page.url(), `${searchPage}#q=E-SHARED`);
});

test("with no match the next step is the configured tracker, or else the site", async (t) => {
  const text = "zebra hunter2 yonder";
  assert.deepEqual(await getNextStepUrls(await pasteAndAssertVerdict(t, text, "none")), [
    `${site.url}index.html`,
  ]);
  const singleRepoSite = await new Project("repo = 'acme/own'").serve();
  const links = await getNextStepUrls(
    await pasteAndAssertVerdict(t, text, "none", `${singleRepoSite.url}search.html`),
  );
  assert.equal(links[0], "https://github.com/acme/own/issues");
  const config = "[tracker]\nsearch = 'https://jira.example/issues/?jql=text~{query}'\nreport = ''";
  const jira = await new Project(config).serve();
  const page = await pasteAndAssertVerdict(t, text, "none", `${jira.url}search.html`);
  assert.deepEqual(await getNextStepUrls(page), [
    "https://jira.example/issues/",
    `${jira.url}index.html`,
  ]);
});

test("a hit shows its occurrence count, fix version and explanation status", async (t) => {
  const lines = ["the compactor lost its manifest", "tenant quota of 5 bytes is exhausted"];
  const page = await pasteAndAssertVerdict(
    t,
    [0, 1, 0, 0].map((lineIndex) => `ERROR ${lines[lineIndex]}`).join("\n"),
    "confident",
  );
  const [first, second] = await getResultTexts(page, ".meta");
  assert.match(first, /3 timesFixed in 2\.3\.8Last seen in 1\.9\.0acme\/store$/);
  assert.match(second, /matchinfoacme\/storeNot explained yet$/);
});

test("the search box uses the site's language", async (t) => {
  const chinese = await new Project("language = 'zh'").serve();
  const page = await pasteAndAssertVerdict(t, TRACE, "confident", `${chinese.url}search.html`);
  assert.deepEqual(await getResultTexts(page, ":is(.status, .tools button)"), [
    "找到 2 个已知错误。",
    "复制链接",
  ]);
});
