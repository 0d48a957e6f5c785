// What cannot be undone says what it will take, and the rest can be undone.

import assert from "node:assert/strict";
import { test } from "node:test";
import { addDevice, draftTheSample } from "../support/access-pages.js";
import { isListening, press, pressAndConfirm, shows, startProject, unfold, useWorkbench } from "../support/browser.js";
import { daysOn, importCalendar, setUpHousehold } from "../support/household.js";
import { callerFor } from "../support/overview-pages.js";
import { deskOf, fillIn, openSample } from "../support/pursuits.js";

const bench = useWorkbench();

for (const [way, options] of Object.entries({ "with script": {}, "with no script": { javaScriptEnabled: false } })) {
  test(`${way}, Undo puts back a step with its detail and notes, and a part`, async (t) => {
    const page = await bench.visitor(t, options);
    const { call, change } = await bench.assistant(t, page);
    await startProject(page, "Lamp", "## Base\n1. Unplug it\n2. Open it\n   - Mind the felt\n3. Close it");
    const project_id = (await call("list_projects")).projects[0].id;
    const read = async () => (await call("get_project", { project_id })).project;
    await change("add_note", { text: "Three screws", step_id: (await read()).steps[1].id });
    await change("stash_part", { name: "fuse", location: "egg cup", quantity: 2 });
    const before = await read();

    await page.goto(`/workshop/${project_id}/edit`);
    await press(page, "Remove step 2");
    assert.equal((await read()).steps.length, 2);
    await press(page, "Undo");
    assert.deepEqual((await read()).steps, before.steps);

    await page.goto(`/workshop/${project_id}`);
    await press(page, "Remove fuse from egg cup");
    await shows(page, "#tray", "Nothing is loose");
    await press(page, "Undo");
    await shows(page, "#tray", /egg cup\s*2 × fuse/);
  });
}

test("Undo puts back a fact, a slot and a set of gates", async (t) => {
  const page = await bench.visitor(t);
  const desk = deskOf(page);
  await desk("save_evidence", { name: "Insurance", value: "£5m", source: "Broker", expires_on: "2099-01-31" });
  await desk("save_slot", { name: "July", hours: 30 });
  await desk("save_gate_set", { name: "Usual", gates: ["Insurance at least £1m", "Country equals UK"], effort_hours: 8 });
  for (const [path, name, noun] of [["evidence", "Insurance", "fact"], ["slots", "July", "slot"], ["slots", "Usual", "set"]]) {
    await page.goto(`/pursuits/${path}`);
    const before = await page.locator("#page").innerText();
    await unfold(page, `Change ${name}`);
    await press(page, `Delete this ${noun}`);
    assert.notEqual(await page.locator("#page").innerText(), before);
    await press(page, "Undo");
    assert.equal(await page.locator("#page").innerText(), before);
  }
});

test("removing a calendar or a sample, and completing a permit, first say what goes", async (t) => {
  const page = await bench.visitor(t);
  async function isAskedFirst(name, words) {
    assert.equal(await page.getByRole("button", { name, exact: true }).count(), 0);
    await unfold(page, `${name}…`);
    await shows(page, ".confirm[open]", words);
    await press(page, name);
    await page.locator("#notice").waitFor();
  }
  await setUpHousehold(page, "The Ahmads");
  await importCalendar(page, "School", [["UID:a", "SUMMARY:Piano", `DTSTART:${daysOn(2).replaceAll("-", "")}T090000`]]);
  await isAskedFirst("Remove School", "1 event and your marks");
  await openSample(page);
  await press(page, "Shortlist it");
  await fillIn(page, { "Your name": "Ada" }, "Approve 32 hours");
  await press(page, "Issue the permit");
  await page.locator("#permits li > p a").click();
  await page.locator("#ending").waitFor();
  await isAskedFirst("Complete the permit", "32 hours are free again");
  await page.goto("/pursuits");
  await isAskedFirst("Remove sample", "goes for good");
});

test("a revoked browser loses the review that it has open and its drafts, and its tokens can go with it", async (t) => {
  const [laptop, phone] = [await bench.visitor(t), await bench.visitor(t)];
  await addDevice(laptop, phone);
  for (const name of ["Trusted", "Doubtful"]) await callerFor(phone)("create_token", { name });
  await phone.goto("/workshop");
  await phone.getByLabel("Title").fill("A private thought");
  await draftTheSample(phone);
  await isListening(phone);
  assert.match(await phone.evaluate(() => JSON.stringify(localStorage)), /private thought/);

  await laptop.goto("/settings/access");
  await unfold(laptop, "Revoke Chrome on Linux 2");
  await laptop.getByLabel("Doubtful").check();
  await press(laptop, "Revoke Chrome on Linux 2");
  await shows(phone, "html.has-script h1", "key does not fit");
  assert.doesNotMatch((await phone.content()) + (await phone.evaluate(() => JSON.stringify(localStorage))), /Entrance|private thought/);
  assert.deepEqual((await callerFor(laptop)("list_credentials")).credentials.map(({ name }) => name), ["Chrome on Linux", "Trusted"]);

  await laptop.goto("/connect");
  await pressAndConfirm(laptop, "Revoke Trusted");
  await shows(laptop, "#notice", "Revoked “Trusted”");
});
