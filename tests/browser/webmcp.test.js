// Pursuits through Chromium's own WebMCP.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pressAndConfirm, shows, unfold, useWorkbench } from "../support/browser.js";
import { openSample, playBothActs } from "../support/pursuits.js";

const bench = useWorkbench(["--enable-features=WebMCP"]);

const offered = (page) => page.locator("#webmcp", { hasText: "offered to this browser's agent" }).waitFor({ state: "attached" });

function agentOn(page) {
  return async (name, input) => {
    await offered(page);
    const execute = async ([name, input]) => {
      const tools = await document.modelContext.getTools();
      return document.modelContext.executeTool(tools.find((tool) => tool.name === name), input);
    };
    return JSON.parse(await page.evaluate(execute, [name, input]));
  };
}

test("the sample's two acts run through WebMCP, and the page follows each call", async (t) => {
  const page = await bench.visitor(t);
  await playBothActs(page, agentOn(page));
  await unfold(page, "Try an assistant's tools");
  await shows(page, "#call-count", "7 calls");
  await shows(page, "#calls li:first-child", "shortlist_pursuit, from WebMCP: active_permit_conflict");
  assert.deepEqual(new Set((await page.locator("#custody .quiet").allInnerTexts()).map((text) => text.match(/as (\w+)/)[1])), new Set(["owner", "assistant"]));
});

test("the page offers exactly the tools of Pursuits, and a refusal or an outage comes back as a value", async (t) => {
  const page = await bench.visitor(t);
  await openSample(page);
  await offered(page);
  const names = await page.evaluate(async () => (await document.modelContext.getTools()).map(({ name }) => name));
  const expected = "compare_opportunities get_opportunity issue_pursuit_permit propose_triage read_evidence retest_pursuit_permit search_opportunities shortlist_pursuit";
  assert.equal(names.sort().join(" "), expected);

  const call = agentOn(page);
  const refusal = await call("search_opportunities", { min_value: "plenty" });
  assert.deepEqual([refusal.isError, refusal.code, refusal.field], [true, "invalid_input", "min_value"]);
  await pressAndConfirm(page, "Remove sample");
  assert.equal((await call("compare_opportunities", {})).total, 0);
  await page.route("**/mcp", (route) => route.abort());
  assert.equal((await call("compare_opportunities", {})).code, "unavailable");
});
