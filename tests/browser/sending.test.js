// A submission has one effect and one true result, and leaves the person where they were.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { importFile } from "../support/access-pages.js";
import { connect } from "../support/assistant.js";
import { isListening, press, sending, shows, startProject, unfold, useWorkbench } from "../support/browser.js";
import { startGoal } from "../support/goals.js";
import { addEvent, askForCover, daysOn, join, makeInvitation, setUpHousehold } from "../support/household.js";
import { consentPath, newProvider } from "../support/oauth.js";
import { callerFor } from "../support/overview-pages.js";
import { fillIn, openSample } from "../support/pursuits.js";

const bench = useWorkbench([], { CARRYOVER_PRIVATE_PEERS: "allow" });
const PHONE = { viewport: { width: 390, height: 720 }, isMobile: true, hasTouch: true };

const button = (page, name) => page.getByRole("button", { name, exact: true });
const namesOf = async (page) => (await callerFor(page)("list_credentials")).credentials.map(({ name }) => name);

/** The page's script lets only the first through, so with none the first is sent from beside the page. */
const DOUBLE_TAPS = {
  "with script": { tap: (page, name) => sending(page, () => button(page, name).dblclick()) },
  "with no script": {
    options: { javaScriptEnabled: false },
    async tap(page, name) {
      const sendTwice = async (route) => {
        if (route.request().method() !== "POST") return route.continue();
        const [headers, body] = [await route.request().allHeaders(), route.request().postDataBuffer()];
        await fetch(route.request().url(), { method: "POST", headers, body, redirect: "manual" });
        return route.continue();
      };
      await page.route(page.url(), sendTwice);
      await press(page, name);
    },
  },
};

for (const [way, { options, tap }] of Object.entries(DOUBLE_TAPS)) {
  test(`${way}, two taps make one token, one grant, one import and one deletion, each with its true result`, async (t) => {
    const page = await bench.visitor(t, options);
    await startProject(page);
    const buffer = await (await page.request.get("/export")).body();
    await page.goto("/connect");
    await page.getByLabel("Assistant's name").fill("Helper");
    await tap(page, "Create token");
    const assistant = await connect(bench.server.url, await page.locator("#token").textContent());
    t.after(() => assistant.client.close());

    const provider = await newProvider(t);
    await page.goto(await consentPath(page, { redirect_uris: [provider.redirectUrl] }));
    await tap(page, "Allow");
    await shows(page, "h1", "Connected");
    assert.deepEqual((await namesOf(page)).slice(1), ["Helper", "Hosted helper"]);

    await page.goto("/settings/data");
    await page.getByLabel("Name", { exact: true }).fill("My workspace");
    await tap(page, "Delete everything");
    await shows(page, "#notice", "That workspace is deleted");

    await page.goto("/import");
    await page.getByLabel("The file").setInputFiles({ name: "export.json", mimeType: "application/json", buffer });
    await tap(page, "Import");
    await shows(page, "h1", "Your work is here");
    assert.equal((await callerFor(page)("list_projects")).projects.length, 1);
  });
}

test("the second tap does not press the button that the first brought up", async (t) => {
  const page = await bench.visitor(t, PHONE);
  await startProject(page);
  const { x, y } = await button(page, "Mark step 1 done").boundingBox();
  // The page's events are all stamped alike, however long the server takes in between.
  await page.evaluate(() => Object.defineProperty(Event.prototype, "timeStamp", { value: 1 }));
  for (let taps = 0; taps < 2; taps += 1) await sending(page, () => page.touchscreen.tap(x + 20, y + 20));
  await shows(page, "#ticket", "1 of 3 done");
});

test("Back and a reload show the page after a search, a refusal and an import", async (t) => {
  const [page, fresh] = [await bench.visitor(t), await bench.visitor(t)];
  async function leaveAndReturn(tab, selector, words) {
    await tab.goto("/activity");
    await tab.goBack();
    await shows(tab, selector, words);
    await tab.reload();
    await shows(tab, selector, words);
  }
  await startProject(page);
  await page.getByLabel("Command").fill("where are the screws?");
  await press(page, "Run");
  await leaveAndReturn(page, "h1", "Fix the lamp");
  await page.getByRole("textbox", { name: "Part", exact: true }).fill("nut");
  await press(page, "Stash part");
  await leaveAndReturn(page, "#stash .draft", "draft");
  await page.goto("/recover");
  await press(page, "Open my workspace");
  await leaveAndReturn(page, "h1", "Get your workspace back");

  await importFile(fresh, await (await page.request.get("/export")).body());
  await leaveAndReturn(fresh, "#to-do", "Connect your assistants again");
});

test("after a command, known or not, the next is typed straight into the box", async (t) => {
  const page = await bench.visitor(t);
  await startProject(page);
  await page.getByLabel("Command").fill("note: first");
  await press(page, "Run");
  await page.keyboard.type("dud");
  await sending(page, () => page.keyboard.press("Enter"));
  await shows(page, "#troubles", "not a command");
  await page.keyboard.type(" d");
  assert.equal(await page.getByLabel("Command").inputValue(), "dud d");
  await shows(page, "#ticket", "0 of 3 done");
});

test("a save on a phone leaves the form where it was, with its result in sight", async (t) => {
  const page = await bench.visitor(t, PHONE);
  await startProject(page);
  await page.getByRole("textbox", { name: "Part", exact: true }).fill("nut");
  await page.getByLabel("Location").fill("tin");
  const top = async () => Math.round((await page.locator("#stash").boundingBox()).y);
  const before = await top();
  await sending(page, () => page.keyboard.press("Enter"));
  const [after, scrolled] = [await top(), await page.evaluate(() => scrollY)];
  assert.ok(Math.abs(after - before) <= 1 && scrolled > 360, `from ${before} to ${after}, at ${scrolled}`);
  assert.equal(await page.evaluate(() => document.activeElement.id), "stash-location");
  assert.ok((await page.locator("#notice").boundingBox()).y < 720);
  assert.equal(await page.locator("#tray .quantity").evaluate((each) => getComputedStyle(each).backgroundColor), "rgba(0, 0, 0, 0)");
});

test("a form whose answer is lost keeps its text, and is saved once", async (t) => {
  const page = await bench.visitor(t, { serviceWorkers: "block" });
  const assistant = await bench.assistant(t, page);
  // Not a project's page, whose forms wait on the device once the server is out of reach.
  const model = await startGoal(assistant.call);
  await page.goto(model.goal.url);
  await isListening(page);
  const note = page.getByLabel("Tell the assistant");
  const send = () => press(page, "Give the instruction");
  const typeOn = () => note.fill("a further thought").then(() => page.reload());
  const hearNews = () => model.write("note", { text: "Mind the wasps" });
  for (const [text, goOn, left] of [["again", send], ["reloaded", () => page.reload()], ["news", hearNews], ["typed on", typeOn, "a further thought"]]) {
    await note.fill(text);
    await page.route(page.url(), (route) => route.fetch().then(() => route.abort()));
    // The write is news to the page itself, and that look must fail too.
    const looked = page.waitForEvent("requestfailed", (request) => request.method() === "GET");
    await send();
    await looked;
    await page.unrouteAll({ behavior: "wait" });
    await shows(page, "#toast", "No answer came");
    assert.equal(await note.inputValue(), text);
    await goOn();
    await shows(page, "#notice", "instruction");
    assert.equal(await note.inputValue(), left ?? "");
  }
  assert.equal((await assistant.call("ui_goal_phase_state_v055", { goal_id: model.goal.id })).instructions.length, 4);
});

test("a command that is typed before the last one is answered is kept", async (t) => {
  const page = await bench.visitor(t, { serviceWorkers: "block" });
  await startProject(page);
  await page.route(page.url(), async (route) => {
    if (route.request().method() === "POST") await page.keyboard.type("note: nex");
    await route.continue();
  });
  await page.getByLabel("Command").fill("done");
  await sending(page, () => page.keyboard.press("Enter"));
  await page.keyboard.type("t");
  assert.equal(await page.getByLabel("Command").inputValue(), "note: next");
});

test("a retest is recorded", async (t) => {
  const page = await bench.visitor(t);
  await openSample(page);
  await press(page, "Shortlist it");
  await fillIn(page, { "Your name": "Ada" }, "Approve 32 hours");
  await press(page, "Issue the permit");
  await page.locator("#permits li > p a").click();
  await press(page, "Record this retest");
  await page.goto("/pursuits/ledger");
  await shows(page, "#entries li", /retest/i);
});

test("the page follows a webhook's test, and its notice goes once there is news", async (t) => {
  const receiver = createServer((_, response) => response.end());
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  t.after(() => receiver.close().closeAllConnections());
  const page = await bench.visitor(t);
  await page.clock.install();
  await page.goto("/inbox");
  await page.getByLabel("Webhook address").fill(`http://127.0.0.1:${receiver.address().port}/`);
  await press(page, "Set webhook");
  await isListening(page);
  await press(page, "Send a test");
  await shows(page, "#webhook-state", "Last delivered");
  await callerFor(page)("load_sample", { domain: "workshop" });
  await shows(page, "#feed", "Workshop");
  await page.clock.fastForward(6000);
  assert.equal(await page.locator("#notice").count(), 0);
});

test("the page follows as the other family hears of a cancellation", async (t) => {
  const [ahmads, parks] = [await bench.visitor(t), await bench.visitor(t)];
  await setUpHousehold(ahmads, "The Ahmads");
  await join(parks, await makeInvitation(ahmads), "The Parks");
  await addEvent(ahmads, "Soccer", `${daysOn(3)}T16:00`);
  await askForCover(ahmads, "soccer", daysOn(3));
  for (const family of [ahmads, parks]) await press(family, "Approve");
  await unfold(ahmads, "Back out");
  await press(ahmads, "Cancel the agreement");
  await ahmads.locator("#standing", { hasText: "Cancelled", hasNotText: "may not know" }).waitFor();
  assert.doesNotMatch(await ahmads.locator("main").innerText(), /may not know/);
});
