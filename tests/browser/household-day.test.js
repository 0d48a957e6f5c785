// From an invitation to "Dropped off", on phones, counting the helper's taps.

import assert from "node:assert/strict";
import { test } from "node:test";
import { isListening, press, sending, shows, useWorkbench } from "../support/browser.js";
import { addEvent, fillCard, makeInvitation, openEvent, setUpHousehold, soon } from "../support/household.js";

const bench = useWorkbench();
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
const MOST_TAPS = 6;

/** A parent on their event's page, with its card saved. The run is later today. */
async function parent(t) {
  const [page, start] = [await bench.visitor(t, PHONE), soon()];
  await setUpHousehold(page, "The Okafors");
  const invitation = await makeInvitation(page);
  await addEvent(page, "Ada's school pickup", start);
  await openEvent(page, start.slice(0, 10), "pickup");
  await fillCard(page, { "Whom to collect": "Ada (6)", "From where": "Elm Primary", Phone: "07700 900123" });
  return { page, invitation };
}

/** Someone who has never been here. All that they do goes through `open` and `tap`. */
async function helper(t, options) {
  const context = await bench.browser.newContext({ ...PHONE, timezoneId: "UTC", ...options });
  t.after(() => context.close());
  const page = await context.newPage();
  const person = {
    page,
    taps: 0,
    async open(link) {
      person.taps++;
      await page.goto(link);
    },
    async tap(control) {
      person.taps++;
      const { y, height } = await control.boundingBox();
      assert.ok(y >= 0 && y + height <= PHONE.viewport.height, `${control} is not on the screen`);
      await control.click();
    },
    async press(name) {
      const button = page.getByRole("button", { name, exact: true });
      await button.waitFor();
      await sending(page, () => person.tap(button));
    },
  };
  return person;
}

async function seeItThrough(helping, asking) {
  await shows(helping.page, ".handover", /Ada \(6\).*Elm Primary/s);
  assert.equal(await helping.page.getByRole("link", { name: "Call 07700 900123" }).getAttribute("href"), "tel:07700900123");
  await isListening(asking);
  await helping.press("Collected");
  await shows(asking, ".stages", "Collected at");
  await helping.press("Dropped off");
  for (const page of [helping.page, asking]) await shows(page, ".stages", "Dropped off at");
  assert.ok(helping.taps <= MOST_TAPS, `it took ${helping.taps} taps`);
  await asking.goto("/inbox");
  await shows(asking, "main", "Dropped off at");
}

test("a family goes from an invitation to Dropped off in six taps", async (t) => {
  const [{ page: okafors, invitation }, satos] = [await parent(t), await helper(t)];
  await satos.open(invitation);
  await satos.tap(satos.page.getByLabel("Your household's name"));
  await satos.page.keyboard.type("The Satos");
  await satos.press("Accept the invitation");
  await isListening(satos.page);

  await press(okafors, "Ask for cover");
  await shows(okafors, ".proposal", /A favour from\s+the Satos.*Ada \(6\)/s);
  await press(okafors, "Approve");
  await shows(satos.page, ".proposal", "School run");
  assert.doesNotMatch(await satos.page.content(), /\bAda\b|Elm|900123/);
  await satos.press("Approve");
  await seeItThrough(satos, okafors);
});

for (const javaScriptEnabled of [true, false]) {
  test(`a guest goes from a link to Dropped off in six taps, ${javaScriptEnabled ? "with" : "without"} script`, async (t) => {
    const [{ page: okafors }, gran] = [await parent(t), await helper(t, { javaScriptEnabled })];
    await okafors.getByLabel("Their name").fill("Gran");
    await press(okafors, "Make a link");
    const link = await okafors.locator("#link").textContent();
    await okafors.getByRole("link", { name: "Follow the request" }).click();
    await isListening(okafors);

    await gran.open(link);
    await gran.press("Yes");
    assert.doesNotMatch(await gran.page.content(), /\bAda\b|Elm|900123/);
    await shows(okafors, ".proposal", /A yes from\s+Gran.*Ada \(6\)/s);
    await press(okafors, "Approve");
    if (!javaScriptEnabled) await gran.open(link);
    await seeItThrough(gran, okafors);
    assert.deepEqual(await gran.page.context().cookies(), []);
  });
}

test("a card added beside a proposal is in the one that is then approved", async (t) => {
  const page = await bench.visitor(t, PHONE);
  const { call } = await bench.assistant(t, page);
  await call("load_sample", { domain: "household" });
  await page.goto("/household");
  await press(page, "Find help");
  await shows(page, ".proposal", "Maya (8)");
  await page.getByText("Change the card").click();
  await fillCard(page, { Notes: "Shin pads" });
  await shows(page, ".proposal", "Shin pads");
  await press(page, "Approve");
  assert.equal((await call("negotiation_status")).terms.they_take.handover.notes, "Shin pads");
});
