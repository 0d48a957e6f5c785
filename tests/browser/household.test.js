import assert from "node:assert/strict";
import { test } from "node:test";
import { isListening, press, shows, useWorkbench } from "../support/browser.js";
import { addEvent, askForCover, daysOn, eventsOn, importCalendar, join, loadSample, makeInvitation, openEvent, setUpHousehold } from "../support/household.js";

const bench = useWorkbench();
const DAY = daysOn(3);
const after = (days) => daysOn(days, DAY);
const unfold = (page, words) => page.locator("summary", { hasText: words }).click();

/** Neither zone has daylight saving, so Tokyo is always 16 hours ahead of Phoenix. */
async function twoFamilies(t, options) {
  const okafors = await bench.visitor(t, { timezoneId: "America/Phoenix", ...options });
  const satos = await bench.visitor(t, { timezoneId: "Asia/Tokyo", ...options });
  await setUpHousehold(okafors, "The Okafors");
  await join(satos, await makeInvitation(okafors), "The Satos");
  await addEvent(okafors, "Ada's soccer", `${DAY}T16:00`);
  return { okafors, satos };
}

async function ledger(page) {
  await page.goto("/household/ledger");
  return { standing: await page.locator("#balances li .quiet").allTextContents(), changes: (await page.locator("#lines .change").allTextContents()).map(Number).sort() };
}

/** With no script, a page moves on only when it is reloaded. */
async function reloadUntil(page, selector, text) {
  const deadline = AbortSignal.timeout(30_000);
  while (!(await page.locator(selector, { hasText: text }).isVisible())) {
    assert.ok(!deadline.aborted, `${selector} never showed “${text}”`);
    await page.reload();
  }
}

test("two families swap runs, each in its own time zone, and backing out puts both back", async (t) => {
  const { okafors, satos } = await twoFamilies(t);
  await addEvent(satos, "Ren's swimming", `${after(5)}T09:00`, { isTradeable: true });
  const calendars = async () => [await eventsOn(okafors, DAY), await eventsOn(okafors, after(4)), await eventsOn(satos, after(1)), await eventsOn(satos, after(5))];
  const atFirst = await calendars();
  await satos.goto("/household");
  await isListening(satos);

  await askForCover(okafors, "soccer", DAY);
  await shows(okafors, ".proposal", /A swap with\s+the Satos.*Ada's soccer.*16:00.*Swimming run.*17:00/s);
  assert.doesNotMatch(await okafors.content(), /\bRen\b/);
  await shows(satos, "#requests", "nothing to decide yet");
  await press(okafors, "Approve");
  await isListening(okafors);
  await shows(okafors, "#ticket .tag", "Waiting for them");

  await shows(satos, ".proposal", /A swap with\s+the Okafors.*Ren's swimming.*09:00.*Soccer run.*08:00/s);
  assert.doesNotMatch(await satos.content(), /\bAda\b/);
  await press(satos, "Approve");
  for (const page of [okafors, satos]) await shows(page, "#ticket .tag", "Agreed");
  const requests = [okafors.url(), satos.url()];
  assert.deepEqual(await calendars(), [
    ["16:00–17:00 Ada's soccer Covered by the Satos"],
    ["17:00–18:00 Swimming run for the Satos"],
    ["08:00–09:00 Soccer run for the Okafors"],
    ["09:00–10:00 Ren's swimming Covered by the Okafors"],
  ]);
  for (const page of [okafors, satos]) assert.deepEqual(await ledger(page), { standing: ["Even"], changes: [-1, 1] });

  await okafors.goto(requests[0]);
  await isListening(okafors);
  await satos.goto(requests[1]);
  await unfold(satos, "Back out");
  await press(satos, "Cancel the agreement");
  for (const page of [okafors, satos]) await shows(page, "#ticket .tag", "Cancelled");
  assert.deepEqual(await calendars(), atFirst);
  for (const page of [okafors, satos]) assert.deepEqual(await ledger(page), { standing: ["Even"], changes: [-1, -1, 1, 1] });
});

test("with no script, two families pair, agree a favour and take it back", async (t) => {
  const { okafors, satos } = await twoFamilies(t, { javaScriptEnabled: false });
  const standings = async () => [...(await ledger(okafors)).standing, ...(await ledger(satos)).standing];
  await askForCover(okafors, "soccer", DAY);
  await reloadUntil(okafors, ".proposal", "A favour from the Satos");
  await press(okafors, "Approve");
  await reloadUntil(satos, ".proposal", "A favour for the Okafors");
  await press(satos, "Approve");
  for (const page of [okafors, satos]) await reloadUntil(page, "#ticket .tag", "Agreed");
  const request = okafors.url();
  assert.deepEqual(await standings(), ["You owe them 1 favour", "They owe you 1 favour"]);

  await okafors.goto(request);
  await unfold(okafors, "Back out");
  await press(okafors, "Cancel the agreement");
  await reloadUntil(satos, "#balances", "Even");
  assert.deepEqual(await standings(), ["Even", "Even"]);
  assert.deepEqual([await eventsOn(okafors, DAY), await eventsOn(satos, DAY)], [["16:00–17:00 Ada's soccer"], []]);
});

test("in the sample the Lees decline, the Chens could do a favour, and the Parks' swap is agreed side by side", async (t) => {
  const page = await bench.visitor(t, { timezoneId: "America/Phoenix" });
  await loadSample(page);
  await press(page, "Find help");
  await shows(page, ".proposal", /A swap with\s+the Parks.*Thu \d+ \w+, 16:00.*Tue \d+ \w+, 17:00.*you already owe them 2 favours/s);
  for (const line of ["The Lees cannot take it", "The Chens: their calendar is free, as a plain favour", "The Parks: their calendar is free, as a swap"]) await shows(page, "#feed", line);

  await press(page, "Approve");
  await page.getByRole("link", { name: "Answer as the other family" }).click();
  await page.getByRole("button", { name: "Approve as them" }).waitFor();
  await press(page, "Approve as them");
  await shows(page, "#households > section", /^\s*The Ahmads.*Agreed with the Parks.*Maya's soccer \(covered\).*Music run for the Parks.*The Parks: even/s);
  await shows(page, "#households > section", /^\s*The Parks.*Agreed with the Ahmads.*Soccer run for the Ahmads.*Jun's piano \(covered\).*The Ahmads: even/s);
  await shows(page, "#households > section", /^\s*The Chens.*Nothing was agreed/s);
});

test("in the sample the Chens win once the ledger says that they owe a favour", async (t) => {
  const page = await bench.visitor(t);
  const thursday = await loadSample(page);
  await page.goto("/household/ledger");
  await unfold(page, "Favours from before");
  await page.getByLabel("The Chens", { exact: true }).fill("1");
  await press(page, "Save for The Chens");
  await askForCover(page, "soccer", thursday);
  await shows(page, ".proposal", /A favour from\s+the Chens.*You are owed 1 favour/s);
});

const replace = (call, { proposal }) => call("respond_to_proposal", { proposal_id: proposal.proposal_id, approve: false, try_next: true });
const withdraw = (call, { negotiation_id }) => call("cancel_cover", { negotiation_id });

for (const [fate, change, status] of [["replaced", replace, "proposal_ready"], ["withdrawn", withdraw, "cancelled"]]) {
  for (const place of ["its own page", "the Cover tab"]) {
    test(`a proposal that is ${fate} while open on ${place} stays as shown, and cannot be approved from there`, async (t) => {
      const page = await bench.visitor(t);
      const { call } = await bench.assistant(t, page);
      await loadSample(page);
      await press(page, "Find help");
      await shows(page, ".proposal", "A swap with the Parks");
      if (place === "the Cover tab") await page.goto("/household");
      await isListening(page);
      const shown = await page.locator(".proposal").innerHTML();

      await change(call, await call("negotiation_status"));
      await shows(page, ".proposal > .banner", "This has changed");
      assert.equal(await page.locator(".proposal").count(), 1, "another proposal came up beside it");
      assert.ok((await page.locator(".proposal").innerHTML()).startsWith(shown), "the proposal was altered");
      await press(page, "Approve");
      await shows(page, "#troubles", "no longer stands");
      assert.equal((await call("negotiation_status")).status, status);
    });
  }
}

test("an uploaded calendar shows in the household's zone, lists what it could not read, and updates in place", async (t) => {
  const page = await bench.visitor(t, { timezoneId: "America/Phoenix" });
  await setUpHousehold(page, "The Okafors");
  const at = (days, time) => `${after(days).replaceAll("-", "")}T${time}00Z`;
  const events = (title) => [
    ["UID:dance", `SUMMARY:${title}`, `DTSTART:${at(0, "2300")}`, "DURATION:PT45M", "RRULE:FREQ=WEEKLY", `EXDATE:${at(7, "2300")}`],
    ["UID:fete", "SUMMARY:School fête", "DTSTART:soon"],
  ];
  await importCalendar(page, "School", events("Zoë's dance"));
  await unfold(page, "1 could not be read");
  await shows(page, "#calendars details li", "School fête");
  const dance = ["16:00–16:45 Zoë's dance"];
  assert.deepEqual([await eventsOn(page, DAY), await eventsOn(page, after(7)), await eventsOn(page, after(14))], [dance, [], dance]);

  await openEvent(page, DAY, "dance");
  await page.getByLabel("May be offered as a swap").check();
  await press(page, "Save marks");
  await importCalendar(page, "School", events("Zoë's ballet"));
  assert.deepEqual(await eventsOn(page, DAY), ["16:00–16:45 Zoë's ballet Can be swapped"]);
});

test("a weekly event can be edited, skipped once, put back and removed", async (t) => {
  const page = await bench.visitor(t);
  const weeks = async () => [await eventsOn(page, DAY), await eventsOn(page, after(7)), await eventsOn(page, after(14))];
  const [soccer, tennis] = [["16:00–17:00 Ada's soccer"], ["17:30–18:15 Ada's tennis"]];
  await setUpHousehold(page, "The Okafors");
  await addEvent(page, "Ada's soccer", `${DAY}T16:00`, { isWeekly: true });
  assert.deepEqual(await weeks(), [soccer, soccer, soccer]);

  await openEvent(page, after(14), "soccer");
  await page.getByLabel("Title", { exact: true }).fill("Ada's tennis");
  await page.getByLabel("Start", { exact: true }).fill(`${DAY}T17:30`);
  await page.getByLabel("Minutes").fill("45");
  await press(page, "Save event");
  await openEvent(page, after(7), "tennis");
  await press(page, "Skip this one");
  assert.deepEqual(await weeks(), [tennis, [`${tennis[0]} Skipped`], tennis]);

  await openEvent(page, DAY, "tennis");
  await press(page, "Put back");
  assert.deepEqual(await weeks(), [tennis, tennis, tennis]);

  await openEvent(page, DAY, "tennis");
  await unfold(page, "Remove it");
  await press(page, "Remove event and all its repeats");
  assert.deepEqual(await weeks(), [[], [], []]);
});

test("a skipped week stays skipped when the event moves to another hour", async (t) => {
  const page = await bench.visitor(t);
  await setUpHousehold(page, "The Okafors");
  await addEvent(page, "Ada's soccer", `${DAY}T16:00`, { isWeekly: true });
  await openEvent(page, after(7), "soccer");
  await press(page, "Skip this one");
  await openEvent(page, DAY, "soccer");
  await page.getByLabel("Start", { exact: true }).fill(`${DAY}T16:30`);
  await press(page, "Save event");
  assert.deepEqual([await eventsOn(page, DAY), await eventsOn(page, after(7))], [["16:30–17:30 Ada's soccer"], ["16:30–17:30 Ada's soccer Skipped"]]);
});
