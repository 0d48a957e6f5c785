// The Pursuits sample's story, and each of its pages in turn.

import assert from "node:assert/strict";
import { isListening, press, shows, unfold } from "./browser.js";
import { callerFor } from "./overview-pages.js";

export const [LARGE, WINNER] = ["Patient records migration", "Library services platform"];

export const sheet = (text, name = "pipeline.csv") => ({ name, mimeType: "text/csv", buffer: Buffer.from(text, "latin1") });

export async function fillIn(page, fields, button) {
  for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value);
  await press(page, button);
}

export async function openSample(page) {
  await page.goto("/pursuits");
  await press(page, "Try a fictional bid decision");
}

/** `call` runs a tool as an agent would, and gives a refusal back as a value. The page is never reloaded for it. */
export async function playBothActs(page, call) {
  const fresh = () => ({ request_id: crypto.randomUUID() });
  await openSample(page);
  await isListening(page);
  assert.equal((await call("search_opportunities", {})).total, 4);
  const { recommended, revision, ranking } = await call("compare_opportunities", {});
  assert.equal(ranking.find(({ id }) => id === recommended).title, WINNER);
  assert.match(await page.locator("#loser").innerText(), /£900,000.*Fails: Turnover.*£1\.4m.*Fails: Certificates/s);
  await shows(page, "#capacity", "Planned 32");

  const { proposal } = await call("shortlist_pursuit", { opportunity_id: recommended, expected_revision: revision, ...fresh() });
  await shows(page, "#checkpoint", "Only you can give it");
  await shows(page, "#capacity", "Proposed 32");
  const exactly = { proposal_id: proposal.id, digest: proposal.digest, ...fresh() };
  assert.equal((await call("issue_pursuit_permit", exactly)).code, "approval_required");
  await shows(page, "#custody", "The owner has not approved");

  await fillIn(page, { "Your name": "Ada" }, "Approve 32 hours");
  assert.match(await page.locator("#capacity").innerText(), /0 of 32 committed.*Approved 32/s);
  await isListening(page);
  const { permit } = await call("issue_pursuit_permit", exactly);
  await shows(page, "#capacity", "32 of 32 committed");
  await shows(page, "#permits", WINNER);

  await press(page, "Revise the sample's evidence");
  await shows(page, "#recommended", LARGE);
  await isListening(page);
  const retest = await call("retest_pursuit_permit", { receipt_id: permit.receipt_id });
  assert.equal(retest.would_displace.id, permit.id);
  await shows(page, "#custody", "Retested");
  const forced = { opportunity_id: retest.recommended, expected_revision: retest.revision, force: true, ...fresh() };
  const conflict = await call("shortlist_pursuit", forced);
  assert.deepEqual([conflict.code, conflict.permit_id], ["active_permit_conflict", permit.id]);
  await shows(page, "#custody", "Refused to shortlist");
  assert.match(await page.locator("#capacity").innerText(), /32 of 32 committed.*Proposed 0.*No hours moved\. “Library/s);
}

/** Calls an operation that takes the desk's revision. */
export function deskOf(page) {
  const call = callerFor(page);
  return async (name, input) => call(name, { ...input, expected_revision: (await call("read_evidence")).revision, request_id: crypto.randomUUID() });
}

export async function* pursuitSamplePages(page) {
  await openSample(page);
  yield "the sample";
  await press(page, "Shortlist it");
  await press(page, "Approve 32 hours");
  yield "an approval with no name";
  await fillIn(page, { "Your name": "Ada" }, "Approve 32 hours");
  yield "approved";
  await press(page, "Issue the permit");
  await press(page, "Revise the sample's evidence");
  await unfold(page, "Try an assistant's tools");
  await page.getByRole("button", { name: "Run the tool" }).click();
  await shows(page, "#call-count", "1 call");
  yield "the second act";
  await page.getByRole("button", { name: /^Receipt/ }).click();
  yield "the receipt";
  await page.keyboard.press("Escape");
  await page.locator("#permits li > p a").click();
  await page.locator("#retest").waitFor();
  yield "a permit";
  await press(page, "Propose the swap");
  yield "a supersession";
  for (const path of ["/", "/pursuits", "/pursuits/permits", "/pursuits/ledger", "/pursuits/evidence", "/pursuits/slots", "/pursuits/import"]) {
    await page.goto(path);
    yield `${path} of the sample`;
  }
  const call = callerFor(page);
  await call("complete_permit", { permit_id: (await call("read_evidence")).permits[0].id, outcome: "won", hours_spent: 41, request_id: crypto.randomUUID() });
  await page.goto("/pursuits/permits");
  yield "the track record";
}

export async function* pursuitPages(page) {
  for (const path of ["", "/opportunities", "/permits", "/ledger", "/triage", "/profile", "/evidence", "/import", "/slots"]) {
    await page.goto(`/pursuits${path}`);
    yield `empty /pursuits${path}`;
  }
  await fillIn(page, { "Set's name": "Usual", Gates: "Turnover is big", "Usual effort in hours": "8" }, "Save set");
  yield "a refused gate";
  await fillIn(page, { Gates: "Turnover at least £1m" }, "Save set");
  await page.goto("/pursuits/import");
  const rows = `Job,Buyer,Value,Deadline\n${"W".repeat(200)},<b>Town</b>,"£1,200,000",03/04/2099\nRoof,,TBC,\nTotal,,"£1,200,000",\n`;
  await page.getByLabel("File").setInputFiles(sheet(rows));
  await press(page, "Preview");
  yield "which column is which";
  await page.getByLabel("Title", { exact: true }).selectOption("Job");
  await press(page, "Use these answers");
  yield "a question";
  await page.locator("[name=date_order]").selectOption("day_first");
  await press(page, "Use these answers");
  yield "a preview";
  await press(page, "Import");
  yield "imported";
  await unfold(page, "Apply a set to all unassessed");
  yield "a count to confirm";
  await press(page, "Apply to 2 tenders");
  await page.goto("/pursuits");
  yield "half set up";
  await page.goto("/pursuits/new-opportunity");
  await fillIn(page, { Title: "שלב שני", Value: "lots" }, "Save tender");
  yield "a refused tender";
  await fillIn(page, { Value: "£2m" }, "Save tender");
  yield "a tender";
  await page.goto("/pursuits/triage?sort=value");
  await unfold(page, "Assess");
  yield "a triage by hand";
  const call = callerFor(page);
  const [first, second] = (await call("search_opportunities")).opportunities.map(({ id }) => ({ opportunity_id: id, reason: "W".repeat(90) }));
  const verdicts = [{ ...first, verdict: "assess", gates: [{ gate: "Staff at least 2", passage: "W".repeat(80) }], effort_hours: 8 }, { ...second, verdict: "no_bid" }];
  await page.goto((await call("propose_triage", { verdicts })).triage.approval_url);
  await unfold(page, "Correct");
  yield "a proposed triage";
}
