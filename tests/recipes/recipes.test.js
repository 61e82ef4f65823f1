// Builds a site with each generator in docs/embedding.md, from the manual's own code blocks, and
// uses its search box. The generators are installed in a cache directory on first use.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { extname, join } from "node:path";
import { test } from "node:test";
import {
  LEASE_PAGE,
  Project,
  TRACE,
  openPage,
  pasteText,
  startServer,
  waitForText,
} from "../browser/support.js";

const PYTHON_PACKAGES = ["mkdocs==1.6.1", "sphinx==9.0.4"];
const NPM_PACKAGES = [
  "@docusaurus/core@3.10.2",
  "@docusaurus/plugin-content-pages@3.10.2",
  "@docusaurus/theme-classic@3.10.2",
  "react@19",
  "react-dom@19",
];
const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "faultbook-recipes");
const CONTENT_TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const ELEMENT = "<faultbook-search></faultbook-search>";

const site = await new Project().serve();

/** Returns the code blocks under `heading` in the manual, with the URL of the test site. */
function readRecipe(heading) {
  const sections = readFileSync("docs/embedding.md", "utf8").split("\n## ");
  const section = sections.find((text) => text.startsWith(`${heading}\n`));
  return Array.from(section.matchAll(/```\w+\n(.*?)```/gs), ([, code]) =>
    code.replace("https://errors.example.com/", site.url),
  );
}

function runPythonModule(project, args) {
  const python = `${CACHE}/python/bin/python`;
  if (!existsSync(python)) execFileSync("python3", ["-m", "venv", `${CACHE}/python`]);
  execFileSync(python, ["-m", "pip", "install", "--disable-pip-version-check", ...PYTHON_PACKAGES]);
  execFileSync(python, ["-m", ...args], { cwd: project.directory });
}

function runDocusaurus(project, args) {
  mkdirSync(CACHE, { recursive: true });
  const options = ["--prefix", CACHE, "--ignore-scripts", "--no-audit", "--prefer-offline"];
  execFileSync("npm", ["install", "--loglevel", "error", ...options, ...NPM_PACKAGES]);
  symlinkSync(`${CACHE}/node_modules`, project.resolvePath("node_modules"));
  execFileSync("node_modules/.bin/docusaurus", args, { cwd: project.directory });
}

/** Serves the directory `site` of `project`, and opens its home page. */
async function openHomePage(t, project) {
  const origin = await startServer((request, response) => {
    const { pathname } = new URL(request.url, origin);
    const path = project.resolvePath(`site${pathname.replace(/\/$/, "/index.html")}`);
    if (!existsSync(path)) return response.writeHead(204).end();
    response.writeHead(200, { "content-type": CONTENT_TYPES[extname(path)] ?? "text/plain" });
    response.end(readFileSync(path));
  });
  return openPage(t, origin);
}

async function assertPasteFindsPage(page, container) {
  await pasteText(page, TRACE, `${container} #search-box`);
  await waitForText(page, `${container} .hit mark`, "hunter2");
  const link = page.locator(`${container} a[href="${site.url}${LEASE_PAGE}"]`).first();
  // A trial click fails if the page's own elements cover or clip the results.
  await link.click({ trial: true });
}

test("the MkDocs recipe adds a working search box", async (t) => {
  const [config] = readRecipe("MkDocs");
  // Without highlight.js, the theme loads nothing from another host.
  const theme = "theme: { name: mkdocs, highlightjs: false }";
  const project = new Project()
    .write("mkdocs.yml", `site_name: Manual\n${theme}\n${config}`)
    .write("docs/index.md", `# Manual\n\n${ELEMENT}\n`);
  runPythonModule(project, ["mkdocs", "build", "--strict"]);
  await assertPasteFindsPage(await openHomePage(t, project), "[role=main]");
});

test("the Sphinx recipe adds a working search box", async (t) => {
  const [config, directive] = readRecipe("Sphinx");
  const project = new Project()
    .write("docs/conf.py", config)
    .write("docs/index.rst", `Manual\n======\n\n${directive}`);
  runPythonModule(project, ["sphinx", "--fail-on-warning", "docs", "site"]);
  await assertPasteFindsPage(await openHomePage(t, project), "[role=main]");
});

test("the Docusaurus recipe adds search boxes that follow navigation and dark mode", async (t) => {
  const [config] = readRecipe("Docusaurus");
  const settings = `title: "Manual", url: "https://example.com", baseUrl: "/",
    plugins: ["@docusaurus/plugin-content-pages"], themes: ["@docusaurus/theme-classic"],`;
  const project = new Project()
    .write("package.json", {})
    .write("docusaurus.config.js", config.replace("// Your other settings.", settings))
    .write("src/pages/index.md", `# Manual\n\n${ELEMENT}\n\n[Next page](/next)\n`)
    .write("src/pages/next.mdx", `# Second page\n\n${ELEMENT}\n`);
  runDocusaurus(project, ["build", "--no-minify", "--out-dir", "site"]);

  const page = await openHomePage(t, project);
  await page.waitForSelector("html[data-has-hydrated=true]");
  await page.click("text=Next page");
  await waitForText(page, "h1", "Second page");
  assert.equal(page.requestedUrls.filter((url) => url.endsWith("embed.js")).length, 1);
  await assertPasteFindsPage(page, "main");
  await assertPasteFindsPage(page, "nav");

  await page.click("button[aria-label*='dark and light']");
  await page.waitForSelector("main .embedded[style*='color-scheme: dark']");
});
