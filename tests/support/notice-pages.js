// The pages that show notices, and those on which people say how to reach them.

import { press, shows } from "./browser.js";
import { daysOn } from "./household.js";
import { linkIn } from "./mailpit.js";
import { callerFor } from "./overview-pages.js";
import { until } from "./until.js";

export async function* noticePages(page, visitor, mailpit) {
  await page.goto("/notifications");
  yield "no way to be reached";
  await page.getByLabel("Email address").fill(`${"unbroken".repeat(5)}.${Date.now()}@example.com`);
  await press(page, "Send me a link");
  yield "unconfirmed address";
  const mail = await mailpit.next();
  await page.goto(linkIn(mail, "confirm"));
  yield "confirming";
  await press(page, "Confirm my address");
  await page.goto("/notifications");
  yield "confirmed address";
  await page.goto(linkIn(mail, "stop"));
  yield "unsubscribing";
  await press(page, "Stop the emails");

  const [ahmads, parks] = [page, await visitor()].map(callerFor);
  await ahmads("set_household", { name: "The Ahmads" });
  await parks("set_household", { name: "The Parks" });
  await parks("accept_invite", { invite: (await ahmads("invite_household")).invite });
  const reaches = (family, wanted) => until(() => family("negotiation_status"), ({ status }) => status === wanted);
  for (const [title, days] of [["Maya's soccer", 2], ["Idris's soccer at Elm Park", 3]]) {
    await ahmads("add_calendar_event", { title, start: `${daysOn(days)}T16:00`, minutes: 60 });
    await ahmads("find_help", { activity: "soccer", date: daysOn(days) });
    for (const family of [ahmads, parks]) await family("respond_to_proposal", { proposal_id: (await reaches(family, "proposal_ready")).proposal.proposal_id, approve: true });
    await Promise.all([ahmads, parks].map((family) => reaches(family, "agreed")));
  }
  await parks("cancel_cover", { negotiation_id: (await parks("negotiation_status")).negotiation_id });
  await page.goto("/");
  await shows(page, "#needs-you", "backed out");
  yield "notices and what is coming up";
  await page.goto(await page.locator(".bad-news a").getAttribute("href"));
  yield "the page that a notice leads to";
  await page.goto("/household");
  yield "a household that cannot be reached";
  await page.goto((await ahmads("invite_device", { person: "Priya" })).url);
  yield "joining as a second person";
}
