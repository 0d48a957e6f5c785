import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { isListening, press, sending, shows, useWorkbench } from "../support/browser.js";
import { deskOf, fillIn } from "../support/pursuits.js";
import { callerFor } from "../support/overview-pages.js";
import { until } from "../support/until.js";

const PASSAGE = "annual turnover of at least £200,000";
const WORK = ["Website", "Intranet", "Server room", "Laptops", "Payroll software", "Telephones"];

/** Sixty fictional tenders under CPV 72, of which two are a web agency's work, and one that is care. */
const releases = Array.from({ length: 61 }, (_, n) => ({
  ocid: `ocds-demo-${n}`,
  date: new Date().toISOString(),
  tag: ["tender"],
  tender: {
    title: n === 60 ? "Home care" : `${WORK[n < 2 ? n : 2 + (n % 4)]} for Council ${n}`,
    description: `Bidders need an ${PASSAGE}.`,
    classification: { scheme: "CPV", id: n === 60 ? "85000000" : "72000000" },
    value: { amount: n === 60 ? 10_000_000 : 90_000 - n, currency: "GBP" },
    tenderPeriod: { endDate: "2099-03-01T12:00:00Z" },
  },
}));
const feed = createServer((_, response) => response.end(JSON.stringify({ releases }))).listen(0, "127.0.0.1");
await once(feed, "listening");
after(() => feed.close());
const url = `http://127.0.0.1:${feed.address().port}`;
const bench = useWorkbench([], { CARRYOVER_TENDER_FEEDS: "on", CARRYOVER_FIND_A_TENDER_URL: url, CARRYOVER_CONTRACTS_FINDER_URL: url, CARRYOVER_PRIVATE_PEERS: "allow" });

async function triageAsAnAssistant(call) {
  const unassessed = { state: "unassessed", limit: 200 };
  const found = await until(() => call("search_opportunities", unassessed), ({ total }) => total === 60);
  const { profile } = await call("read_evidence");
  const verdicts = [];
  for (const { id, title } of found.opportunities) {
    const verdict = { opportunity_id: id, verdict: "no_bid", reason: "Not web work" };
    if (/Website|Intranet/.test(title)) {
      const [passage] = (await call("get_opportunity", { opportunity_id: id })).opportunity.description.match(/annual.*000/);
      const gates = [{ gate: `${profile.facts[0].name} at least £200,000`, passage }];
      Object.assign(verdict, { verdict: "assess", reason: "Our kind of work", gates, effort_hours: 18, win_chance: 40 });
    }
    verdicts.push(verdict);
  }
  return call("propose_triage", { verdicts });
}

test("a feed of sixty becomes two permits in one shared slot, in ten actions by the owner", async (t) => {
  const page = await bench.visitor(t, { viewport: { width: 390, height: 800 } });
  const { call } = await bench.assistant(t, page);
  await deskOf(page)("save_evidence", { name: "Turnover", value: "£310,000", source: "Accounts" });
  await page.goto("/pursuits");
  // Each link that is followed and each form that is sent.
  let actions = 0;
  const send = (fields, button) => ((actions += 1), fillIn(page, fields, button));
  const follow = (name) => ((actions += 1), Promise.all([page.waitForEvent("load"), page.getByRole("link", { name }).first().click()]));

  await follow("Say what your firm does");
  await send({ "CPV codes": "72", "Most value": "£300k" }, "Save profile");
  await send({}, "Follow Find a Tender");
  await follow("Slots and gates");
  await page.getByLabel("Several bids can share its hours").check();
  await send({ "Slot's name": "January", Hours: "40" }, "Add slot");
  await follow("Decision");
  await isListening(page);

  await triageAsAnAssistant(call);
  await follow("Review the triage");
  assert.match(await page.locator("#triage").innerText(), new RegExp(`Worth assessing \\(2\\).*Passes: Turnover.*${PASSAGE}.*No-bids \\(58\\)`, "s"));
  await send({}, "Approve the ticked");
  await shows(page, "#toast", "58 no-bids and 2 assessments");
  await isListening(page);

  const { ranking } = await call("compare_opportunities", { limit: 2 });
  for (const { id } of ranking) {
    const { revision } = await call("read_evidence");
    await call("shortlist_pursuit", { opportunity_id: id, expected_revision: revision, keep_others: true, request_id: crypto.randomUUID() });
  }
  for (const { title } of ranking) {
    const checkpoint = page.getByRole("region", { name: `Approval for ${title}` });
    await checkpoint.getByLabel("Your name").fill("Ada");
    actions += 1;
    await sending(page, () => checkpoint.getByRole("button", { name: "Approve 18 hours" }).click());
  }
  for (const { id, digest } of (await call("read_evidence")).proposals) {
    await call("issue_pursuit_permit", { proposal_id: id, digest, request_id: crypto.randomUUID() });
  }
  await shows(page, "#capacity", "36 of 40 committed");
  assert.match(await page.locator("#permits").innerText(), /Website.*Ada · Due.*Intranet.*Ada · Due/s);
  assert.deepEqual([actions, await page.locator(".checkpoint").count()], [10, 0]);
});

test("without an assistant it is done by keyboard, and the filter, the ticks and the place are kept", async (t) => {
  const page = await bench.visitor(t, { viewport: { width: 1280, height: 700 } });
  const rows = Array.from({ length: 40 }, (_, n) => `${n % 4 ? "Roof" : "Salt"} ${n},${9000 - n}`);
  await callerFor(page)("import_opportunities", { name: "a.csv", content: ["Title,Value (GBP)", ...rows].join("\n") });
  await page.goto("/pursuits/triage?query=roof");
  const keys = async (all) => { for (const key of all.split(" ")) await page.keyboard.press(key); };
  const ticked = () => page.locator(".triage :checked").evaluateAll((all) => all.map((box) => box.ariaLabel));

  await keys(`j x j x ${"j ".repeat(18)}e 8 Enter j x`);
  const expected = ["Roof 1", "Roof 2", "Roof 27"].map((title) => `No-bid: ${title}`);
  assert.deepEqual(await ticked(), expected);
  await Promise.all([page.waitForEvent("load"), page.getByRole("link", { name: "Roof 26", exact: true }).click()]);
  await page.goBack();
  await page.reload();
  await shows(page, "[data-ticked]", "3 of 30 ticked");
  assert.deepEqual(await ticked(), expected);

  await keys("g");
  await page.keyboard.type("Too high");
  await sending(page, () => page.keyboard.press("Enter"));
  await shows(page, "#toast", "Recorded 3 no-bids (“Too high”) and 1 assessment.");
  await shows(page, "[data-ticked]", "0 of 26 ticked");
  assert.ok(await page.getByRole("link", { name: "Roof 29", exact: true }).evaluate((link) => Math.abs(link.getBoundingClientRect().top - 350) < 350));
  await press(page, "Undo");
  await shows(page, "#counts", "30 tenders");

  await page.getByRole("button", { name: "Tick all", exact: true }).click();
  await fillIn(page, { "Reason for the no-bids": "No roofs" }, "Save decisions");
  await shows(page, "#none", "No tender matches");
});
