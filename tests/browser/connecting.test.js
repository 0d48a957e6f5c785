import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { isListening, press, shows, useWorkbench } from "../support/browser.js";
import { callerFor, tell } from "../support/overview-pages.js";

const bench = useWorkbench();

test("a page on another site connects with a token, and the Connect page sees its first call", async (t) => {
  const site = createServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end("<p>Elsewhere"));
  await once(site.listen(0, "127.0.0.1"), "listening");
  t.after(() => site.close().closeAllConnections());
  const [page, other] = [await bench.visitor(t), await bench.visitor(t)];
  await page.goto("/connect");
  await page.getByLabel("Assistant's name").fill("Web chat");
  await press(page, "Create token");
  await shows(page, "#arrival", "Waiting for the first call from Web chat");
  await isListening(page);

  await other.goto(`http://localhost:${site.address().port}`);
  async function ask([url, token, credentials]) {
    const headers = { "content-type": "application/json", "mcp-protocol-version": "2025-11-25", ...(token && { authorization: `Bearer ${token}` }) };
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "where_was_i" } });
    const response = await fetch(url, { method: "POST", headers, body, credentials }).catch(() => undefined);
    return response ? (response.headers.get("www-authenticate") ?? (await response.json()).result.structuredContent.summary) : "blocked";
  }
  const [url, token] = [`${bench.server.url}/connect/mcp`, await page.locator("#token").textContent()];
  assert.match(await other.evaluate(ask, [url]), /resource_metadata=/);
  assert.equal(await other.evaluate(ask, [url, token, "include"]), "blocked");
  assert.match(await other.evaluate(ask, [url, token]), /^Nothing needs you/);
  await shows(page, "#arrival", "Web chat is connected");
  await shows(page, "#new-token", token);
});

test("the console finds what the search page does", async (t) => {
  const page = await bench.visitor(t);
  for (const domain of ["workshop", "briefings"]) await callerFor(page)("load_sample", { domain });
  await page.goto("/search?query=spacer");
  await shows(page, "#results", "3 headset spacers in jam jar");
  await page.keyboard.press("Control+k");
  await tell(page, "find spacer", "3 headset spacers in jam jar");
  await page.locator("#device-log").getByRole("link", { name: /town bike/ }).click();
  await shows(page, "h1", "town bike");
});
