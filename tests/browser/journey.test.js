import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "../support/assistant.js";
import { choose, isListening, press, pressAndConfirm, sending, shows, startProject, useWorkbench } from "../support/browser.js";

const bench = useWorkbench();

const WAYS = {
  "with script": {},
  "with no script": { javaScriptEnabled: false },
  "at 320 pixels": { viewport: { width: 320, height: 568 }, isMobile: true, hasTouch: true },
};

for (const [way, options] of Object.entries(WAYS)) {
  test(`${way}, work put down on the page survives a kill and reaches an assistant`, async (t) => {
    const page = await bench.visitor(t, options);
    await startProject(page, "Fix the lamp", "1. Unplug it\r\n\r\n- [ ] Open the base\n• Replace the switch");
    const project = page.url().split("?")[0];
    await press(page, "Mark step 1 done");
    await page.getByRole("textbox", { name: "Part", exact: true }).fill("brass screws");
    await page.getByLabel("How many").fill("6");
    await page.getByLabel("Location").fill("the blue tray");
    await press(page, "Stash part");
    await page.getByLabel("Why you are stopping").fill("The phone rang ☎️");
    await page.getByLabel("Next action").fill("Label the <left> tray,\nthen open it");
    await press(page, "Pause with this note");
    await choose(page, "Connect an assistant");
    await page.getByLabel("Assistant's name").fill("Helper");
    await press(page, "Create token");
    const token = await page.locator("#token").textContent();

    await bench.server.killAndRestart();

    const assistant = await connect(bench.server.url, token);
    t.after(() => assistant.client.close());
    const { project: progress, checkpoint, parts } = await assistant.call("get_resume_briefing");
    assert.equal(progress.current_step.text, "Open the base");
    assert.deepEqual([checkpoint.reason, checkpoint.next_action], ["The phone rang ☎️", "Label the <left> tray,\nthen open it"]);
    assert.deepEqual(parts.map((part) => [part.quantity, part.name, part.location]), [[6, "brass screws", "the blue tray"]]);
    await page.goto("/");
    await shows(page, "#in-progress", "Label the <left> tray");

    const stranger = await bench.visitor(t, options);
    assert.doesNotMatch(await stranger.content(), /lamp|brass|phone/i);
    assert.equal((await stranger.goto(project)).status(), 401);

    await page.goto("/connect");
    await pressAndConfirm(page, "Revoke Helper");
    await assert.rejects(assistant.call("get_resume_briefing"), /revoked/);
  });
}

test("the whole job can be done by keyboard alone", async (t) => {
  const page = await bench.visitor(t);
  const { keyboard } = page;
  const submitWith = (key) => sending(page, () => keyboard.press(key));
  async function tabTo(selector) {
    for (let presses = 0; presses < 40; presses += 1) {
      await keyboard.press("Tab");
      if (await page.evaluate((wanted) => document.activeElement.matches(wanted), selector)) return;
    }
    assert.fail(`Tab does not reach ${selector}`);
  }

  await tabTo("#create-title");
  await keyboard.type("Lamp");
  await submitWith("Enter");
  assert.equal(await page.evaluate(() => document.activeElement.id), "troubles");
  await keyboard.press("Tab");
  await keyboard.press("Enter");
  await keyboard.type("Unplug it\nOpen it\nClose it");
  await tabTo("#create button");
  await submitWith("Enter");

  await submitWith("d");
  await keyboard.press("s");
  await keyboard.type("drum spur"); // Each of these letters is also a shortcut.
  await tabTo("#stash-location");
  await keyboard.type("tin");
  await submitWith("Enter");
  await tabTo("#stash button");
  await keyboard.press("/");
  await keyboard.type("pause: tea | next: find the fuse");
  await submitWith("Enter");

  await shows(page, "#ticket", /1 of 3 done.*find the fuse/s);
  await shows(page, "#tray", /tin.*drum spur/s);
  await keyboard.press("Tab");
  await submitWith("r");
  await shows(page, "#ticket .tag", "Under way");

  await page.goto("/settings");
  await tabTo("#use-shortcuts");
  await keyboard.press("Space");
  await page.goto("/workshop");
  await keyboard.press("/");
  assert.equal(await page.evaluate(() => document.activeElement.tagName), "BODY");
});

test("a person claims what an assistant started, and then sees its writes", async (t) => {
  let cookie = "";
  async function call(name, input) {
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } });
    const response = await fetch(`${bench.server.url}/mcp`, { method: "POST", headers: { cookie }, body });
    cookie = response.headers.get("set-cookie").split(";")[0];
    return response.status === 401 ? call(name, input) : (await response.json()).result.structuredContent;
  }
  const { project } = await call("create_project", { title: "Shed door", steps: ["Sand", "Paint"], request_id: "shed-door-1" });

  const page = await bench.visitor(t);
  await startProject(page, "My own lamp");
  await page.goto((await call("open_workbench", {})).url);
  await press(page, "Claim this workspace");
  await page.locator("#in-progress").getByRole("link", { name: "Shed door" }).click();
  await isListening(page);
  await call("complete_step", { project_id: project.id, expected_revision: 1, request_id: "shed-door-2" });
  await shows(page, ".headline", "Paint");

  await choose(page, "Switch workspace");
  await press(page, "Open My workspace");
  await shows(page, "#in-progress", "My own lamp");
});
