// The frame around the pages: the bar, the domains that it shows, and the installed app.

import assert from "node:assert/strict";
import { test } from "node:test";
import { addDevice, draftTheSample } from "../support/access-pages.js";
import { choose, press, shows, startProject, unfold, useWorkbench } from "../support/browser.js";
import { startGoal } from "../support/goals.js";
import { join, makeInvitation, setUpHousehold } from "../support/household.js";
import { callerFor } from "../support/overview-pages.js";
import { fillIn, openSample } from "../support/pursuits.js";
import { Server } from "../support/server.js";

const bench = useWorkbench();
const PHONE = { viewport: { width: 390, height: 720 } };

const domainsIn = async (page) => (await page.locator("#navigation > a").allInnerTexts()).slice(1, -1);

test("on a phone the bar is one row, and each record's next step is on the first screen", async (t) => {
  const page = await bench.visitor(t, PHONE);
  const below = [];
  async function expectInSight(name, role = "button") {
    await page.getByRole(role, { name }).first().waitFor();
    await page.reload();
    await page.evaluate(() => scrollTo(0, 0));
    const [bar, next] = [await page.locator("#bar").boundingBox(), await page.getByRole(role, { name }).first().boundingBox()];
    if (bar.height > 60 || next.y + next.height > 720) below.push(`${name} ends at ${next.y + next.height}, under a bar of ${bar.height}`);
  }

  await press(page, "Try a fictional sample");
  await expectInSight("Resume");
  await page.goto("/briefings");
  await press(page, "Try a fictional briefing");
  await expectInSight("Prepare");
  await draftTheSample(page, { isLoaded: true });
  await expectInSight("confirm it at the end", "link");
  await page.goto("/briefings/sources/venue");
  await expectInSight("Edit source", "link");

  const model = await startGoal(callerFor(page));
  await model.write("commit", { title: "Put the shelves up" });
  await model.write("yield", { summary: "The brackets are up", question: "Oak or pine for the boards?" });
  await page.goto(model.goal.url);
  await expectInSight("Send the answer");

  await page.goto("/household");
  await press(page, "Try four fictional families");
  await expectInSight("Find help");
  await press(page, "Find help");
  await expectInSight("Approve");
  await page.goto("/household");
  await expectInSight("Approve");

  await openSample(page);
  await expectInSight("Shortlist it");
  await page.locator("#recommended h2 a").click();
  await page.locator("#assessment").waitFor();
  await expectInSight("Shortlist it");
  await press(page, "Shortlist it");
  await expectInSight("Approve 32 hours");
  await fillIn(page, { "Your name": "Ada" }, "Approve 32 hours");
  await expectInSight("Issue the permit");
  await press(page, "Issue the permit");
  await page.locator("#permits li > p a").click();
  await expectInSight("Record this retest");
  assert.deepEqual(below, []);
});

test("someone who comes by a family's invitation sees Household, and another domain once it holds work", async (t) => {
  const [ahmads, parks] = [await bench.visitor(t), await bench.visitor(t)];
  await setUpHousehold(ahmads, "The Ahmads");
  await join(parks, await makeInvitation(ahmads), "The Parks");
  await parks.goto("/");
  assert.deepEqual([await domainsIn(parks), await parks.locator("#page form").count()], [["Household"], 0]);
  await choose(parks, "Workshop");
  await startProject(parks);
  await parks.goto("/");
  assert.deepEqual(await domainsIn(parks), ["Workshop", "Household"]);
});

test("the owner's choice shortens the navigation and the list of tools, and every tool still works", async (t) => {
  const page = await bench.visitor(t);
  const { call } = await bench.assistant(t, page);
  // A client may keep its list for five minutes.
  const tools = async () => (await bench.assistant(t, page)).tools.map(({ name }) => name);
  const all = await tools();
  await startProject(page);
  await choose(page, "Settings");
  await page.getByRole("checkbox", { name: "Goals" }).check();
  await press(page, "Save what it shows");
  assert.deepEqual(await domainsIn(page), ["Goals"]);
  assert.deepEqual((await tools()).filter((name) => !name.includes("_goal")), ["where_was_i", "search", "dismiss_notice", "open_workbench", "load_sample"]);
  assert.equal((await call("list_projects")).projects.length, 1);

  await page.getByRole("checkbox", { name: "Goals" }).uncheck();
  await press(page, "Save what it shows");
  assert.deepEqual([await domainsIn(page), await tools()], [["Workshop"], all]);
});

test("the browser finds it fit to install, with icons of the sizes that it names", async (t) => {
  const page = await bench.visitor(t);
  const { errors, data } = await (await page.context().newCDPSession(page)).send("Page.getAppManifest");
  const { icons, display } = JSON.parse(data);
  assert.deepEqual([errors, display], [[], "standalone"]);
  for (const { src, sizes } of icons) {
    const png = await (await page.request.get(src)).body();
    assert.equal(`${png.readUInt32BE(16)}x${png.readUInt32BE(20)}`, sizes);
  }
});

test("with no connection it says so, and a form keeps what was typed until it can be sent", async (t) => {
  const page = await bench.visitor(t, PHONE);
  await page.context().setOffline(true);
  await shows(page, "#offline", "no connection");
  await startProject(page);
  await shows(page, "#toast", "still here");
  await page.context().setOffline(false);
  await press(page, "Start project");
  await shows(page, "h1", "Fix the lamp");
  assert.equal(await page.locator("#offline").isVisible(), false);
});

test("a page that cannot be fetched is answered by one that holds nothing of the workspace", async (t) => {
  const server = await Server.start();
  const page = await bench.visitor(t, { baseURL: server.url });
  await page.evaluate(() => navigator.serviceWorker.ready);
  await page.reload();
  await server.stop();
  await page.reload();
  await shows(page, "h1", "No connection");
  const kept = await page.evaluate(async () => (await (await caches.open("carryover")).keys()).map(({ url }) => url.split("/").at(-1)));
  assert.deepEqual(kept.sort(), ["icon.svg", "offline", "workbench.css"]);
});

test("signing out leaves no draft behind", async (t) => {
  const [laptop, phone] = [await bench.visitor(t), await bench.visitor(t)];
  await addDevice(laptop, phone);
  await phone.getByLabel("Title").fill("A private thought");
  await phone.goto("/settings/access");
  await unfold(phone, "Sign this browser out");
  await press(phone, "Sign out");
  await shows(phone, "#notice", "signed out");
  assert.equal(await phone.evaluate(() => localStorage.length), 0);
});
