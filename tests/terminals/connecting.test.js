// Each real client is set up by the Connect page's own text, and calls a tool.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { Server } from "../support/server.js";
import { until } from "../support/until.js";
import { CLIENTS } from "./clients.js";
import { fieldsOf, textOf as copyable } from "./page.js";
import { Terminal } from "./terminal.js";
import { END, callsIn } from "./worker.js";
import { newWorkspace } from "./workspace.js";

let server;
before(async () => (server = await Server.start()));
after(() => server.stop());

function callOnce(terminal, tool, input) {
  const { command, commandAllowingTools = command } = terminal.client;
  return terminal.run(commandAllowingTools, (conversation) => (callsIn(conversation).length > 0 ? END : { tool, input }), "Have a look.");
}

async function assertConnected(terminal, workspace) {
  await workspace.owner("load_sample", { domain: "workshop" });
  const { conversation, output } = await callOnce(terminal, "search", { query: "spacers" });
  assert.match(conversation?.at(-1).text ?? output, /3 headset spacers in jam jar/);
  assert.match(await workspace.owner.page("/connect"), /is connected/);
}

/** Does what a person does in the browser that the client has opened. */
async function consent(terminal, workspace) {
  const address = await until(() => readFile(join(terminal.folder, "opened"), "utf8").catch(() => ""), (text) => text.endsWith("\n"));
  const headers = { cookie: workspace.owner.cookie };
  const form = fieldsOf(await (await fetch(address.trim(), { headers })).text());
  form.append("decision", "allow");
  const answer = await fetch(address.trim(), { method: "POST", headers, body: form, redirect: "manual" });
  assert.equal(answer.status, 303, await answer.text());
  await fetch(answer.headers.get("location"), { redirect: "manual" });
}

for (const client of CLIENTS) {
  test(`${client.id} connects with a token`, async (t) => {
    const workspace = await newWorkspace(t, server, {});
    const mcp = copyable(await workspace.owner.page("/connect"), `setup-${client.id}-token`);
    await assertConnected(await Terminal.open(t, client, workspace.token, { mcp }), workspace);
  });

  test(`${client.id} passes a photo on to its model`, async (t) => {
    const workspace = await newWorkspace(t, server, {});
    const { project } = await workspace.owner("create_project", { title: "Hub", steps: ["Open it"], request_id: crypto.randomUUID() });
    const image = await readFile("tests/fuzz/seeds/photo/sideways.jpg", "base64");
    const { photo_id } = await workspace.owner("add_photo", { project_id: project.id, expected_revision: 1, request_id: crypto.randomUUID(), image });
    const mcp = copyable(await workspace.owner.page("/connect"), `setup-${client.id}-token`);
    const terminal = await Terminal.open(t, client, workspace.token, { mcp });
    await callOnce(terminal, "get_photo", { photo_id });
    assert.ok(terminal.model.lastRequest.includes("/9j/"), "no JPEG reached the model");
  });

  test(`${client.id} signs in`, async (t) => {
    const workspace = await newWorkspace(t, server, {});
    const terminal = await Terminal.open(t, client, "", { mcp: "true" });
    const lines = copyable(await workspace.owner.page("/connect"), `setup-${client.id}`);
    await Promise.all([terminal.run(client.signingIn(lines)).then(({ code, output }) => assert.equal(code, 0, output)), consent(terminal, workspace)]);
    await assertConnected(terminal, workspace);
  });
}
