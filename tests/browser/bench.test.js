// Workshop at the bench: on a phone, with photos, and with no signal.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { isListening, press, shows, startProject, useWorkbench } from "../support/browser.js";
import { callerFor, tell } from "../support/overview-pages.js";
import { until } from "../support/until.js";

const PHONE = { viewport: { width: 390, height: 760 } };
const PHOTO = { name: "IMG_1.jpg", mimeType: "image/jpeg", buffer: readFileSync("tests/fuzz/seeds/photo/sideways.jpg") };

const bench = useWorkbench();

/** The way to the server, on a port of its own. `state` is "up", "down", or "deaf": a write arrives and its answer is lost. */
async function signal(t) {
  const line = { state: "up" };
  const relay = createServer((asked, answer) => {
    if (line.state === "down") return asked.socket.destroy();
    const headers = { ...asked.headers, host: new URL(bench.server.url).host, ...(asked.headers.origin && { origin: bench.server.url }) };
    const onward = request(bench.server.url + asked.url, { method: asked.method, headers }, (reply) => {
      if (line.state === "deaf" && asked.method === "POST") return line.set("down");
      return reply.pipe(answer.writeHead(reply.statusCode, reply.headers));
    });
    answer.on("close", () => onward.destroy());
    return asked.pipe(onward.on("error", () => answer.destroy()));
  });
  line.set = (state) => (line.state = state) === "down" && relay.closeAllConnections();
  await once(relay.listen(0, "127.0.0.1"), "listening");
  t.after(() => relay.close().closeAllConnections());
  return Object.assign(line, { url: `http://127.0.0.1:${relay.address().port}` });
}

function listen(page) {
  return page.addInitScript(() => {
    Object.assign(window, { spoken: [], awake: [] });
    speechSynthesis.speak = (utterance) => window.spoken.push(utterance.text);
    Object.defineProperty(navigator, "wakeLock", { value: { request: async (kind) => window.awake.push(kind) } });
    window.SpeechRecognition = class {
      start() {
        window.ear = this;
      }
    };
  });
}

async function isCutOff() {
  const { outbox } = await import(document.querySelector("[src$='workshop.js']").src.replace("workshop.js", "outbox.js"));
  return outbox.isCutOff;
}

const tap = (page, name) => page.getByRole("button", { name, exact: true }).click();
const step = (page, text) => shows(page, ".panel:not([hidden])", text);

async function stash(page, name, place, { isNewPlace, isMove } = {}) {
  await tap(page, "Stash");
  await page.locator("#stash-name:focus").fill(name);
  if (isMove) await page.getByLabel("It is the same one").check();
  if (isNewPlace) await page.getByLabel("Location").fill(place);
  await tap(page, isNewPlace ? "Stash part" : place);
  await shows(page, "#said", `in “${place}”`);
}

async function photograph(page, number) {
  await page.locator("#camera").setInputFiles(PHOTO);
  await shows(page, "#said", `Photo at step ${number}`);
}

/** Until the device has both pages, as they are now. */
async function isKept(page, text) {
  const kept = () => page.evaluate(async () => (await navigator.serviceWorker.ready) && (await caches.match(location.pathname))?.text());
  await until(kept, (html) => html?.includes(text));
}

async function atBench(t, steps) {
  const line = await signal(t);
  const page = await bench.visitor(t, { ...PHONE, baseURL: line.url });
  await listen(page);
  await startProject(page, "Rear hub", steps);
  const { call, change } = await bench.assistant(t, page);
  await page.getByRole("link", { name: "Bench mode" }).click();
  await isListening(page);
  const read = async () => (await call("get_project", { project_id: (await call("list_projects")).projects[0].id })).project;
  return { line, page, read, change };
}

test("a ten-step job is stripped with photos, loses its signal, outlives a restart, and goes back to an empty tray", async (t) => {
  const line = await signal(t);
  let phone;
  t.after(() => phone.close());
  async function switchOn() {
    await phone?.close();
    const options = { ...PHONE, executablePath: process.env.CHROMIUM, baseURL: line.url };
    phone = await chromium.launchPersistentContext(join(bench.server.folder, "phone"), options);
    const page = await phone.newPage();
    await listen(page);
    await page.goto("/");
    return page;
  }
  const numbers = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
  async function strip(page, number) {
    await step(page, `Take off part ${number}`);
    if (number % 3 === 1) await photograph(page, number);
    await stash(page, `part ${number}`, "blue tub", { isNewPlace: number === 1 });
    await tap(page, "Done");
    await shows(page, "#said", `Step ${number} done`);
  }

  let page = await switchOn();
  await startProject(page, "Rear hub", numbers.map((number) => `Take off part ${number}`).join("\n"));
  const { call } = await bench.assistant(t, page);
  await page.getByRole("link", { name: "Bench mode" }).click();
  for (const number of numbers.slice(0, 4)) await strip(page, number);
  assert.deepEqual(await page.evaluate(() => [window.awake, window.spoken.slice(-2)]), [["screen"], ["Step 5 of 10", "Take off part 5"]]);
  assert.ok(await page.evaluate(() => document.documentElement.scrollHeight <= innerHeight), "it is one screen");
  await isKept(page, "4 of 10 done");

  line.set("deaf");
  for (const number of numbers.slice(4, 7)) await strip(page, number);
  await tap(page, "Note");
  await page.getByLabel("Your note").fill("two thin washers");
  await tap(page, "Add note");
  await shows(page, "#said", "No connection: 8 not saved yet");

  [page] = await Promise.all([switchOn(), bench.server.killAndRestart()]);
  await page.getByRole("link", { name: "Rear hub" }).click();
  await shows(page, "#ahead", "Step 8: Take off part 8");
  assert.equal(await page.locator("#ticket .photos img").first().evaluate((img) => img.decode().then(() => img.naturalWidth)), 240);
  await page.getByRole("link", { name: "Go on in bench mode" }).click();
  await strip(page, 8);
  await shows(page, "#outbox", "Not saved yet part 8 in “blue tub”");

  line.set("up");
  await page.locator("#outbox").waitFor({ state: "hidden" });
  for (const number of [9, 10]) await strip(page, number);
  await step(page, "Still on the tray: part 1,");
  await tap(page, "Put it back together");
  await tap(page, "Add the steps");
  for (const number of numbers.toReversed()) {
    await step(page, `part ${number} from blue tub`);
    if (number === 8) await step(page, "two thin washers");
    assert.equal(await page.locator(".panel:not([hidden]) img").count(), number % 3 === 1 ? 1 : 0);
    await tap(page, "Done");
  }
  const [{ id }] = (await until(() => call("list_projects"), ({ projects }) => projects[0].steps_done === 20)).projects;
  const { project } = await call("get_project", { project_id: id, limit: 200 });
  assert.deepEqual([project.status, project.parts, project.photos.length, project.notes.length], ["done", [], 4, 1]);
  assert.equal(project.history.length, 1 + 10 + 4 + 1 + 10 + 1 + 10, "nothing was done twice");
});

test("what changed meanwhile is shown and left to the person, and the rest is applied", async (t) => {
  const { line, page, read, change } = await atBench(t, "Wheel off\nCones off\nClean it");
  await stash(page, "axle", "tin", { isNewPlace: true });
  await isKept(page, "axle");
  line.set("down");
  await stash(page, "axle", "my pocket", { isNewPlace: true, isMove: true });
  await stash(page, "nut", "tin");
  await tap(page, "Done");
  await step(page, "Cones off");
  await change("stash_part", { name: "Axle", location: "vice" });
  await change("complete_step");
  await change("complete_step");

  line.set("up");
  await shows(page, "#said", "2 could not be applied");
  await shows(page, "#outbox", /The tray now has 1 in “vice”.*It is now at step 3, “Clean it”/);
  await page.reload();
  await tap(page, "Discard: Step 1 done");
  await tap(page, "Save anyway: axle in “my pocket”");
  const { parts, steps, steps_done } = await until(read, (project) => project.parts[0].location === "my pocket");
  assert.deepEqual([parts[1].name, parts[1].step_id, steps_done], ["nut", steps[0].id, 2]);
  await page.locator("#outbox").waitFor({ state: "hidden" });
});

test("a note whose answer was lost is saved once, even from another page", async (t) => {
  const { line, page, read } = await atBench(t, "Wheel off");
  await isKept(page, "Wheel off");
  await page.getByRole("link", { name: "Rear hub" }).click();
  await isListening(page);
  line.set("down");
  await until(() => page.evaluate(isCutOff));
  await page.getByRole("textbox", { name: "Note", exact: true }).fill("red wire on top");
  await tap(page, "Add note");
  await shows(page, "#outbox", "Not saved yet Note: “red wire on top”");
  line.set("deaf");
  await until(read, ({ notes }) => notes.length === 1);
  await page.goto("about:blank");

  line.set("up");
  const answered = page.waitForResponse("**/add_note");
  await page.goto("/inbox");
  await answered;
  await page.goto("/workshop");
  assert.deepEqual([(await read()).notes.length, await page.locator("#outbox").isVisible()], [1, false]);
});

test("with no signal a reassembly shows where its parts now lie, and a pause note opens filled in", async (t) => {
  const { line, page, change } = await atBench(t, "Cones off");
  await change("stash_part", { name: "cone", location: "tub" });
  for (const operation of ["complete_step", "start_reassembly"]) await change(operation);
  await step(page, "cone from tub");
  line.set("down");
  await stash(page, "cone", "rag", { isNewPlace: true, isMove: true });
  await tap(page, "Done");
  await step(page, "Every step is done");
  await tap(page, "Undo step");
  await step(page, "cone from rag");

  await tap(page, "Pause");
  await page.getByLabel("Next action").fill("Count the balls");
  await tap(page, "Pause with this note");
  await shows(page, "#paused", "Count the balls");
  await tap(page, "Pause");
  await until(() => page.getByLabel("Next action").inputValue(), (words) => words === "Count the balls");
  await page.keyboard.press("Escape");
  line.set("up");
  await page.locator("#outbox").waitFor({ state: "hidden" });
});

test("speech says what it understood, and a second washer does not replace the first", async (t) => {
  const { page, read } = await atBench(t, "Wheel off\nCones off");
  async function speak(transcript, expected) {
    await tap(page, "Speak");
    await page.evaluate((words) => [window.ear.onresult({ results: [[{ transcript: words }]] }), window.ear.onend()], transcript);
    await shows(page, "#said", expected);
  }
  await speak("put a washer in the blue tub", "washer in “blue tub”, in “Rear hub”");
  await speak("stash 608 bearing in the tin", "could be how many, or a size");
  await speak("next", "Step 1 done, in “Rear hub”");
  await speak("put a washer in the red tin", "washer (2) in “red tin”");
  await stash(page, "Washer", "blue tub");
  await speak("stash eighteen balls in the jar", "18 balls");
  await speak("put back nine balls", "9 balls in “jar”");
  const { parts } = await until(read, (project) => project.parts[3]?.quantity === 9);
  assert.deepEqual(parts.map(({ name }) => name), ["washer", "washer (2)", "Washer (3)", "balls"]);

  await tap(page, "Pause");
  await page.getByLabel("Next action").fill("Count the balls");
  await page.locator("#pause-photo").setInputFiles(PHOTO);
  await tap(page, "Pause with this note");
  await shows(page, "#paused", "Count the balls");
  await page.getByRole("link", { name: "Photo: Where you stopped" }).click();
  await tap(page, "Closer");
  assert.ok(await page.locator("#zoom .frame").evaluate((frame) => frame.scrollLeft > 300));
});

test("a file that is no photo is kept with its cause, and signing out leaves nothing on the device", async (t) => {
  const { page } = await atBench(t, "Wheel off");
  await page.locator("#camera").setInputFiles({ name: "IMG_2.heic", mimeType: "image/heic", buffer: Buffer.from("\0\0\0\x18ftypheic") });
  await shows(page, "#outbox", "The photo is a HEIC picture");
  await isKept(page, "Wheel off");
  const workspace = await page.locator("#page").getAttribute("data-workspace");
  const { credentials } = await callerFor(page)("list_credentials");
  const { code } = await callerFor(page)("invite_device");
  const laptop = await bench.visitor(t);
  await callerFor(laptop)("join_device", { code, name: "Laptop" });
  await callerFor(laptop)("revoke_credential", { credential_id: credentials.find(({ role }) => role === "owner").id });
  await page.locator("#held").waitFor({ state: "attached" });
  async function held(id) {
    const { list } = await import(document.querySelector("[src$='workbench.js']").src.replace("workbench.js", "unsent.js"));
    return `${await caches.keys()} ${(await list(id, "workshop/static/outbox.js")).length}`;
  }
  await until(() => page.evaluate(held, workspace), (found) => found === "carryover 0");
});

test("the console goes by the project on the screen, or the one just read out", async (t) => {
  const page = await bench.visitor(t);
  await startProject(page, "Boiler");
  await callerFor(page)("create_project", { title: "Bike", steps: ["Wheel off", "Tyre off"], request_id: crypto.randomUUID() });
  await page.keyboard.press("Control+k");
  await tell(page, "done", "Completed step 1; “Boiler”");
  await page.keyboard.press("Escape");
  const { project } = await callerFor(page)("create_project", { title: "Shelf", steps: ["Measure", "Saw"], request_id: crypto.randomUUID() });
  await page.keyboard.press("Control+k");
  await tell(page, "where was I", `the latest is “${project.title}”`);
  await tell(page, "put the level on the stairs", "for “Shelf”");
  await tell(page, "where is the level", "Open the page");
  await page.getByRole("link", { name: "Open the page" }).last().click();
  await shows(page, "#found", "level");
});

test("the printed ticket has every part, and its photos", async (t) => {
  const page = await bench.visitor(t);
  await startProject(page);
  const { change } = await bench.assistant(t, page);
  const place = (number) => `the ${number}th drawer down in the grey cabinet behind the door, at the back, in the small envelope`;
  for (let number = 4; number < 15; number += 1) await change("stash_part", { name: `part ${number}`, location: place(number) });
  await page.locator("#camera").setInputFiles(PHOTO);
  await shows(page, "#notice", "Added a photo to step 1");
  await press(page, "Mark step 1 done");
  await page.emulateMedia({ media: "print" });
  const printed = await page.locator("#ticket").innerText();
  for (let number = 4; number < 15; number += 1) assert.ok(printed.includes(`${place(number)}: part ${number}`));
  assert.ok(await page.locator("#ticket .photos img").isVisible());
});
