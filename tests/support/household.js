// What a parent does on Household's pages, with or without script.

import { press } from "./browser.js";

/** A date that many days after another, or after today. */
export function daysOn(days, from = Date.now()) {
  return new Date(new Date(from).getTime() + days * 86_400_000).toISOString().slice(0, 10);
}

export async function setUpHousehold(page, name) {
  await page.goto("/household");
  await page.getByLabel("Your household's name").fill(name);
  await press(page, "Set up");
}

export async function makeInvitation(page) {
  await page.goto("/household/families");
  await press(page, "Make an invitation");
  return page.locator("#invite").textContent();
}

/** The guest has no household until it follows the link. */
export async function join(guest, invitation, name) {
  await guest.goto(invitation);
  await guest.getByLabel("Your household's name").fill(name);
  await press(guest, "Accept the invitation");
}

export async function addEvent(page, title, start, { isWeekly = false, isTradeable = false } = {}) {
  await page.goto("/household/calendar");
  await page.getByLabel("Title", { exact: true }).fill(title);
  await page.getByLabel("Start", { exact: true }).fill(start);
  if (isWeekly) await page.getByLabel("Repeats").selectOption("weekly");
  if (isTradeable) await page.getByLabel("May be offered as a swap").check();
  await press(page, "Add event");
}

export async function askForCover(page, activity, day) {
  await page.goto("/household");
  await page.getByLabel("Activity").fill(activity);
  await page.getByLabel("Day", { exact: true }).fill(day);
  await press(page, "Find help");
}

/** Returns the day of the Ahmads' soccer run. */
export async function loadSample(page) {
  await page.goto("/household");
  await press(page, "Try four fictional families");
  return page.getByLabel("Day", { exact: true }).inputValue();
}

/** Each event is an array of its lines. */
export async function importCalendar(page, name, events) {
  const lines = ["BEGIN:VCALENDAR", "VERSION:2.0", ...events.flatMap((event) => ["BEGIN:VEVENT", ...event, "END:VEVENT"]), "END:VCALENDAR", ""];
  await page.goto("/household/calendars");
  await page.getByLabel("Calendar's name").fill(name);
  await page.getByLabel("Calendar file").setInputFiles({ name: "export.ics", mimeType: "text/calendar", buffer: Buffer.from(lines.join("\r\n")) });
  await press(page, "Import");
}

/** Opens the week, and returns the words of each event on that day. */
export async function eventsOn(page, day) {
  await page.goto(`/household/calendar?day=${day}`);
  const events = await page.locator(`#day-${day} a`).allTextContents();
  return events.map((words) => words.trim().replace(/\s+/g, " "));
}

export async function openEvent(page, day, title) {
  await page.goto(`/household/calendar?day=${day}`);
  await page.goto(await page.locator(`#day-${day} a`, { hasText: title }).getAttribute("href"));
}

/** A start that is two hours away, in UTC, so that its day has come. */
export function soon() {
  return new Date(Date.now() + 2 * 3_600_000).toISOString().slice(0, 16);
}

/** The values go by their fields' labels. */
export async function fillCard(page, values) {
  for (const [label, value] of Object.entries(values)) await page.getByLabel(label, { exact: true }).fill(value);
  await press(page, /^Save (and send )?the card$/);
}
