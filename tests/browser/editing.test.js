// A form saves what was edited, and a draft belongs to one record.

import assert from "node:assert/strict";
import { test } from "node:test";
import { addDevice } from "../support/access-pages.js";
import { isListening, press, shows, startProject, unfold, useWorkbench } from "../support/browser.js";
import { startGoal } from "../support/goals.js";
import { addEvent, daysOn, openEvent, setUpHousehold } from "../support/household.js";
import { callerFor } from "../support/overview-pages.js";
import { deskOf, fillIn } from "../support/pursuits.js";

const bench = useWorkbench();

const importSheet = (page, ...rows) => callerFor(page)("import_opportunities", { name: "t.csv", content: rows.join("\n") });

test("a set of gates goes to the tenders that were found, after a count", async (t) => {
  const page = await bench.visitor(t);
  await importSheet(page, "Title", ...Array.from({ length: 239 }, (_, n) => `${n < 50 ? "Software" : "Roof"} ${n}`));
  for (const name of ["Usual", "Large"]) await deskOf(page)("save_gate_set", { name, gates: [], effort_hours: 8 });
  await page.goto("/pursuits/opportunities");
  await unfold(page, "Apply a set to all");
  await page.getByLabel("Set for them all").selectOption({ index: 1 });
  await page.getByRole("searchbox").fill("software");
  await Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);
  await unfold(page, "Apply a set to all");
  await press(page, "Apply to 50 tenders");
  await shows(page, "#notice", "to 50 tenders");
  await page.goto("/pursuits/opportunities");
  await shows(page, "#counts", "189 unassessed");
});

for (const [way, options] of Object.entries({ "left and opened again": {}, "left open, with no script": { javaScriptEnabled: false } })) {
  test(`an edit of a tender that is ${way} keeps an amendment, and shows both values where they clash`, async (t) => {
    const page = await bench.visitor(t, options);
    await importSheet(page, "Reference,Title,Buyer,Status", "R1,Bridge,Town,Open");
    const [{ id }] = (await callerFor(page)("search_opportunities")).opportunities;
    await page.goto(`/pursuits/opportunities/${id}/edit`);
    await page.getByLabel("Title").fill("Footbridge");
    await page.getByLabel("Description").fill("Ask about the piles");
    const hasScript = options.javaScriptEnabled !== false;
    if (hasScript) await page.goto("/pursuits");
    await importSheet(page, "Reference,Title,Buyer,Status", "R1,Bridge (withdrawn),Town,Cancelled");

    if (hasScript) await page.goBack();
    else await press(page, "Save tender");
    assert.deepEqual(await page.locator(".rival blockquote").allInnerTexts(), ["Bridge (withdrawn)"]);
    assert.equal(await page.getByLabel("Title").inputValue(), "Footbridge");
    await press(page, "Save tender");
    await shows(page, "h1", "Footbridge");
    await shows(page, "#notice-text", /Ask about the piles.*Status: Closed/s);
  });
}

test("a name typed on one device leaves the time zone that another has saved", async (t) => {
  const [laptop, phone] = [await bench.visitor(t), await bench.visitor(t)];
  await addDevice(laptop, phone);
  for (const page of [laptop, phone]) await page.goto("/settings");
  await laptop.getByLabel("Workspace name").fill("Shed");
  await phone.getByLabel("Time zone").selectOption("Europe/Paris");
  await press(phone, "Save settings");
  await press(laptop, "Save settings");
  await shows(laptop, "footer", /Shed.*Europe\/Paris/s);
});

test("a draft says that it is one, can be discarded, and never shows in another record", async (t) => {
  const page = await bench.visitor(t);
  const text = page.getByLabel("Text", { exact: true });
  await callerFor(page)("save_source", { title: "Venue", text: "West door", request_id: crypto.randomUUID() });
  await page.goto("/briefings/sources/venue/edit");
  await text.fill("East door");
  await page.reload();
  await shows(page, "#source .draft", "This is a draft");
  assert.equal(await text.inputValue(), "East door");
  await page.getByRole("button", { name: "Discard draft" }).click();
  assert.equal(await text.inputValue(), "West door");
  await page.reload();
  assert.deepEqual([await text.inputValue(), await page.locator(".draft").count()], ["West door", 0]);

  await page.goto("/briefings/new-source?template=Venue");
  await text.fill("Mine");
  await page.goto("/briefings/new-source?template=People");
  assert.deepEqual([await page.getByLabel("Title").inputValue(), await page.locator(".draft").count()], ["People", 0]);

  for (const name of ["A", "B", "C", "D"]) await deskOf(page)("save_evidence", { name, value: `old ${name}`, source: "Accounts" });
  await page.goto("/pursuits/evidence");
  await unfold(page, "Change C");
  await page.getByLabel("New value").nth(2).fill("new C");
  await unfold(page, "Change B");
  await page.getByRole("button", { name: "Delete this fact" }).first().click();
  await shows(page, "#notice", "Deleted the fact “B”");
  assert.deepEqual(await page.getByLabel("New value").evaluateAll((all) => all.map(({ value }) => value)), ["old A", "new C", "old D"]);
});

test("a form is saved at the first press, whatever else on its page was saved before it", async (t) => {
  const page = await bench.visitor(t);
  await startProject(page);
  const project = page.url();
  await page.getByRole("textbox", { name: "Note", exact: true }).fill("red wire on top");
  await press(page, "Mark step 1 done");
  await press(page, "Add note");
  await shows(page, ".steps > .done .notes", "red wire on top");
  assert.equal(await page.getByRole("textbox", { name: "Note", exact: true }).inputValue(), "");

  await page.goto(`${project}/edit`);
  for (const number of [2, 3]) await page.getByLabel(`Step ${number}`, { exact: true }).fill(`Reworded ${number}`);
  for (const number of [2, 3]) await press(page, `Save step ${number}`);
  await page.goto(project);
  await shows(page, "#steps", /Reworded 2.*Reworded 3/s);

  await page.goto("/pursuits/slots");
  await isListening(page);
  await page.getByLabel("Set's name").fill("Usual");
  await page.getByLabel("Usual effort in hours").fill("8");
  await fillIn(page, { "Slot's name": "July", Hours: "30" }, "Add slot");
  await deskOf(page)("set_bidder", { name: "Us" });
  await press(page, "Save set");
  await shows(page, "#notice", "as the set “Usual”");
});

test("a button about a step that has moved on is refused", async (t) => {
  const page = await bench.visitor(t, { javaScriptEnabled: false });
  const assistant = await bench.assistant(t, page);
  await startProject(page);
  await press(page, "Mark step 1 done");
  await assistant.change("complete_step");
  await press(page, "Undo step 1");
  await shows(page, "#troubles", "changed in the meantime");
  await shows(page, "#ticket", "2 of 3 done");
});

test("an answer stays beside its question when the assistant moves on", async (t) => {
  const page = await bench.visitor(t);
  const model = await startGoal(callerFor(page));
  await model.write("commit", { title: "Shelves" });
  await model.write("yield", { summary: "Half", question: "Oak or pine?" });
  await page.goto(model.goal.url);
  await isListening(page);
  await page.getByLabel("Your answer").fill("Oak");
  await model.write("yield", { summary: "Half", question: "Screws or glue?" });
  await shows(page, "#ticket", "Screws or glue?");
  const [old, next] = ["Oak or pine?", "Screws or glue?"].map((words) => page.locator("form", { hasText: words }).getByLabel("Your answer"));
  assert.deepEqual([await old.inputValue(), await next.inputValue()], ["Oak", ""]);

  await page.reload();
  await shows(page, ".unsent-answer", /Oak or pine\?\s*Oak/);
  assert.equal(await next.inputValue(), "");
});

test("saving an event stays on the occurrence that was opened", async (t) => {
  const page = await bench.visitor(t);
  await setUpHousehold(page, "The Ahmads");
  await addEvent(page, "Soccer", `${daysOn(1)}T16:00`, { isWeekly: true });
  await openEvent(page, daysOn(43), "Soccer");
  await page.getByLabel("Has room for another child").check();
  await press(page, "Save event");
  assert.equal(await page.locator("#find_help [name=date]").inputValue(), daysOn(43));
});
