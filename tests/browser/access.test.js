import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { PASSPHRASE, draftTheSample, importFile, setPassphrase } from "../support/access-pages.js";
import { forgetCookies, isListening, press, pressAndConfirm, shows, startProject, useWorkbench } from "../support/browser.js";

const bench = useWorkbench();

for (const javaScriptEnabled of [true, false]) {
  test(`with its cookies cleared, a browser gets its work back by passphrase (script: ${javaScriptEnabled})`, async (t) => {
    const page = await bench.visitor(t, { javaScriptEnabled });
    await startProject(page);
    await page.goto("/");
    await shows(page, "#reminder", "Set a passphrase");
    const name = await setPassphrase(page);

    await forgetCookies(page);
    await page.goto("/");
    await page.getByRole("link", { name: "Recover your workspace" }).click();
    await page.getByLabel("Recovery name").fill(name);
    await page.getByLabel("Passphrase").fill("not quite the one");
    await press(page, "Open my workspace");
    await shows(page, "#troubles", "open no workspace here");
    await page.getByLabel("Passphrase").fill(PASSPHRASE);
    await press(page, "Open my workspace");
    await shows(page, "main", "Fix the lamp");
    assert.equal(await page.locator("#reminder").count(), 0);
  });
}

test("a phone pairs by QR code, keeps its own workspace, takes a briefing over, and is revoked as it looks on", async (t) => {
  const [laptop, phone] = [await bench.visitor(t), await bench.visitor(t, { viewport: { width: 360, height: 700 } })];
  await startProject(phone, "The phone's own");
  await laptop.goto("/briefings");
  await press(laptop, "Try a fictional briefing");
  await press(laptop, "One step: take over");
  await press(laptop, "One step: check programme");
  const briefing = laptop.url();

  await laptop.goto("/settings/access");
  await press(laptop, "Add a device");
  const path = join(bench.server.folder, "pairing.png");
  await laptop.getByAltText("QR code").screenshot({ path });
  await phone.goto(execFileSync("zbarimg", ["--quiet", "--raw", path], { encoding: "utf8", stdio: "pipe" }).trim());
  await phone.getByLabel("What to call this browser").fill("Phone");
  await press(phone, "Join the workspace");
  await shows(laptop, "#credentials", "Phone");

  await phone.goto(briefing);
  await press(phone, "One step: take over");
  await press(phone, "One step: check venue");
  await shows(phone, ".timeline", "Phone, on the page");
  await isListening(phone);
  await pressAndConfirm(laptop, "Revoke Phone");
  await shows(phone, "h1", "This browser's key does not fit");
  await press(phone, "Open My workspace");
  await shows(phone, "main", "The phone's own");
});

test("an approval asks for the passphrase, which the tab never keeps", async (t) => {
  const page = await bench.visitor(t);
  await setPassphrase(page);
  await page.goto("/settings");
  await page.getByLabel("Passphrase").fill(PASSPHRASE);
  await press(page, "Ask for my passphrase");
  await draftTheSample(page);
  await press(page, "Confirm this draft");
  await shows(page, "#troubles", "Passphrase is needed to approve");
  await page.getByLabel("Passphrase").fill(PASSPHRASE);
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify([sessionStorage, localStorage])), /otter/);
  await press(page, "Confirm this draft");
  await shows(page, "#notice", "Confirmed the draft");
});

test("a download from one browser is imported in another", async (t) => {
  const [old, fresh] = [await bench.visitor(t), await bench.visitor(t)];
  await startProject(old);
  await old.goto("/settings/data");
  const [download] = await Promise.all([old.waitForEvent("download"), old.getByText("Download the export").click()]);
  assert.match(download.suggestedFilename(), /^carryover-\d{4}-\d\d-\d\d\.json$/);
  await importFile(fresh, await readFile(await download.path()));
  await shows(fresh, "h1", "Your work is here");
  await fresh.getByRole("link", { name: "Where was I?" }).click();
  await shows(fresh, "main", "Fix the lamp");
});
