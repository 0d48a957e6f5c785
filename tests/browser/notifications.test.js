// A parent's phone, from "how should we reach you?" to the page that a notification opens.

import assert from "node:assert/strict";
import { test } from "node:test";
import { press, shows, useWorkbench } from "../support/browser.js";
import { addEvent, askForCover, daysOn, join, makeInvitation, setUpHousehold } from "../support/household.js";
import { callerFor } from "../support/overview-pages.js";
import { startPushService } from "../support/push-service.js";
import { until } from "../support/until.js";

// The headless shell shows no notifications, so this takes the whole Chromium. It can look up no push service.
if (process.env.CHROMIUM?.includes("headless")) delete process.env.CHROMIUM;
const bench = useWorkbench(["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"], { CARRYOVER_PRIVATE_PEERS: "allow" });

/** A phone whose browser subscribes at the loopback service. */
async function phone(t, service) {
  const page = await bench.visitor(t, { viewport: { width: 390, height: 800 }, permissions: ["notifications"] });
  await page.context().addInitScript(({ endpoint, ...keys }) => {
    window.PushManager.prototype.getSubscription = async () => null;
    window.PushManager.prototype.subscribe = async () => ({ toJSON: () => ({ endpoint, keys }) });
  }, service.subscription);
  return page;
}

/** Hands a message to the workspace's worker as a push service would, and taps what it shows. */
async function deliverAndTap(page, message) {
  const [devTools, registrations] = [await page.context().newCDPSession(page), []];
  devTools.on("ServiceWorker.workerRegistrationUpdated", (update) => registrations.push(...update.registrations));
  await devTools.send("ServiceWorker.enable");
  const { registrationId, scopeURL } = await until(() => registrations.find((each) => each.scopeURL.includes("/w/")));
  await devTools.send("ServiceWorker.deliverPushMessage", { origin: bench.server.url, registrationId, data: JSON.stringify(message) });
  for (const worker of page.context().serviceWorkers()) {
    if ((await worker.evaluate(() => self.registration.scope)) !== scopeURL) continue;
    return until(() =>
      worker.evaluate(async () => {
        const [notification] = await self.registration.getNotifications();
        if (!notification) return null;
        // Only a real tap may open a window.
        const { promise, resolve } = Promise.withResolvers();
        self.clients.openWindow = resolve;
        self.dispatchEvent(Object.assign(new self.NotificationEvent("notificationclick", { notification }), { waitUntil() {} }));
        return { title: notification.title, body: notification.body, opens: await promise };
      }),
    );
  }
}

test("a parent taps once, and hears on their phone that the other family has backed out", async (t) => {
  const service = await startPushService(t);
  const [ahmads, parks] = [await phone(t, service), await bench.visitor(t)];
  await setUpHousehold(ahmads, "The Ahmads");
  await join(parks, await makeInvitation(ahmads), "The Parks");
  await shows(parks, "#how-to-reach", "How should we reach you?");
  await addEvent(ahmads, "Maya's soccer", `${daysOn(3)}T16:00`);
  await askForCover(ahmads, "soccer", daysOn(3));
  await ahmads.getByRole("button", { name: "Approve" }).waitFor();
  await ahmads.getByRole("button", { name: "Notify this device" }).click();
  await ahmads.locator("#how-to-reach").waitFor({ state: "detached" });

  await press(ahmads, "Approve");
  const helper = callerFor(parks);
  const { proposal, negotiation_id } = await until(() => helper("negotiation_status"), ({ status }) => status === "proposal_ready");
  await helper("respond_to_proposal", { proposal_id: proposal.proposal_id, approve: true });
  assert.match((await service.next()).message.body, /^It is agreed: the Parks will take the soccer run on .* 16:00/);

  const request = ahmads.url().split(/[?#]/)[0];
  await ahmads.goto("/");
  await shows(ahmads, "#coming-up", "Maya's soccer");
  await until(() => helper("negotiation_status"), ({ status }) => status === "agreed");
  await helper("cancel_cover", { negotiation_id });
  const shown = await deliverAndTap(ahmads, (await service.next()).message);
  assert.deepEqual([shown.title, shown.opens], ["Maya's soccer", request]);
  assert.match(shown.body, /^The Parks backed out, so nobody is taking the soccer run on .* 16:00/);

  await shows(ahmads, "#needs-you", "The Parks backed out");
  assert.equal(await ahmads.locator("#coming-up").count(), 0);
  await press(ahmads, "Dismiss: Maya's soccer, Cancelled");
  assert.equal(await ahmads.locator("#needs-you").count(), 0);
});

test("a second parent joins under their own name, and chooses what reaches them", async (t) => {
  const service = await startPushService(t);
  const [first, second] = [await bench.visitor(t), await phone(t, service)];
  await first.goto("/settings/access");
  await first.getByLabel("Share it with").fill("Priya");
  await press(first, "Invite them");
  await second.goto(await first.locator("#device-link").textContent());
  await shows(second, "h1", "Welcome, Priya");
  await press(second, "Join the workspace");
  await shows(second, "h1", "How should we reach you, Priya?");

  await second.getByRole("button", { name: "Notify this device" }).click();
  await second.getByLabel("Reminders of runs and deadlines").uncheck();
  await press(second, "Save choices for This device");
  assert.deepEqual((await callerFor(second)("list_channels")).channels[0].topics, ["questions", "changes"]);
  service.status = 403;
  await press(second, "Send a test to This device");
  await shows(second, "[data-medium=push] .error", "the push service refused it");
  await first.goto("/activity");
  await shows(first, "main", "Priya");
});

test("a browser that will not allow notifications says what to do", async (t) => {
  const page = await bench.visitor(t);
  await page.context().addInitScript(() => (Notification.requestPermission = async () => "denied"));
  await page.goto("/notifications");
  await page.getByRole("button", { name: "Notify this device" }).click();
  await shows(page, "body", "Allow them for this site in the browser's settings");
});
