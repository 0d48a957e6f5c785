import assert from "node:assert/strict";
import { test } from "node:test";
import { isListening, press, shows, startProject, useWorkbench } from "../support/browser.js";

const bench = useWorkbench();

async function openProject(t, options) {
  const page = await bench.visitor(t, options);
  const assistant = await bench.assistant(t, page);
  await startProject(page);
  await isListening(page);
  return { page, assistant };
}

function fieldsOf(page, form) {
  return page.locator(form).evaluate((element) => [...new FormData(element)]);
}

test("an assistant's write shows without a reload, and untouched forms stay usable", async (t) => {
  const { page, assistant } = await openProject(t);
  await page.evaluate(() => (window.neverReloaded = true));
  await page.getByText("A fixed set of phrases").click();

  await assistant.change("stash_part", { name: "fuse", location: "egg cup" });
  await assistant.change("complete_step");

  await shows(page, "#tray", /egg cup.*fuse/s);
  await shows(page, ".headline", "Open the base");
  await shows(page, "#history", "Helper, through MCP");
  assert.deepEqual(await page.evaluate(() => [window.neverReloaded, document.getElementById("grammar").open]), [true, true]);
  await press(page, "Mark step 2 done");
  await shows(page, "#notice", "Completed step 2");
});

test("a half-typed form is untouched by a live update, hidden fields and caret included", async (t) => {
  const { page, assistant } = await openProject(t);
  await page.getByLabel("Why you are stopping").pressSequentially("The ph rang");
  for (let presses = 0; presses < 5; presses += 1) await page.keyboard.press("ArrowLeft");
  const before = await fieldsOf(page, "#pause");

  await assistant.change("pause_project", { next_action: "Find the fuse" });
  await shows(page, ".headline", "Find the fuse");
  await shows(page, "#pause .banner", "This changed while you were typing");
  assert.deepEqual(await fieldsOf(page, "#pause"), before);

  await page.keyboard.type("one");
  await press(page, "Pause with this note");
  await shows(page, "#troubles", "changed in the meantime");
  await press(page, "Pause with this note");
  assert.equal((await assistant.call("get_resume_briefing")).checkpoint.reason, "The phone rang");
});

test("a half-typed form stays even when the new page has no place for it", async (t) => {
  const { page, assistant } = await openProject(t);
  await page.getByLabel("Next action").fill("buy a fuse");
  for (let steps = 0; steps < 3; steps += 1) await assistant.change("complete_step");
  await shows(page, ".headline", "Every step is done");
  assert.equal(await page.getByLabel("Next action").inputValue(), "buy a fuse");
});

test("a review page is not updated under the reader, and its yes then does nothing", async (t) => {
  const { page, assistant } = await openProject(t);
  await page.goto(`${page.url()}/delete`);
  await isListening(page);
  await assistant.change("stash_part", { name: "fuse", location: "egg cup" });

  await shows(page, "#review .banner", "This has changed");
  await shows(page, "#review", "0 stashed parts");
  await press(page, "Delete project");
  await shows(page, "#review", "1 stashed part");
  assert.equal((await assistant.call("list_projects")).projects.length, 1);
});

test("a new token stays on the page through a live update", async (t) => {
  const { page, assistant } = await openProject(t);
  await page.goto("/connect");
  await page.getByLabel("Assistant's name").fill("Second");
  await press(page, "Create token");
  await isListening(page);
  const token = await page.locator("#token").textContent();
  await assistant.change("complete_step");
  await shows(page, "#announcer", "The page was updated");
  assert.equal(await page.locator("#token").textContent(), token);
});

test("an open page catches up by itself after the server is killed", async (t) => {
  const { page, assistant } = await openProject(t);
  await bench.server.killAndRestart();
  await assistant.change("complete_step");
  await shows(page, ".headline", "Open the base");
});

test("a workspace takes its owner's time zone once it holds work", async (t) => {
  const { page } = await openProject(t, { timezoneId: "Pacific/Auckland" });
  await shows(page, "footer", "Times are in Pacific/Auckland");
});
