// Notes, guides and sheets as people keep them, from the page to an assistant.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { press, shows, useWorkbench } from "../support/browser.js";
import { sheet } from "../support/pursuits.js";

const bench = useWorkbench();
const seed = (path) => new URL(`../fuzz/seeds/${path}`, import.meta.url).pathname;
const goTo = (page, name) => Promise.all([page.waitForEvent("load"), page.getByRole("link", { name, exact: true }).click()]);

test("a Word handout is reviewed block by block, and only what is shown reaches the paper", async (t) => {
  const page = await bench.visitor(t);
  await page.goto("/briefings/new-source");
  await page.getByLabel("Title").fill("Handout");
  await page.getByLabel("File").setInputFiles(seed("word/handout.docx"));
  await press(page, "Save source");
  await page.getByLabel("Title").fill("Saturday");
  await press(page, "Start briefing");
  await page.getByRole("button", { name: "Prepare", exact: true }).click();
  await goTo(page, "Review the draft");
  await shows(page, "#hidden", "Float is £120");
  assert.deepEqual(await page.locator("#draft th").allTextContents(), ["Time", "Door", "Kettle"]);

  await press(page, "Hide: Sweep the hall");
  await shows(page, "#hidden", "Sweep the hall");
  assert.equal(await page.getByRole("button", { name: "Confirm this draft" }).count(), 0);
  await page.getByRole("button", { name: "Write the draft", exact: true }).click();
  await press(page, "Confirm this draft");

  await goTo(page, "Print view");
  const paper = execFileSync("pdftotext", ["-layout", "-", "-"], { input: await page.pdf(), encoding: "utf8" });
  assert.match(paper, /but NOT on Sunday.*Label every packet.*10:00 +Zoë +Imran/s);
  assert.doesNotMatch(paper, /£120|Sweep/);
});

test("with no script, a guide's steps are joined, split and dropped before the project starts", async (t) => {
  const page = await bench.visitor(t, { javaScriptEnabled: false });
  const steps = () => page.locator("#steps li > div > p").allTextContents();
  await page.getByLabel("Title").fill("Gate");
  await page.getByLabel("Steps", { exact: true }).fill(await readFile(seed("guide/guide.md"), "utf8"));
  await press(page, "Preview steps");
  const asWritten = await steps();
  assert.equal(asWritten.length, 3);

  await press(page, "Drop step 1");
  assert.deepEqual(await steps(), asWritten.slice(1));
  await press(page, "Undo last change");
  await page.getByText("Split step 2 at…").click();
  await press(page, "Keep its nut.");
  await press(page, "Join to above: step 2");
  await press(page, "Drop step 3");
  await press(page, "Start with these steps");

  const { call } = await bench.assistant(t, page);
  const [{ id }] = (await call("list_projects")).projects;
  const { project } = await call("get_project", { project_id: id });
  assert.deepEqual(project.steps.map((step) => step.text), [`${asWritten[0]} Undo the top hinge.`, "Keep its nut."]);
});

test("a sheet's columns are asked for once, and the others are kept as details", async (t) => {
  const page = await bench.visitor(t);
  async function preview(row) {
    await page.goto("/pursuits/import");
    await page.getByLabel("File").setInputFiles(sheet(`Job,Who for,Worth,Patch\n${row}\n`));
    await press(page, "Preview");
  }
  await preview("Repaint the lido,Example Town,£48000,North");
  for (const [field, column] of Object.entries({ Title: "Job", Buyer: "Who for", Value: "Worth" })) {
    await page.getByLabel(field, { exact: true }).selectOption(column);
  }
  await press(page, "Use these answers");
  await press(page, "Import");
  await preview("Mow the verges,Example Parish,£9000,South");
  await press(page, "Import");

  await goTo(page, "Mow the verges");
  assert.match(await page.locator("main").innerText(), /Example Parish.*Patch\s+South/s);
  const { call } = await bench.assistant(t, page);
  const { opportunities } = await call("search_opportunities", { query: "lido" });
  assert.deepEqual(opportunities.map((each) => [each.buyer, each.details]), [["Example Town", { Patch: "North" }]]);
});
