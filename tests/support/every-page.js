// What every page must pass, and generators that bring a domain's pages up in turn: empty, full and refused.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { press, shows, startProject } from "./browser.js";
import { startGoal } from "./goals.js";

const NOTE = `# Hall
Entrance: West door

Gate code: 4471

Budget: £90 (private)

1. [x] ${"unbroken".repeat(30)}
   - [ ] שלב שני

> Mind the **step**

| Time | Door | Kitchen | Car park | First aid |
|---|---|---|---|---|
| 10:00 | Ada | Bo | Cy | Di |`;

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** All of axe's rules run once. Only those that depend on colour or width run for the other look too. */
const LOOKS = [
  { colorScheme: "dark", width: 1280 },
  { colorScheme: "light", width: 320, rules: ["color-contrast", "link-in-text-block", "scrollable-region-focusable"] },
];

/** Each domain's generator takes a new visitor's page, and a function that makes another visitor. */
export function testEveryPage(bench, domains) {
  for (const [domain, pages] of Object.entries(domains)) {
    test(`every page of ${domain} fits 320 and 1280 pixels, also at 200% text, and passes axe-core in light and dark`, async (t) => {
      const visitor = () => bench.visitor(t, { viewport: { width: 320, height: 700 } });
      const [page, faults] = [await visitor(), []];
      for await (const name of pages(page, visitor)) {
        await page.evaluate(AXE);
        for (const look of LOOKS) faults.push(...(await faultsIn(page, look)).map((fault) => `${name} at ${look.width}: ${fault}`));
      }
      assert.deepEqual(faults, []);
    });
  }
}

async function faultsIn(page, { colorScheme, width, rules }) {
  await Promise.all([page.emulateMedia({ colorScheme }), page.setViewportSize({ width, height: 700 })]);
  const { drawn, enlarged, violations } = await page.evaluate(async (runOnly) => {
    const root = document.documentElement;
    const [drawn, enlarged] = ["", "200%", ""].map((fontSize) => Object.assign(root.style, { fontSize }) && root.scrollWidth);
    const { violations } = await window.axe.run({ runOnly, resultTypes: ["violations"] });
    return { drawn, enlarged, violations };
  }, rules);
  const faults = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
  if (drawn !== width) faults.push(`${drawn} pixels wide`);
  if (enlarged !== width) faults.push(`${enlarged} pixels wide at 200% text`);
  const jargon = (await prose(page)).match(/[0-9a-f]{8}-[0-9a-f]{4}|revision|wire log|proof console|\brunner|(?<!\/)\bw[ao]ken?s?\b|\bledger/i);
  if (jargon) faults.push(`shows “${jargon[0]}”`);
  return faults;
}

/** What a person reads, less the names of the console's tools, and the secrets and cards that are there to be copied. */
async function prose(page) {
  const copyable = await page.locator(".copyable pre:is(#invite, #link-url, #feed-url, #card-id, #card-key), .chat .call").allTextContents();
  return copyable.reduce((text, each) => text.replace(each, ""), await page.locator("body").innerText());
}

export async function* workshopPages(page) {
  yield "first visit";
  await press(page, "Start project");
  yield "refused form";
  await page.getByLabel("Steps", { exact: true }).fill(`Tools: a saw\n\n## Cut\n1. Mark it. ${"unbroken".repeat(30)}\n   - Twice\n2. Saw it`);
  await press(page, "Preview steps");
  await page.getByText("Split step 1 at…").click();
  yield "a guide's preview";
  await page.getByLabel("Title").fill("Shelf");
  await press(page, "Start with these steps");
  yield "a project from a guide";
  await page.goto("/workshop");
  await startProject(page, "W".repeat(200), `${"unbroken".repeat(120)}\nשלב שני`);
  yield "project with long words";
  await page.goto("/");
  await page.request.post("/api/v1/load_sample", { data: { domain: "workshop" } });
  await page.reload();
  yield "home";
  const project = await page.locator("#in-progress h3 a").first().getAttribute("href");
  const others = ["/workshop?query=screws", "/settings", "/workspaces", "/workshop/nothing", "/connect"];
  for (const path of [project, `${project}/edit`, `${project}/history`, `${project}/delete`, ...others]) {
    await page.goto(path);
    yield path;
  }
  await page.goto(`${project}/bench`);
  await page.locator("#camera").setInputFiles("tests/fuzz/seeds/photo/sideways.jpg");
  await page.locator(".panel img").waitFor();
  yield "bench mode";
  await page.getByRole("button", { name: "Stash", exact: true }).click();
  yield "stashing at the bench";
  await page.keyboard.press("Escape");
  await page.locator(".panel img").click();
  yield "a photo, close up";
  await page.getByRole("link", { name: "Edit" }).click();
  yield "a photo's page";
  await page.goto(project);
  await press(page, "Put it back together");
  yield "a reassembly";
  await page.goto("/connect");
  await page.getByLabel("Assistant's name").fill("Helper");
  await press(page, "Create token");
  yield "new token";
}

export async function* briefingPages(page) {
  await page.goto("/briefings");
  yield "no briefings";
  await press(page, "Try a fictional briefing");
  const briefing = page.url();
  yield "new briefing";
  for (const step of ["take over", "check programme", "check venue", "check people", "write the draft"]) {
    await press(page, `One step: ${step}`);
  }
  const sources = ["/briefings/sources/venue#line-2", "/briefings/sources/venue/edit", "/briefings/new-source"];
  for (const path of ["/briefings", ...sources, `${briefing}/edit`, `${briefing}/print`, briefing, `${briefing}/review`]) {
    await page.goto(path);
    yield path;
  }
  await press(page, "Confirm this draft");
  yield "confirmed";
  await page.goto(`${briefing}/print`);
  yield "print view";
  await page.goto("/briefings/sources/venue/edit");
  await page.getByLabel("Text", { exact: true }).fill(NOTE);
  await press(page, "Save source");
  for (const path of ["/briefings/sources/venue", `${briefing}/review`]) {
    await page.goto(path);
    yield `a whole note at ${path}`;
  }
  await page.goto("/briefings/sources/venue/edit");
  await page.getByLabel("Required labels").fill("");
  await page.getByLabel("Text", { exact: true }).fill(`${NOTE}\n\nOwner: Ada`);
  await press(page, "Save source");
  await page.goto(`${briefing}/review`);
  await page.getByRole("button", { name: "Write the draft", exact: true }).click();
  await press(page, "Reword and reorder it myself");
  await press(page, "Confirm this draft");
  await page.goto(briefing);
  await press(page, "Make a link");
  yield "shared";
  const link = await page.locator("#link-url").textContent();
  await page.goto("/briefings/sources/venue/edit");
  await page.getByLabel("Text", { exact: true }).fill(`${NOTE.replace("West", "East")}\n\nOwner: Ada\n\nBring a mug.`);
  await press(page, "Save source");
  for (const path of [`${briefing}/review`, `${link}?name=ada`]) {
    await page.goto(path);
    yield `a written draft that is out of date, at ${path}`;
  }
}

export async function* goalPages(page) {
  await page.goto("/goals");
  yield "no goals";
  const call = async (name, data) => (await page.request.post(`/api/v1/${name}`, { data })).json();
  const model = await startGoal(call, { goal: "unbroken".repeat(120) });
  await model.write("plan", { items: ["W".repeat(200), "שלב שני", { title: "X".repeat(200), after: ["שלב שני"] }] });
  await model.write("note", { text: "unbroken".repeat(120) });
  await call("steer_goal", { goal_id: model.goal.id, text: "unbroken".repeat(120) });
  await model.write("commit", { title: "W".repeat(200) });
  await model.write("complete", { evidence: "unbroken".repeat(120) });
  await model.write("commit", { title: "שלב שני" });
  await model.write("yield", { summary: "Half", question: "Oak or pine?" });
  for (const path of ["/goals", `${model.goal.url}/edit`, `${model.goal.url}/stop`, `${model.goal.url}/delete`, model.goal.url]) {
    await page.goto(path);
    yield path;
  }
  await page.goto("/goals");
  await press(page, "Watch a fictional goal");
  await shows(page, "#stage-chat", "Drawer 1");
  yield "the sample goal";
}
