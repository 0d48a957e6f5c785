// An assistant writes a briefing from messy notes, and a volunteer with no cookie follows it on its link.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { briefingRunner } from "../support/assistant.js";
import { forgetCookies, press, pressAndConfirm, shows, unfold, useWorkbench } from "../support/browser.js";

const bench = useWorkbench();
const PHONE = { viewport: { width: 390, height: 800 } };
const HOUR_MS = 60 * 60 * 1000;

const NOTES = {
  Jobs: "Saturday\r\nUrn: Ivo\r\nSunday\r\nUrn: Nell\r\n\r\nFloat: £140 (don't share)",
  Email: "From: Caretaker <care@example.org>\nSubject: Re: keys\n\nThe yard door opens at 8.20.\n\nOn 2 Jan you wrote:\n> Is 7.10 too early?",
  Rota: "Park behind the hall, but\nonly once the van has left.\n\n| Shift | Gate | Cakes | Raffle |\n|-|-|-|-|\n| 10:00 | Zoë | Al | Bo |\n| 12:00 | Cy | Di | Ed |",
};

const says = (text, source_id, quote) => ({ text, quotes: [{ source_id, quote }] });

test("one assistant writes it, another rewrites one statement, and a reader follows each step", async (t) => {
  const page = await bench.visitor(t, PHONE);
  const { call } = await bench.assistant(t, page);
  const save = (input) => call("save_source", { ...input, request_id: crypto.randomUUID() });
  for (const [title, text] of Object.entries(NOTES)) await save({ title, text });
  const started = await call("start_briefing", { title: "Winter fair", request_id: crypto.randomUUID() });
  const path = `/briefings/${started.briefing.id}`;

  const ada = briefingRunner(call, "Ada", started);
  await ada.takeOver();
  for (let left = 3; left > 0; left -= 1) await ada.work("check_next_source");
  const arriving = [says("Come to the yard door at 8:20.", "email", "yard door opens at 8.20"), says("Park behind the hall.", "rota", "Park behind the hall")];
  const jobs = [says("Nell has the urn on Sunday.", "jobs", "Urn: Nell"), { quotes: [{ source_id: "rota", quote: "Zoë" }] }];
  await ada.work("compose_briefing", { sections: [{ heading: "Arriving", statements: arriving }, { heading: "Jobs", statements: jobs }] });

  await page.goto(`${path}/review`);
  await shows(page, "#statement-2 .quotation", "only once the van has left");
  await unfold(page, "Edit: Park behind the hall.");
  await page.locator("#edit-2").getByLabel("Statement").fill("Wait for the van to go, then park behind the hall.");
  await press(page, "Save");
  await shows(page, "#statement-2", "Your words");
  await press(page, "Confirm this draft");
  await page.getByRole("link", { name: "Share a link" }).click();
  await press(page, "Make a link");

  // The reader scans the paper.
  await page.goto(`${path}/print`);
  const file = join(bench.server.folder, "handout");
  await page.pdf({ path: `${file}.pdf`, format: "A4" });
  const paper = execFileSync("pdftotext", [`${file}.pdf`, "-"], { encoding: "utf8" });
  assert.match(paper, /Issued \w+ \d+ \w+ \d{4}[^]*8:20[^]*Zoë/);
  assert.doesNotMatch(paper, /v1|SHA|140|7\.10|Print/);
  execFileSync("pdftoppm", ["-png", "-singlefile", `${file}.pdf`, file]);
  const url = execFileSync("zbarimg", ["--quiet", "--raw", `${file}.png`], { encoding: "utf8", stdio: "pipe" }).trim();

  const reader = await bench.visitor(t, PHONE);
  await forgetCookies(reader);
  await reader.clock.install();
  await reader.goto(url);
  await reader.getByLabel("Find your name").fill("zoe");
  await reader.getByRole("button", { name: "Find" }).click();
  await shows(reader, "#yours", "10:00");
  assert.doesNotMatch(await reader.locator("#yours").innerText(), /12:00|urn/);
  assert.equal(await reader.locator("#briefing .table").evaluate((table) => table.scrollWidth - table.clientWidth), 0);

  // Their open page finds out by itself.
  await save({ source_id: "email", expected_version: 1, text: NOTES.Email.replace("8.20", "8.40") });
  await reader.clock.runFor(30_000);
  await shows(reader, "#briefing", "Being updated");
  assert.match(await reader.locator("#briefing").innerText(), /^Arriving\s+Being updated\s+Wait for the van[^]*Nell[^]*Zoë/);

  const bo = briefingRunner((await bench.assistant(t, page)).call, "Bo", started);
  await bo.takeOver();
  const [stale, ...others] = (await bo.work("check_next_source")).briefing.stale;
  assert.deepEqual(others, []);
  const rewritten = { ...says("Come to the yard door at 8:40.", "email", stale.quotes[0].now), replaces: stale.id };
  const { draft } = (await bo.work("compose_briefing", { sections: [{ heading: stale.heading, statements: [rewritten] }] })).briefing;
  await reader.reload();
  assert.doesNotMatch(await reader.content(), /8:[24]0\./);
  await bo.write("confirm_briefing", { digest: draft.digest });

  // They miss that issue, and come back after the next.
  await page.goto(`${path}/review`);
  await unfold(page, "Add words of your own");
  await page.getByLabel("Your words").fill("Bring a mug.");
  await page.getByLabel("Heading to put them under").fill("Jobs");
  await press(page, "Add my words");
  await press(page, "Confirm this draft");
  const changes = async (whose) => (await whose.locator("#changes").innerText()).replace(/\s+/g, " ");
  await reader.reload();
  assert.equal(await changes(reader), "Changed since your last visit Jobs Bring a mug. Arriving Come to the yard door at 8:40.");
  await reader.clock.fastForward(2 * HOUR_MS);
  await reader.reload();
  assert.equal(await changes(reader), "Changed since your last visit Nothing.");
  assert.deepEqual(await reader.context().cookies(), []);

  const newcomer = await bench.visitor(t, { ...PHONE, javaScriptEnabled: false });
  await newcomer.goto(url);
  assert.equal(await changes(newcomer), "Changed since the previous issue Jobs Bring a mug.");

  await page.goto(path);
  await pressAndConfirm(page, "End the link");
  await reader.clock.runFor(30_000);
  await shows(reader, "main", "This link does not work");
});
