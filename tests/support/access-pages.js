// The pages for getting in, and for moving a workspace.

import { press, startProject } from "./browser.js";
import { consentPath } from "./oauth.js";

export const PASSPHRASE = "otter lantern gravel plum";

/** Returns the recovery name. */
export async function setPassphrase(page, repeated = PASSPHRASE) {
  const name = `Ada ${Math.random().toString(36).slice(2)}`;
  await page.goto("/settings/access");
  await page.getByLabel("Recovery name").fill(name);
  await page.getByLabel("New passphrase").fill(PASSPHRASE);
  await page.getByLabel("Repeated passphrase").fill(repeated);
  await press(page, "Set passphrase");
  return name;
}

/** Makes the second browser an owner of the first one's workspace. */
export async function addDevice(page, other) {
  await other.goto((await (await page.request.post("/api/v1/invite_device")).json()).url);
  await press(other, "Join the workspace");
}

export async function draftTheSample(page, { isLoaded } = {}) {
  if (!isLoaded) {
    await page.goto("/briefings");
    await press(page, "Try a fictional briefing");
  }
  for (const step of ["take over", "check programme", "check venue", "check people", "write the draft"]) {
    await press(page, `One step: ${step}`);
  }
  await page.goto(`${page.url()}/review`);
}

export async function importFile(page, buffer) {
  await page.goto("/import");
  await page.getByLabel("The file").setInputFiles({ name: "export.json", mimeType: "application/json", buffer });
  await press(page, "Import");
}

export async function* accessPages(page, visitor) {
  await startProject(page);
  for (const path of ["/", "/settings/access", "/settings/data", "/import", "/recover", "/join", "/join/WRONG"]) {
    await page.goto(path);
    yield path;
  }
  await page.goto("/connect");
  await page.evaluate(() => document.querySelectorAll("details").forEach((each) => (each.open = true)));
  yield "every way to connect";
  await setPassphrase(page, "a slip");
  yield "mistyped passphrase";
  await setPassphrase(page);
  await press(page, "Add a device");
  yield "invitation";
  await page.goto(await page.locator("#device-link").textContent());
  yield "joining";
  await page.goto(await consentPath(page, { client_name: "W".repeat(60) }));
  yield "consent";
  await page.goto(await consentPath(page, {}, { code_challenge_method: "plain" }));
  yield "unfit request";

  await page.request.post("/api/v1/set_household", { data: { name: "The Ahmads" } });
  const { invite } = await (await page.request.post("/api/v1/invite_household")).json();
  const parks = await visitor();
  await parks.request.post("/api/v1/set_household", { data: { name: "The Parks" } });
  await parks.request.post("/api/v1/accept_invite", { data: { invite } });
  const file = await (await page.request.get("/export")).body();
  await page.goto("/settings");
  await page.getByLabel("Passphrase").fill(PASSPHRASE);
  await press(page, "Ask for my passphrase");
  yield "passphrase required";
  await draftTheSample(page);
  await press(page, "Confirm this draft");
  yield "approval without the passphrase";
  await page.goto("/settings/data");
  await page.getByLabel("Name").fill("My workspace");
  await page.getByLabel("Passphrase").fill(PASSPHRASE);
  await press(page, "Delete everything");
  yield "deleted";

  await page.goto(await consentPath(page, { redirect_uris: ["cursor://mcp/callback"] }));
  yield "consent with no workspace";
  await importFile(page, file.subarray(0, 200));
  yield "broken file";
  await importFile(page, file);
  yield "imported";
  await page.goto("/household/families");
  yield "families to pair again";
}
