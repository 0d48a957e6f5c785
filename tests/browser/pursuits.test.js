import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { choose, isListening, press, sending, shows, unfold, useWorkbench } from "../support/browser.js";
import { WINNER, fillIn, openSample, playBothActs, sheet } from "../support/pursuits.js";

const bench = useWorkbench();

const goTo = (page, name) => Promise.all([page.waitForEvent("load"), page.getByRole("link", { name, exact: true }).first().click()]);

/** Runs a tool with whatever input the console suggests, and reads the response that it shows. */
function consoleOn(page) {
  let count = 0;
  return async (name) => {
    await page.locator("#console").evaluate((details) => (details.open = true));
    await page.getByRole("radio", { name }).check();
    await page.getByRole("button", { name: "Run the tool" }).click();
    await shows(page, "#call-count", `${(count += 1)} call`);
    return JSON.parse(await page.locator("#calls pre").nth(1).textContent());
  };
}

test("the two acts run through the page's own list of tools, in a browser without WebMCP", async (t) => {
  const page = await bench.visitor(t);
  assert.equal(await page.evaluate(() => document.modelContext), undefined);
  await playBothActs(page, consoleOn(page));
  await shows(page, "#webmcp", "has no WebMCP");
  await shows(page, "#count-issue_pursuit_permit", "2 calls");
});

test("the two acts run from an official MCP client, and the open page follows", async (t) => {
  const page = await bench.visitor(t);
  const { client } = await bench.assistant(t, page);
  await playBothActs(page, async (name, input) => JSON.parse((await client.callTool({ name, arguments: input })).content[0].text));
});

test("a live update leaves the checkpoint as it was drawn, and the page around it moves on", async (t) => {
  const page = await bench.visitor(t);
  const { call } = await bench.assistant(t, page);
  await openSample(page);
  await press(page, "Shortlist it");
  await page.goto("/pursuits");
  await isListening(page);
  const seen = await page.locator("#checkpoint > form").innerHTML();
  const { ranking, revision } = await call("compare_opportunities");
  await call("shortlist_pursuit", { opportunity_id: ranking[1].id, expected_revision: revision, request_id: crypto.randomUUID() });

  await shows(page, "#capacity", "Proposed 20");
  assert.match(await page.locator("#checkpoint").innerText(), new RegExp(`32 hours for ${WINNER}.*This has changed`, "s"));
  assert.equal(await page.locator("#checkpoint > form").innerHTML(), seen);
  await fillIn(page, { "Your name": "Ada" }, "Approve 32 hours");
  await shows(page, "#troubles", "replaced by another");
  assert.equal((await call("compare_opportunities")).capacity.approved, 0);
});

test("a team goes from an empty workspace to supersession and revocation on the pages alone", async (t) => {
  const page = await bench.visitor(t, { timezoneId: "Europe/London" });
  await choose(page, "Pursuits");
  await Promise.all([page.waitForResponse("**/update_workspace"), goTo(page, "Import your tenders, or type one in")]);
  await page.getByLabel("File").setInputFiles(sheet('Title;Value\n"Bridge;5\n'));
  await page.getByRole("button", { name: "Preview" }).click();
  await shows(page, "#troubles", "Row 2");
  await page.getByLabel("File").setInputFiles(sheet("Our pipeline\nTitle;Value;Closes\nBridge;£2m;31/07/2099 12:00\nCafé;£900.000,00;30/07/2099\n"));
  await press(page, "Preview");
  await press(page, "Import");
  assert.equal(await page.locator("time").first().getAttribute("datetime"), "2099-07-31T11:00:00+00:00");

  await goTo(page, "Evidence");
  await fillIn(page, { Fact: "Turnover", Value: "£1m", "Where it came from": "Accounts" }, "Add fact");
  await goTo(page, "Slots and gates");
  await fillIn(page, { "Slot's name": "July", Hours: "30" }, "Add slot");
  await fillIn(page, { "Set's name": "Usual", Gates: "Turnover at least £500k", "Usual effort in hours": "20" }, "Save set");
  await goTo(page, "Opportunities");
  await unfold(page, "Apply a set to all unassessed");
  await press(page, "Apply to 2 tenders");
  await goTo(page, "Bridge");
  await fillIn(page, { Gates: "Turnover at least £3m", "Effort in hours": "30" }, "Save assessment");
  await goTo(page, "Pursuits");
  await shows(page, "#loser", "Fails: Turnover at least £3m");
  await press(page, "Shortlist it");
  await fillIn(page, { "Your name": "Ada" }, "Approve 20 hours");
  await press(page, "Issue the permit");

  await goTo(page, "Evidence");
  await unfold(page, "Change Turnover");
  await fillIn(page, { "New value": "£3.2m" }, "Save change");
  await goTo(page, "Decision");
  await shows(page, "#standstill", "“Café” keeps its 20 hours");
  await goTo(page, "See the permit that holds its hours");
  await press(page, "Propose the swap");
  assert.match(await page.locator(".swap").innerText(), /20 hours for Café.*30 hours for Bridge/s);
  await fillIn(page, { "Your name": "Ada" }, "Approve 30 hours");
  await press(page, "Issue the permit");
  await shows(page, "#capacity", "30 of 30 committed");

  await page.getByRole("button", { name: "Receipt for Bridge" }).click();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "Download receipt" }).click()]);
  const key = await page.locator("dialog .copyable pre").textContent();
  const program = process.env.CARRYOVER_BIN ?? "target/debug/carryover-under-test";
  assert.match(execFileSync(program, ["verify", await download.path(), "--public-key", key], { encoding: "utf8" }), /30 hours for “Bridge”/);
  await page.keyboard.press("Escape");
  await page.locator("#permits").getByRole("link", { name: "Bridge" }).click();
  await unfold(page, "Revoke the permit");
  await fillIn(page, { "Reason to revoke": "Our lead is ill" }, "Revoke the permit");
  await goTo(page, "Pursuits");
  await shows(page, "#capacity", "0 of 30 committed");
});

test("an import shows its progress while it is sent, read and saved", async (t) => {
  const page = await bench.visitor(t);
  await page.goto("/pursuits/import");
  const said = [];
  await page.exposeFunction("report", (words) => said.push(words));
  await page.context().addInitScript(() => {
    const look = () => document.querySelectorAll(".busy:not([hidden])").forEach((busy) => window.report(busy.innerText.trim()));
    new MutationObserver(look).observe(document, { subtree: true, attributes: true, childList: true });
  });
  await page.reload();
  await page.getByLabel("File").setInputFiles(sheet(`Title\n${Array.from({ length: 500 }, (_, n) => `Tender ${n}`).join("\n")}`));
  await press(page, "Preview");
  await press(page, "Import");
  assert.deepEqual([...new Set(said)], ["Sending the file…", "Reading the file…", "Saving 500 tenders…"]);
});

test("the decision is made by keyboard alone, at 320 pixels, in forced colours and without motion", async (t) => {
  const page = await bench.visitor(t, { viewport: { width: 320, height: 640 }, forcedColors: "active", reducedMotion: "reduce" });
  const focused = () => page.evaluate(() => (document.activeElement.labels?.[0] ?? document.activeElement).textContent.trim());
  async function tabTo(words) {
    for (let presses = 0; (await focused()) !== words; presses += 1) {
      assert.ok(presses < 80, `Tab never reaches “${words}”`);
      await page.keyboard.press("Tab");
    }
  }
  const enter = () => sending(page, () => page.keyboard.press("Enter"));

  for (const button of ["Try a fictional bid decision", "Shortlist it"]) await tabTo(button).then(enter);
  await tabTo("Your name");
  await page.keyboard.type("Ada");
  await enter();
  for (const button of ["Issue the permit", "Revise the sample's evidence"]) await tabTo(button).then(enter);

  await tabTo("Receipt");
  await page.keyboard.press("Enter");
  assert.equal(await focused(), "Close");
  await tabTo("Download receipt");
  await page.keyboard.press("Escape");
  assert.deepEqual([await focused(), await page.locator("dialog[open]").count()], ["Receipt", 0]);
  await tabTo("Try an assistant's tools · 0 calls");
  await page.keyboard.press("Enter");
  await tabTo("Run the tool");
  await page.keyboard.press("Enter");
  await shows(page, "#last-call", "Found 4");

  const look = await page.evaluate(() => ({
    width: document.documentElement.scrollWidth,
    animations: document.getAnimations().length,
    fills: new Set([...document.querySelectorAll(".legend rect")].map((rect) => getComputedStyle(rect).fill)).size,
  }));
  assert.deepEqual(look, { width: 320, animations: 0, fills: 4 });
});
