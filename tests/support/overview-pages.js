// The pages that span the domains, and work left unfinished in all five.

import { press, shows } from "./browser.js";
import { startGoal } from "./goals.js";

export function callerFor(page) {
  return async (name, input = {}) => {
    const response = await page.request.post(`/api/v1/${name}`, { data: input });
    if (!response.ok()) throw new Error(`${name}: ${await response.text()}`);
    return response.json();
  };
}

/** Types a line into the console, and waits for an answer that says `expected`. */
export async function tell(page, line, expected) {
  await page.getByLabel("Say something").fill(line);
  await page.keyboard.press("Enter");
  await page.locator("#device-log > :nth-last-child(1 of [data-from=You]) ~ p").filter({ hasText: expected }).first().waitFor();
}

export async function* overviewPages(page) {
  for (const path of ["/inbox", "/activity", "/console"]) {
    await page.goto(path);
    yield `${path}, empty`;
  }
  const call = callerFor(page);
  for (const domain of ["workshop", "briefings", "household", "pursuits"]) await call("load_sample", { domain });
  const model = await startGoal(call);
  await model.write("commit", { title: "Put the shelves up" });
  await model.write("yield", { summary: "The brackets are up", question: "Oak or pine for the boards?" });
  await shows(page, "#device-log", "Oak or pine");
  await tell(page, "shortlist the best tender", "Shortlisted");
  await tell(page, "I can't take Maya to soccer on Thursday", "Yes or no?");
  await page.frameLocator("#device iframe").getByRole("button", { name: "Approve" }).waitFor();
  yield "console with a proposal";
  for (const path of ["/", "/search?query=hall", "/activity", "/inbox"]) {
    await page.goto(path);
    yield path;
  }
  await page.getByLabel("Webhook address").fill("not an address");
  await press(page, "Set webhook");
  yield "refused webhook";
  await page.getByLabel("Webhook address").fill("https://ntfy.example/topic");
  await press(page, "Set webhook");
  yield "webhook";
  await page.keyboard.press("Control+k");
  await shows(page, "dialog", "Yes or no?");
  await tell(page, "who owes us?", "You are owed");
  yield "console over another page";
}
