import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { briefingRunner } from "../support/assistant.js";
import { isListening, press, shows, unfold, useWorkbench } from "../support/browser.js";

const bench = useWorkbench();
const link = (page, name) => page.getByRole("link", { name, exact: true });
const button = (page, name) => page.getByRole("button", { name, exact: true });

async function fromTheSample(page) {
  await press(page, "Try a fictional briefing");
}

async function fromNothing(page) {
  const notes = [
    ["Timings", "Doors: 09:30\nBring a coat", "Doors"],
    ["Venue", "- **Entrance:** West door", "Entrance"],
    ["Helpers", Buffer.from("\ufeffLEAD: Zoë\r\n", "utf16le"), "Lead"],
  ];
  for (const [title, text, labels] of notes) {
    await page.goto("/briefings/new-source");
    await page.getByLabel("Title").fill(title);
    if (typeof text === "string") await page.getByLabel("Text", { exact: true }).fill(text);
    else await page.getByLabel("File").setInputFiles({ name: "helpers.txt", mimeType: "text/plain", buffer: text });
    await page.getByLabel("Required labels").fill(labels);
    await press(page, "Save source");
  }
  await page.getByLabel("Title").fill("Spring fair");
  await press(page, "Start briefing");
}

/** The runner's pauses between steps last until the test moves the page's clock. */
async function runToTheDraft(page) {
  await button(page, "Continue").click();
  while (!(await link(page, "Review the draft").isVisible())) await page.clock.runFor(100);
}

for (const begin of [fromTheSample, fromNothing]) {
  test(`${begin.name}: pause, hand over, change the entrance, confirm and download`, async (t) => {
    const page = await bench.visitor(t);
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(60_000);
    await begin(page);
    const states = () => page.locator("#sources .tag").allTextContents();

    await button(page, "Prepare").click();
    while ((await states())[0] !== "Checked") await page.clock.runFor(20);
    await button(page, "Pause here").click();
    await page.clock.runFor(10_000);
    await page.reload();
    assert.deepEqual(await states(), ["Checked", "Unchecked", "Unchecked"]);

    await unfold(page, "Try a handover here");
    await press(page, "Hand over");
    await shows(page, "#turn", "Checker B has the turn, in this browser");
    await press(page, "Send a request from the old turn");
    await shows(page, "#safety", "Refused, as it should be");
    await shows(page, "#history", "Refused a request from “Checker A”");
    await runToTheDraft(page);

    await link(page, "Edit Venue").click();
    const text = page.getByLabel("Text", { exact: true });
    await text.fill((await text.inputValue()).replace("West door", "East door"));
    await press(page, "Save source");
    assert.deepEqual(await states(), ["Checked", "Outdated", "Checked"]);
    await runToTheDraft(page);

    await link(page, "Whole history").click();
    const checks = await page.locator(".timeline .words", { hasText: /^Checked/ }).allTextContents();
    assert.deepEqual([checks.length, checks[0].split(" and")[0]], [4, "Checked venue v2"]);
    await page.goBack();
    await link(page, "Review the draft").click();
    await shows(page, "#draft p", "Entrance: East door [venue v2]");
    const digest = await page.locator("#digest").textContent();
    await press(page, "Confirm this draft");

    const [download] = await Promise.all([page.waitForEvent("download"), link(page, "Download").click()]);
    assert.equal(createHash("sha256").update(await readFile(await download.path())).digest("hex"), digest);
  });
}

test("with no script, single steps reach a confirmed briefing", async (t) => {
  const page = await bench.visitor(t, { javaScriptEnabled: false });
  await fromTheSample(page);
  for (const step of ["take over", "check programme", "check venue", "check people", "write the draft"]) {
    await press(page, `One step: ${step}`);
  }
  await link(page, "Review the draft").click();
  await press(page, "Confirm this draft");
  await link(page, "Print view").click();
  await shows(page, "#draft", "Entrance: West door");
});

async function withAnAssistant(t) {
  const page = await bench.visitor(t);
  const { call } = await bench.assistant(t, page);
  await fromTheSample(page);
  const runner = briefingRunner(call, "Helper", { briefing: (await call("read_workshop")).briefings[0] });
  return { page, call, runner };
}

test("the built-in runner stops when someone takes over, and does not take the turn back", async (t) => {
  const { page, call, runner } = await withAnAssistant(t);
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  await button(page, "Prepare").click();
  await shows(page, "#turn", "Checker A has the turn");

  await runner.takeOver();
  await shows(page, "#turn", "Helper has the turn, somewhere else");
  while (await button(page, "Pause here").isVisible()) await page.clock.runFor(100);

  assert.equal((await call("read_workshop")).briefings[0].runner, "Helper");
});

test("a draft that changes under an open review page stays as shown, and cannot be confirmed from it", async (t) => {
  const { page, call, runner } = await withAnAssistant(t);
  async function draft(checks) {
    await runner.takeOver();
    for (let done = 0; done < checks; done += 1) await runner.work("check_next_source");
    await runner.work("prepare_briefing");
  }
  await draft(3);
  await link(page, "Review the draft").click();
  await isListening(page);
  const shown = await page.locator("#review").innerHTML();

  const { text } = (await call("read_workshop", { source_id: "venue" })).source;
  const edit = { source_id: "venue", expected_version: 1, text: text.replace("West", "East") };
  await call("save_source", { ...edit, request_id: crypto.randomUUID() });
  await draft(1);

  await shows(page, "#review > .banner", "This has changed");
  assert.ok((await page.locator("#review").innerHTML()).startsWith(shown));
  await press(page, "Confirm this draft");
  await shows(page, "#troubles", "changed in the meantime");
  await shows(page, "#draft", "East door");
  assert.equal((await call("read_workshop")).briefings[0].status, "active");
});

test("the built-in runner says so when it cannot reach the server", async (t) => {
  const page = await bench.visitor(t);
  await fromTheSample(page);
  await page.route("**/briefings/*", (route) => route.abort());
  await button(page, "Prepare").click();
  await shows(page, "#toast", "could not reach the server");
});
