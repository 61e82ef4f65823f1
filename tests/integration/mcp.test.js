// Tests `faultbook mcp` with the official TypeScript client.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { BINARY, LEASE_PAGE, Project, TRACE } from "../browser/support.js";

const project = await new Project().serve();

// Protocol versions up to 2025 start a session with `initialize`. Later ones have no handshake.
for (const [era, mode] of [
  ["legacy", "legacy"],
  ["modern", "auto"],
]) {
  test(`a ${era} client lists the tools, searches a hosted site and reads a page`, async (t) => {
    const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
    await client.connect(
      new StdioClientTransport({ command: BINARY, args: ["mcp", "--site", project.url] }),
    );
    t.after(() => client.close());
    assert.equal(client.getProtocolEra(), era);
    const { tools } = await client.listTools();
    assert.deepEqual(
      tools.map((tool) => tool.name),
      ["search_errors", "read_page"],
    );

    const { structuredContent } = await client.callTool({
      name: "search_errors",
      arguments: { text: TRACE },
    });
    const [hit] = structuredContent.hits;
    assert.deepEqual([structuredContent.verdict, hit.url], ["confident", project.url + LEASE_PAGE]);
    const page = await client.callTool({ name: "read_page", arguments: { id: hit.id } });
    assert.match(page.content[0].text, /## What it means\n\nA consumer holds/);
    assert.equal(
      (await client.callTool({ name: "read_page", arguments: { id: "nope" } })).isError,
      true,
    );
  });
}

test("a client lists an error, reads its context and saves a verified draft", async (t) => {
  const site = new Project("repo = 'acme/queue'\nscan.source = 'src'");
  site.write(
    "src/pool.py",
    "def acquire(size):\n  if size > 9:\n    raise E('the pool is too large')\n",
  );
  execFileSync(BINARY, ["scan", "--context", "--quiet"], { cwd: site.directory });
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: BINARY, args: ["mcp", "--project"], cwd: site.directory }),
  );
  t.after(() => client.close());
  const callTool = (name, values) => client.callTool({ name, arguments: values });
  const findError = async () =>
    (await callTool("list_todo", {})).structuredContent.errors.find(
      (error) => error.title === "the pool is too large",
    );
  const { tools } = await client.listTools();
  assert.deepEqual(
    tools.map((tool) => [tool.name, tool.annotations.readOnlyHint]),
    [
      ["list_todo", true],
      ["get_context", true],
      ["save_draft", false],
    ],
  );

  const { id, status } = await findError();
  assert.equal(status, "unexplained");
  assert.match((await callTool("get_context", { id })).content[0].text, /def acquire\(size\)/);
  const saveDraft = (name) =>
    callTool("save_draft", {
      id,
      text: `---\ndocumentation: Pass a smaller \`${name}\`.\n---\n`,
      generatedBy: "agent-1",
    });
  const rejection = await saveDraft("max_size");
  assert.equal(rejection.isError, true);
  assert.match(rejection.content[0].text, /FB601.*max_size/);
  const { path } = (await saveDraft("size")).structuredContent;
  assert.match(readFileSync(site.resolvePath(path), "utf8"), /draft: true\ngeneratedBy: "agent-1"/);
  assert.equal((await findError()).status, "draft");
  assert.match((await saveDraft("size")).content[0].text, /FB223/);
});
