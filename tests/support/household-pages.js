// Brings Household's pages up in turn for `testEveryPage`: empty, full and refused.

import { press, shows, unfold } from "./browser.js";
import { addEvent, askForCover, daysOn, fillCard, importCalendar, join, loadSample, makeInvitation, openEvent, setUpHousehold, soon } from "./household.js";

const DAY = daysOn(3);

async function* visit(page, state, paths) {
  for (const path of paths) {
    await page.goto(`/household/${path}`);
    yield `${path}, ${state}`;
  }
}

function unfoldAll(page) {
  return page.locator("details").evaluateAll((all) => all.forEach((each) => (each.open = true)));
}

export async function* householdPages(page, visitor) {
  const other = await visitor();
  await setUpHousehold(other, "M".repeat(60));
  const invitation = await makeInvitation(other);
  yield* beforeAnyFamily(page, invitation);
  yield* refusedForms(page);
  yield* fullCalendar(page);
  yield* aSwap(page, other);
}

async function* beforeAnyFamily(page, invitation) {
  await page.goto("/household");
  yield "not set up";
  await press(page, "Set up");
  yield "refused set-up";
  yield* visit(page, "empty", ["calendar", "calendars", "families", "ledger", "requests", "settings", "wire", "sample", "join/nothing"]);
  await page.goto(invitation);
  yield "invited";
  await join(page, invitation, "W".repeat(60));
  yield "paired";
}

async function* refusedForms(page) {
  await askForCover(page, "unbroken".repeat(7), DAY);
  yield "refused request";
  const forms = [["calendar", "Add event"], ["calendars", "Import"], ["families", "Add family"], ["settings", "Save rules", "Never available"], ["ledger", /^Save for/, /^M+$/]];
  for (const [path, button, field] of forms) {
    await page.goto(`/household/${path}`);
    await unfoldAll(page);
    if (field) await page.getByRole("textbox", { name: field }).fill("whenever");
    await press(page, button);
    await page.locator("#troubles").waitFor();
    yield `${path}, refused`;
  }
  await makeInvitation(page);
  yield "new invitation";
}

async function* fullCalendar(page) {
  const start = `DTSTART:${DAY.replaceAll("-", "")}T080000Z`;
  await importCalendar(page, "W".repeat(60), [["UID:1", "SUMMARY:שיעור ריקוד", start, "DURATION:PT1H"], ["UID:2", `SUMMARY:${"unbroken".repeat(20)}`, "DTSTART:soon"]]);
  await press(page, "Make a feed address");
  await unfoldAll(page);
  yield "calendars, with a new feed";
  await openEvent(page, DAY, "שיעור");
  yield "imported event";

  await addEvent(page, `soccer ${"W".repeat(150)}`, `${DAY}T16:00`, { isWeekly: true });
  await openEvent(page, daysOn(7, DAY), "soccer");
  await press(page, "Skip this one");
  await openEvent(page, DAY, "soccer");
  await unfoldAll(page);
  yield "typed event";
  await page.getByLabel("Minutes").fill("ages");
  await press(page, "Save event");
  yield "typed event, refused";
}

async function* aSwap(page, other) {
  await addEvent(other, "Swimming", `${daysOn(1, DAY)}T10:00`, { isTradeable: true });
  await askForCover(page, "soccer", DAY);
  await shows(page, ".proposal", "A swap");
  const request = page.url();
  yield "proposal";
  await page.goto("/household");
  yield "proposal on the Cover tab";
  await press(page, "Approve");
  yield "waiting for them";

  await other.goto("/household");
  await shows(other, ".proposal", "A swap");
  await press(other, "Approve");
  await shows(page, "#ticket .tag", "Agreed");
  await unfoldAll(page);
  yield "agreed";
  await page.goto(`${request}/history`);
  yield "whole feed";
  yield* visit(page, "full", [`calendar?day=${DAY}`, "ledger", "requests", "wire"]);
  await page.goto("/");
  yield "home, with cover";
}

export async function* householdSamplePages(page) {
  await loadSample(page);
  yield "sample";
  await press(page, "Find help");
  await shows(page, ".proposal", "A swap");
  await press(page, "Approve");
  await page.goto("/household/sample");
  await shows(page, "button", "Approve as them");
  yield "side by side";
  yield* visit(page, "in the sample", ["calendars", "families", "settings"]);
}

const CARD = { "Whom to collect": "Ada (6) and Chidi (9)", "From where": "St Mary’s Primary, the gate on Mill Lane", "Bring them to": "14 Larch Grove", Phone: "Ngozi 07700 900123, Emeka +44 (0)7700 900456", Notes: `Ada has an EpiPen in her bag.\nPassword at the gate: ${"giraffe".repeat(9)}` };

/** A standing swap that begins today, and a guest for the week that clashes. */
export async function* householdDayPages(page, visitor) {
  const [other, start] = [await visitor(), soon()];
  const [today, nextWeek] = [0, 7].map((days) => daysOn(days, start.slice(0, 10)));
  await setUpHousehold(other, "The Okafors");
  await join(page, await makeInvitation(other), "Priya");
  await addEvent(other, "School pickup", start, { isWeekly: true });
  await addEvent(page, "Dentist", `${nextWeek}${start.slice(10)}`);
  await addEvent(page, "Ren's swimming", `${daysOn(2, today)}T17:00`, { isWeekly: true, isTradeable: true });
  await openEvent(other, today, "School pickup");
  await fillCard(other, CARD);
  await other.getByLabel("And every time until").fill(daysOn(35, today));
  await press(other, "Ask for cover");
  await shows(other, ".proposal", "Left out");
  await press(other, "Approve");
  await page.goto("/household");
  await shows(page, ".proposal", "Left out");
  yield "standing proposal";
  await press(page, "Approve");
  await shows(page, ".handover", "Ada");
  yield "on the day";
  await press(page, "Collected");
  await other.getByLabel("Message").fill("Thank you! She may have left her coat on the peg.");
  await press(other, "Send");
  await shows(page, ".messages", "coat");
  await unfoldAll(page);
  yield "collected, with a message";
  await page.goto("/household");
  yield "today on the Cover tab";

  await openEvent(page, daysOn(44, today), "swimming");
  yield "event with a card to fill";
  await fillCard(page, CARD);
  await page.getByLabel("Their name").fill("Grandad Joe");
  await page.getByLabel("And ask them every time until").fill(daysOn(60, today));
  await press(page, "Make a link");
  yield "new link";
  const [link, request] = [await page.locator("#link").textContent(), await page.getByRole("link", { name: "Follow the request" }).getAttribute("href")];
  await page.goto(link);
  yield "guest, asked";
  await press(page, "Yes");
  yield "guest, waiting";
  await page.goto(request);
  yield "a guest's yes";
  await press(page, "Approve");
  yield "agreed with a guest";
  await page.goto(link);
  yield "guest, agreed";
  await unfold(page, "Back out");
  await press(page, "Back out");
  yield "guest, off";
}
