// Installs each output of `packaging/build` outside the checkout, and runs it without Rust on PATH.
// FAULTBOOK_PACKAGES is a directory of existing packages. By default the debug build is packaged.

import assert from "node:assert/strict";
import { execFile, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import yaml from "js-yaml";
import { LEASE_PAGE, Project, TRACE, startServer } from "../browser/support.js";

const VERSION = /^version = "(.*)"$/m.exec(readFileSync("Cargo.toml", "utf8"))[1];
const QUICK_START = /```sh\n(faultbook init .*?)```/s.exec(readFileSync("README.md", "utf8"))[1];
const SOURCE_FILE = `def connect(port):
    if port > 65535:
        raise ValueError(f"The port {port} is out of range")
`;

const machine = new Project();
const packageDirectory = resolve(process.env.FAULTBOOK_PACKAGES ?? machine.resolvePath("dist"));
if (!process.env.FAULTBOOK_PACKAGES) execFileSync("packaging/build", ["--debug", packageDirectory]);

// Node.js can be installed in the same directory as cargo, so PATH gets only a link to it.
mkdirSync(machine.resolvePath("bin"));
symlinkSync(process.execPath, machine.resolvePath("bin/node"));
const PATH = [machine.resolvePath("bin"), "/usr/bin", "/bin"].join(delimiter);

const readYaml = (path) => yaml.load(readFileSync(path, "utf8"));
const listPackages = (suffix) =>
  readdirSync(packageDirectory)
    .filter((name) => name.endsWith(suffix))
    .map((name) => join(packageDirectory, name));
const runScript = (script, options) =>
  promisify(execFile)("bash", ["-eo", "pipefail", "-c", script], options);

/** Installs the wheel in a new virtual environment, and returns the path of the command. */
function installWheel() {
  const directory = new Project().resolvePath("venv");
  execFileSync("python3", ["-m", "venv", directory]);
  execFileSync(`${directory}/bin/pip`, ["install", "--no-index", ...listPackages(".whl")]);
  return `${directory}/bin/faultbook`;
}

/** Installs the npm packages under a new prefix, and returns the path of the command. */
function installNpmPackages() {
  const prefix = new Project().resolvePath("npm");
  const options = ["--global", "--offline", "--prefix", prefix];
  execFileSync("npm", ["install", ...options, ...listPackages(".tgz")]);
  return `${prefix}/bin/faultbook`;
}

/** Waits until `server` prints its address, and returns that URL. */
async function waitForServerUrl(server) {
  for await (const chunk of server.stdout.iterator({ destroyOnReturn: false })) {
    const match = /Serving at (\S+)/.exec(chunk);
    if (match) return match[1];
  }
  throw new Error("the server exited before it printed its address");
}

const launcher = installNpmPackages();

for (const [name, command] of [
  ["wheel", installWheel()],
  ["npm package", launcher],
]) {
  test(`the README's quick start runs with the ${name}`, async (t) => {
    const project = new Project().write("app/net.py", SOURCE_FILE);
    const script = QUICK_START.replace("faultbook serve --open", "exec faultbook serve --port 0");
    const server = spawn("bash", ["-ec", script], {
      cwd: project.resolvePath("app"),
      env: { PATH: dirname(command) + delimiter + PATH },
    });
    t.after(() => server.kill());
    const url = await waitForServerUrl(server);
    const paste = "ValueError: The port 70000 is out of range";
    const { stdout } = await runScript(`faultbook lookup --full --site ${url} "${paste}"`, {
      env: { PATH: dirname(command) + delimiter + PATH },
    });
    assert.match(stdout, /port > 65535/);
  });
}

test("the npm launcher passes on standard I/O and the exit status", () => {
  const options = { cwd: new Project().build().directory, env: { PATH }, encoding: "utf8" };
  const match = spawnSync(launcher, ["lookup"], { ...options, input: TRACE });
  assert.deepEqual([match.status, match.stdout.includes(LEASE_PAGE)], [0, true]);
  assert.equal(spawnSync(launcher, ["lookup", "zzz qqq"], options).status, 1);
  const usageError = spawnSync(launcher, ["--no such"], options);
  assert.deepEqual([usageError.status, usageError.stderr.includes("'--no such'")], [2, true]);
});

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  test(`${signal} ends both the npm launcher and the binary`, async () => {
    const options = { cwd: new Project().directory, env: { PATH } };
    const server = spawn(launcher, ["serve", "--port", "0"], options);
    const url = await waitForServerUrl(server);
    server.kill(signal);
    assert.deepEqual(await once(server, "exit"), [null, signal]);
    await assert.rejects(fetch(url));
  });
}

test("an MCP client searches through the npm launcher", async (t) => {
  const client = new Client({ name: "test", version: "1" });
  const args = ["mcp", "--site", new Project().build().resolvePath("public")];
  await client.connect(new StdioClientTransport({ command: launcher, args, env: { PATH } }));
  t.after(() => client.close());
  const result = await client.callTool({ name: "search_errors", arguments: { text: TRACE } });
  assert.equal(result.structuredContent.verdict, "confident");
});

test("the npm launcher names the platform package that is missing", () => {
  const command = installNpmPackages();
  rmSync(join(command, "../../lib/node_modules/@faultbook"), { recursive: true });
  const { status, stderr } = spawnSync(command, { env: { PATH }, encoding: "utf8" });
  assert.equal(status, 2);
  assert.match(stderr, /cannot find the package @faultbook\/\w+-\w+/);
});

test("SHA256SUMS covers every package, and the archive has the binary and the man pages", () => {
  const options = { cwd: packageDirectory, encoding: "utf8" };
  const report = execFileSync("sha256sum", ["--check", "SHA256SUMS"], options);
  assert.equal(report.match(/: OK$/gm).length, readdirSync(packageDirectory).length - 1);
  const [archive] = listPackages(".tar.gz");
  const paths = execFileSync("tar", ["-tf", archive], options).split("\n");
  for (const path of ["faultbook", "LICENSE-MIT", "man/man1/faultbook-build.1"])
    assert.ok(paths.includes(`${basename(archive, ".tar.gz")}/${path}`), path);
});

const RELEASE_PATH = `/OWNER/faultbook/releases/download/v${VERSION}/`;
/** Serves the release like GitHub, and under /corrupt/ with one byte appended to the archive. */
const releaseOrigin = await startServer((request, response) => {
  const path = join(packageDirectory, basename(request.url));
  const isCorrupt = request.url.startsWith("/corrupt/");
  if (!existsSync(path) || !(isCorrupt || request.url.startsWith(RELEASE_PATH)))
    return response.writeHead(404).end();
  response.write(readFileSync(path));
  response.end(isCorrupt && path.endsWith(".tar.gz") ? "\0" : "");
});

/** Runs the steps of action.yml in `project` like a GitHub runner, and returns their output. */
async function runAction(project, inputs, variables = {}) {
  const action = readYaml("action.yml");
  const context = { "github.action_repository": "OWNER/faultbook" };
  for (const [name, input] of Object.entries(action.inputs))
    context[`inputs.${name}`] = inputs[name] ?? input.default;
  const expandExpressions = (text) => text.replace(/\$\{\{ (\S+) \}\}/g, (_, key) => context[key]);

  const pathFile = project.write("runner/path", "").resolvePath("runner/path");
  let output = "";
  for (const step of action.runs.steps) {
    const env = {
      ...variables,
      GITHUB_ACTION_PATH: resolve("."),
      GITHUB_SERVER_URL: releaseOrigin,
      GITHUB_PATH: pathFile,
      RUNNER_TEMP: dirname(pathFile),
      PATH: readFileSync(pathFile, "utf8").replaceAll("\n", delimiter) + PATH,
    };
    for (const [name, value] of Object.entries(step.env)) env[name] = expandExpressions(value);
    const cwd = project.resolvePath(expandExpressions(step["working-directory"] ?? "."));
    output += (await runScript(step.run, { cwd, env })).stdout;
  }
  return output;
}

test("the action installs its own version, and fails if the script fails", async () => {
  await assert.rejects(runAction(new Project(), { run: "faultbook --version\nfalse\necho next" }), {
    code: 1,
    stdout: `faultbook ${VERSION}\n`,
  });
});

for (const [name, inputs, stderr] of [
  ["a corrupt archive", { "download-url": `${releaseOrigin}/corrupt` }, /checksum of .* expected/],
  ["a checksum other than `sha256`", { sha256: "0".repeat(64) }, /expected 0{64}/],
  ["a version that has no release", { version: "v0.0.1" }, /cannot download SHA256SUMS/],
]) {
  test(`the action installs nothing for ${name}`, async () => {
    const project = new Project();
    await assert.rejects(runAction(project, inputs), { code: 1, stderr });
    const paths = readdirSync(project.resolvePath("runner"), { recursive: true });
    assert.deepEqual(
      paths.filter((path) => basename(path) === "faultbook"),
      [],
    );
  });
}

const SITE_URL = "https://example.com/queue";

/** Creates a repository that has a project and its lock file in errors/. */
function createRepository() {
  const project = new Project().build();
  rmSync(project.resolvePath("public"), { recursive: true });
  const repository = new Project();
  symlinkSync(project.directory, repository.resolvePath("errors"));
  return repository;
}

function assertSiteIsPublished(directory) {
  const sitemap = readFileSync(join(directory, "sitemap.xml"), "utf8");
  assert.ok(sitemap.includes(`${SITE_URL}/${LEASE_PAGE}`), sitemap);
}

test("the GitHub Pages workflow builds the directory that it uploads", async () => {
  const [build, upload] = readYaml("docs/examples/github-pages.yml").jobs.build.steps.slice(-2);
  const repository = createRepository();
  await runAction(repository, build.with, { BASE_URL: SITE_URL });
  assertSiteIsPublished(repository.resolvePath(upload.with.path));
});

test("the GitLab Pages job builds the directory that it publishes", async () => {
  const [job] = Object.values(readYaml("docs/examples/gitlab-pages.yml"));
  const repository = createRepository();
  const env = {
    PATH,
    FAULTBOOK_URL: releaseOrigin + RELEASE_PATH.slice(0, -1),
    FAULTBOOK_VERSION: VERSION,
    CI_PAGES_URL: SITE_URL,
  };
  await runScript(job.script.join("\n"), { cwd: repository.directory, env });
  assertSiteIsPublished(repository.resolvePath(job.pages.publish));
});
