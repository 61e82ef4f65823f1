// Test helpers that build sites with the real binary, serve them with a strict Content Security
// Policy, and open them in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, dirname, extname, join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const BINARY = resolve(process.env.FAULTBOOK ?? "target/debug/faultbook");
export const LEASE_PAGE = "errors/acme/queue/lease-expired.html";
export const LEASE_LINE =
  "Lease on partition 7 expired before renewLeaseHolder replied, broker: hunter2";
export const TRACE = [
  "2026-11-03 14:22:07 ERROR JobException: The consumer job stopped unexpectedly",
  "\tat dev.acme.queue.JobRunner.run(JobRunner.java:10)",
  `Caused by: dev.acme.queue.lease.LeaseExpiredException: ${LEASE_LINE}`,
  "\tat dev.acme.queue.lease.LeaseKeeper.renew(LeaseKeeper.java:87)",
].join("\n");

const CONTENT_SECURITY_POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'";
const CONTENT_TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

export const findExecutable = (name) =>
  process.env.PATH.split(delimiter)
    .map((directory) => join(directory, name))
    .find(existsSync);
const launchChromium = () =>
  chromium.launch({
    executablePath: process.env.CHROMIUM ?? findExecutable("chromium"),
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--disable-quic",
    ],
  });
let browser;
const cleanupCallbacks = [async () => (await browser)?.close()];
after(() => Promise.all(cleanupCallbacks.map((callback) => callback())));

/** A temporary project whose data directory is a copy of tests/demo. */
export class Project {
  constructor(config = "") {
    this.directory = mkdtempSync(join(tmpdir(), "faultbook-"));
    cleanupCallbacks.push(() => rmSync(this.directory, { recursive: true }));
    cpSync("tests/demo", this.resolvePath("data"), { recursive: true });
    this.write("faultbook.toml", config);
  }

  resolvePath(path) {
    return join(this.directory, path);
  }

  write(path, content) {
    mkdirSync(dirname(this.resolvePath(path)), { recursive: true });
    writeFileSync(
      this.resolvePath(path),
      typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    );
    return this;
  }

  edit(path, from, to) {
    return this.write(path, readFileSync(this.resolvePath(path), "utf8").replace(from, to));
  }

  run(args, input = "") {
    return execFileSync(BINARY, [...args, "--quiet"], {
      cwd: this.directory,
      input,
      encoding: "utf8",
    });
  }

  /** Builds the site. The base URL is that of the test server, if one was started. */
  build() {
    this.run(["build", ...(this.url ? ["--base-url", this.url] : [])]);
    return this;
  }

  /** Builds the site and serves it under /docs/, like a static host. */
  async serve() {
    const origin = await startServer((request, response) => {
      const path = this.resolvePath(
        new URL(request.url, this.url).pathname.replace("/docs/", "public/"),
      );
      const file = extname(path) && existsSync(path) ? path : this.resolvePath("public/404.html");
      const headers = {
        "content-type": CONTENT_TYPES[extname(file)] ?? "text/plain",
        "content-security-policy": CONTENT_SECURITY_POLICY,
      };
      response.writeHead(file === path ? 200 : 404, headers).end(readFileSync(file));
    });
    this.url = `${origin}/docs/`;
    return this.build();
  }

  /**
   * Builds both bundle formats in a directory whose name needs URL escaping, and returns their
   * URLs.
   */
  bundle() {
    this.run(["bundle", "--out", "a b#c/docs.zip"]);
    this.run(["bundle", "--out", "a b#c/docs.html"]);
    execFileSync("unzip", ["-qo", "docs.zip"], { cwd: this.resolvePath("a b#c") });
    const toFileUrl = (path) => pathToFileURL(this.resolvePath(`a b#c/${path}`)).href;
    return { zip: toFileUrl("docs/index.html"), "single file": toFileUrl("docs.html") };
  }
}

/** Starts an HTTP server on the loopback interface, and returns its origin. */
export async function startServer(handleRequest) {
  const server = createServer(handleRequest);
  await once(server.listen(0, "127.0.0.1"), "listening");
  cleanupCallbacks.push(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

/**
 * Opens `url` in a new browser context. The test `t` fails on any script error or policy violation
 * that does not match `ignoredErrors`.
 */
export async function openPage(t, url, { init, ignoredErrors = /$^/, ...options } = {}) {
  const context = await (await (browser ??= launchChromium())).newContext(options);
  const page = await context.newPage();
  const errors = [];
  page.requestedUrls = [];
  page.setDefaultTimeout(10_000);
  page.on("request", (request) => page.requestedUrls.push(request.url()));
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(
      errors.filter((error) => !ignoredErrors.test(error)),
      [],
    );
  });
  if (init) await page.addInitScript(init);
  await page.goto(url);
  return page;
}

/** Pastes `text` through the system clipboard into `selector`, by default the search box. */
export async function pasteText(page, text, selector = "#search-box") {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.focus(selector);
  await page.keyboard.press("ControlOrMeta+v");
}

/** Types `text` into the search box, one key at a time. */
export async function typeQuery(page, text) {
  await page.focus("#search-box");
  await page.keyboard.type(text);
}

/** Drops files on the search box. `files` maps each name to its content. */
export async function dropFiles(page, files) {
  const dataTransfer = await page.evaluateHandle(
    (files) => {
      const transfer = new DataTransfer();
      for (const [name, base64] of files) {
        const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
        transfer.items.add(new File([bytes], name));
      }
      return transfer;
    },
    Object.entries(files).map(([name, content]) => [name, Buffer.from(content).toString("base64")]),
  );
  await page.dispatchEvent("#search-box", "drop", { dataTransfer });
}

/** Drops a file with `name` and `content` on the search box. */
export function dropFile(page, name, content) {
  return dropFiles(page, { [name]: content });
}

/** Clicks the copy button `selector`, and returns the clipboard text. */
export async function clickAndReadClipboard(page, selector) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await page.click(selector);
  await page.locator(`${selector}[aria-live]`).waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

/** Waits for an element that matches `selector` and contains `hasText`. */
export const waitForText = (page, selector, hasText) =>
  page.locator(selector, { hasText }).first().waitFor();

export const searchViaApi = (page, text) =>
  page.evaluate((text) => window.faultbook.search(text, { limit: 5 }), text);
