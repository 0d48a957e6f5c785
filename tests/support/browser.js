// A real server and a real Chromium for one test file.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before } from "node:test";
import { chromium } from "playwright-core";
import { connect } from "./assistant.js";
import { Server } from "./server.js";

export function launchChromium(args = []) {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args });
}

export function useWorkbench(chromiumArguments, settings) {
  const bench = {
    /** A new browser profile on the home page. A script error or a policy report fails the test. */
    async visitor(t, options = {}) {
      const context = await bench.browser.newContext({ baseURL: bench.server.url, timezoneId: "UTC", ...options });
      const faults = [];
      context.on("weberror", (error) => faults.push(error.error().message));
      context.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
      t.after(async () => {
        await context.close();
        assert.deepEqual(faults, []);
      });
      const page = await context.newPage();
      await page.goto("/");
      return page;
    },

    /** An official MCP client with a token to the page's workspace. */
    async assistant(t, page) {
      const created = await page.request.post("/api/v1/create_token", { data: { name: "Helper" } });
      const assistant = await connect(bench.server.url, (await created.json()).token);
      t.after(() => assistant.client.close());
      return assistant;
    },
  };
  before(async () => ([bench.server, bench.browser] = await Promise.all([Server.start(settings), launchChromium(chromiumArguments)])));
  after(async () => {
    await bench.browser.close();
    await bench.server.stop();
  });
  return bench;
}

/** Does something that sends a form, and waits for its answer: in place, or as another page. */
export async function sending(page, act) {
  const loaded = page.waitForEvent("load");
  loaded.catch(() => {});
  await act();
  await Promise.any([loaded, page.locator("html.has-script:not(.is-sending)").waitFor().then(() => page.waitForLoadState())]);
}

export function press(page, name) {
  return sending(page, () => page.getByRole("button", { name, exact: true }).click());
}

export function unfold(page, summary) {
  return page.locator("details:not([open]) > summary").filter({ hasText: summary }).first().click();
}

/** For a button that first says what it will take. */
export async function pressAndConfirm(page, name) {
  await unfold(page, `${name}…`);
  await press(page, name);
}

export async function choose(page, name) {
  await page.getByRole("button", { name: "Menu" }).click();
  await Promise.all([page.waitForEvent("load"), page.locator("#menu").getByRole("link", { name, exact: true }).click()]);
}

export async function startProject(page, title = "Fix the lamp", steps = "Unplug it\nOpen the base\nReplace the switch") {
  await page.getByLabel("Title").fill(title);
  await page.getByLabel("Steps", { exact: true }).fill(steps);
  await press(page, "Start project");
}

/** Waits until the element shows the text. */
export function shows(page, selector, text) {
  return page.locator(selector).filter({ hasText: text }).first().waitFor();
}

/** Starts one more workspace in a new tab of the same browser. */
export async function anotherWorkspace(page) {
  const tab = await page.context().newPage();
  await tab.goto("/workspaces");
  await press(tab, "Start a new workspace");
  return tab;
}

/** The address of a page in the tab's own workspace. */
export function within(page, path) {
  return new URL(page.url()).pathname.match(/^\/w\/\w+/)[0] + path;
}

export function isListening(page) {
  return page.locator("html.is-live").waitFor();
}

/** Leaves the page first, since the answer to a request under way would set the cookie again. */
export async function forgetCookies(page) {
  await page.goto("about:blank");
  await page.context().clearCookies();
}
