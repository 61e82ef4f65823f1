// Runs the script of the example workflow for pull requests in a git repository with one release.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { BINARY, Project } from "../browser/support.js";

const SCRIPT = readFileSync("docs/examples/pull-request.yml", "utf8").split("run: |").at(-1);
const RELEASED_SOURCE =
  "def acquire(size):\n  if size > 9:\n    raise E('the pool is too large')\n";

test("a pull request fails until it explains its new error and confirms its change", () => {
  const repository = new Project();
  const env = { ...process.env, PATH: `${dirname(BINARY)}:${process.env.PATH}` };
  const cwd = repository.resolvePath("errors");
  const runScript = (script) => spawnSync("bash", ["-ec", script], { env, cwd, encoding: "utf8" });
  const assertSuccess = (script) => {
    const { status, stderr } = runScript(script);
    assert.equal(status, 0, stderr);
  };
  const explainError = (slug) =>
    assertSuccess(`faultbook new ${slug}; echo 'Try again.' >> data/${slug}.md`);

  repository.write("errors/faultbook.toml", "repo = 'acme/queue'\nscan.source = '..'");
  repository.write("pool.py", RELEASED_SOURCE);
  assertSuccess(`git init -q ..; git add ..
    git -c user.name=test -c user.email=test@example.com commit -qm release; git tag v1.0.0`);
  assertSuccess(SCRIPT);
  explainError("the-pool-is-too-large");

  repository.write("pool.py", RELEASED_SOURCE.replace("9", "99"));
  repository.write("disk.py", "raise E('the disk is full')\n");
  const { status, stderr } = runScript(SCRIPT);
  assert.equal(status, 1);
  assert.match(stderr, /FB611.*the disk is full/);
  assert.match(stderr, /FB608.*added `if size > 99`/);

  explainError("the-disk-is-full");
  assertSuccess("faultbook confirm the-pool-is-too-large");
  assertSuccess(SCRIPT);
});
