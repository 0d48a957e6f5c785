// The official clients, given only /connect/mcp, and a person who consents in a real browser.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { promisify } from "node:util";
import { CLIENTS } from "../support/assistant.js";
import { press, pressAndConfirm, shows, startProject, useWorkbench } from "../support/browser.js";
import { consentPath, newProvider } from "../support/oauth.js";

const bench = useWorkbench();

for (const [name, kind] of Object.entries(CLIENTS)) {
  test(`${name} discovers, registers, is allowed in, calls a tool, and refreshes ten times at once`, async (t) => {
    const page = await bench.visitor(t);
    await startProject(page);
    const authProvider = await newProvider(t);
    const transport = () => new kind.Transport(new URL(`${bench.server.url}/connect/mcp`), { authProvider });
    const first = transport();
    await assert.rejects(kind.make().connect(first), /Unauthorized/);

    await page.goto(authProvider.kept.consentUrls[0]);
    await shows(page, "h1", "Let Test assistant in?");
    await shows(page, "#destination", "127.0.0.1");
    await page.getByLabel("Household").uncheck();
    await press(page, "Allow");
    await shows(page, "h1", "Connected");
    await first.finishAuth(authProvider.answer.get("code"), authProvider.answer.get("iss"));

    const clients = Array.from({ length: 10 }, kind.make);
    t.after(() => Promise.all(clients.map((client) => client.close())));
    await Promise.all(clients.map((client) => client.connect(transport())));
    const title = async (client) => (await client.callTool({ name: "list_projects" })).structuredContent.projects[0].title;
    const tools = (await clients[0].listTools()).tools.map((tool) => tool.name);
    assert.deepEqual([await title(clients[0]), tools.includes("find_help"), tools.includes("take_over")], ["Fix the lamp", false, true]);

    for (const callers of [clients, [clients[0]]]) {
      const issued = authProvider.kept.issued.length;
      await bench.server.restartAfter(2);
      assert.deepEqual(await Promise.all(callers.map(title)), callers.map(() => "Fix the lamp"));
      assert.ok(authProvider.kept.issued.length > issued);
    }
    assert.equal(authProvider.kept.consentUrls.length, 1);

    await page.goto("/connect");
    await pressAndConfirm(page, "Revoke Test assistant");
    await assert.rejects(title(clients[0]));
  });
}

test("the Python client discovers, registers, is allowed in, calls a tool, and refreshes", async (t) => {
  const page = await bench.visitor(t);
  await startProject(page);
  const python = spawn(process.env.PYTHON, ["tests/clients/signing_in.py", `${bench.server.url}/connect/mcp`], { stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => python.kill());
  const lines = createInterface(python.stdout)[Symbol.asyncIterator]();
  const next = async () => (await lines.next()).value;

  await page.goto(await next());
  await shows(page, "h1", "Let Python assistant in?");
  await press(page, "Allow");
  python.stdin.write("\n");
  assert.equal(await next(), "Fix the lamp");
  await bench.server.restartAfter(2);
  python.stdin.end("\n");
  assert.equal(await next(), "Fix the lamp");
  assert.deepEqual(await once(python, "exit"), [0, null]);
});

test("another site can neither post a consent nor frame the page", async (t) => {
  const page = await bench.visitor(t);
  const workspace = await page.locator("#page").getAttribute("data-workspace");
  const consent = `${bench.server.url}${await consentPath(page)}`.replaceAll("&", "&amp;");
  const fields = Object.entries({ workspace, domains: "workshop", access: "write", decision: "allow" });
  const inputs = fields.map(([name, value]) => `<input type="hidden" name="${name}" value="${value}">`).join("");
  const html = `<iframe src="${consent}"></iframe><form method="post" action="${consent}">${inputs}<button>Win a prize</button></form>`;
  const site = createServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(html));
  await once(site.listen(0, "127.0.0.1"), "listening");
  t.after(() => site.close().closeAllConnections());

  // On the same host, so that the browser does send the cookie.
  const context = await bench.browser.newContext({ storageState: await page.context().storageState() });
  t.after(() => context.close());
  const lured = await context.newPage();
  await lured.goto(`http://127.0.0.1:${site.address().port}`);
  assert.match(lured.frames()[1].url(), /^chrome-error:/);
  await press(lured, "Win a prize");
  await shows(lured, "body", "unknown_origin");
  assert.equal((await (await page.request.get("/api/v1/list_credentials")).json()).credentials.length, 1);
});

test("the Connect page's programs for the official SDKs run as they stand", async (t) => {
  const page = await bench.visitor(t);
  await startProject(page);
  await page.goto("/connect");
  await page.getByLabel("Assistant's name").fill("Script");
  await page.getByText("Limit what it can do").click();
  await page.getByLabel("Workshop").check();
  await page.getByLabel("It may").selectOption("Only read");
  await press(page, "Create token");
  await shows(page, "#credentials", "only read Workshop");
  const text = (id) => page.locator(id).textContent();
  const env = { ...process.env, CARRYOVER_TOKEN: await text("#token") };
  for (const [program, ...input] of [
    [process.execPath, "--input-type=module", "--eval", await text("#setup-typescript")],
    [process.env.PYTHON, "-c", await text("#setup-python")],
  ]) {
    assert.match((await promisify(execFile)(program, input, { env })).stdout, /1 project/);
  }
});
