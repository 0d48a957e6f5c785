// A tab stays in its workspace, and a link opens the workspace that it names.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Random } from "../faults/random.js";
import { addDevice } from "../support/access-pages.js";
import { anotherWorkspace, choose, press, shows, startProject, unfold, useWorkbench, within } from "../support/browser.js";
import { addEvent, askForCover, daysOn, join, makeInvitation, setUpHousehold } from "../support/household.js";
import { callerFor, tell } from "../support/overview-pages.js";
import { Server } from "../support/server.js";

const bench = useWorkbench();

async function titlesIn(tab) {
  const headers = { "carryover-workspace": await tab.locator("#page").getAttribute("data-workspace") };
  const { projects } = await (await tab.request.get("/api/v1/list_projects", { headers })).json();
  return projects.map(({ title }) => title).sort();
}

test("a tab deletes its own workspace, though another of the same name was opened since", async (t) => {
  const empty = await bench.visitor(t);
  await choose(empty, "Settings");
  const real = await anotherWorkspace(empty);
  await startProject(real, "The real lamp");
  await callerFor(real)("update_workspace", { name: "My workspace" });
  await choose(real, "Settings");

  await empty.getByRole("link", { name: "Your data" }).click();
  await shows(empty, "#holdings", "holds no work");
  await empty.getByLabel("Name", { exact: true }).fill("My workspace");
  await press(empty, "Delete everything");
  await shows(empty, "#notice", "deleted");
  assert.deepEqual(await titlesIn(real), ["The real lamp"]);
});

test("deleting shows what the workspace holds, and its open requests", async (t) => {
  const [ahmads, parks] = [await bench.visitor(t), await bench.visitor(t)];
  await startProject(ahmads);
  await setUpHousehold(ahmads, "The Ahmads");
  await join(parks, await makeInvitation(ahmads), "The Parks");
  await addEvent(ahmads, "Soccer", `${daysOn(3)}T16:00`);
  await askForCover(ahmads, "soccer", daysOn(3));
  await ahmads.goto("/settings/data");
  await shows(ahmads, "#holdings", /1 project.*1 event, 1 trusted household and 1 cover request/s);
  await shows(ahmads, "#unfinished", "Soccer");
});

test("an assistant's link opens its record whichever workspace is current, and so does one in the old form", async (t) => {
  const page = await bench.visitor(t);
  const { call } = await bench.assistant(t, page);
  const { goal } = await call("ui_goal_phase_start_v055", { invocation_key: crypto.randomUUID(), goal: "Sort the shed" });
  const other = await anotherWorkspace(page);
  for (const address of [goal.url, `/goals/${goal.id}`]) {
    await other.goto(address);
    await shows(other, "h1", "Sort the shed");
    assert.equal(other.url(), goal.url);
  }
});

test("a claim link that is opened again leads to the workspace that it claimed", async (t) => {
  const mcp = (method, params, cookie = "") => fetch(`${bench.server.url}/mcp`, { method: "POST", headers: { cookie }, body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }) });
  const cookie = (await mcp("ping")).headers.get("set-cookie").split(";")[0];
  const { url } = (await (await mcp("tools/call", { name: "open_workbench" }, cookie)).json()).result.structuredContent;
  const page = await bench.visitor(t);
  await page.goto(url);
  await press(page, "Claim this workspace");
  await anotherWorkspace(page);
  await page.goto(url);
  await shows(page, ".brand", "Started by an assistant");
});

test("two servers on one host keep to their own cookies, and forgetting a key warns", async (t) => {
  const second = await Server.start();
  t.after(() => second.stop());
  const page = await bench.visitor(t);
  await startProject(page);
  await page.goto(`${second.url}/workspaces`);
  assert.equal(await page.locator("#held li").count(), 0);

  // Cookies from before their names had ports could be either server's.
  const [cookie] = await page.context().cookies();
  await page.context().clearCookies();
  await page.context().addCookies([{ ...cookie, name: cookie.name.split(".")[0] }]);
  await page.reload();
  await unfold(page, "Forget its key");
  await shows(page, "#held", "may belong to another Carryover");
  await page.goto("/");
  await shows(page, "main", "Fix the lamp");
  assert.deepEqual((await page.context().cookies()).map(({ name }) => name), [cookie.name]);
});

test("two workspaces, and two browsers of one kind, are told apart", async (t) => {
  const [page, twin] = [await bench.visitor(t), await bench.visitor(t)];
  await addDevice(page, twin);
  const second = await anotherWorkspace(page);
  await shows(second, ".brand", "My workspace 2");
  await page.goto(within(page, "/settings/access"));
  assert.deepEqual(await page.locator("#credentials strong").allInnerTexts(), ["Chrome on Linux", "Chrome on Linux 2"]);
});

test("whatever two tabs do in two workspaces, each writes only to its own", async (t) => {
  const first = await bench.visitor(t);
  const tabs = [first, await anotherWorkspace(first)].map((page) => ({ page, root: within(page, "/"), titles: [] }));
  const random = new Random("two tabs");
  const actions = [
    ({ page }) => page.reload(),
    ({ page }) => choose(page, random.pick(["Settings", "Activity", "Goals", "Where was I?"])),
    async ({ page }) => (await page.evaluate(() => navigation.canGoBack)) && page.goBack().then(() => page.goForward()),
    async ({ page, root }) => {
      await choose(page, "Switch workspace");
      await press(page, root === tabs[0].root ? "Open My workspace" : "Open My workspace 2");
    },
    async ({ page, titles }, name) => {
      await choose(page, "Workshop");
      await startProject(page, name);
      titles.push(name);
    },
    async ({ page, titles }) => {
      await choose(page, "Console");
      await tell(page, "where did I leave off?", titles.at(-1) ?? /no|nothing/i);
    },
  ];
  for (let turn = 0; turn < 30; turn += 1) {
    const tab = random.pick(tabs);
    await random.pick(actions)(tab, `Project ${turn}`);
    assert.ok(new URL(tab.page.url()).pathname.startsWith(tab.root), `turn ${turn} left the tab at ${tab.page.url()}`);
  }
  for (const { page, titles } of tabs) {
    assert.ok(titles.length > 0, "the seed must have each tab write");
    assert.deepEqual(await titlesIn(page), titles.sort());
  }
});
