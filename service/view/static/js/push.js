// One tap turns notifications on for this device. Each workspace has a key of its own, and a worker
// can subscribe with only one key, so each workspace also has a registration of its own.

import { within } from "./address.js";
import { catchUp } from "./live.js";
import { post } from "./request.js";
import { showNotice, showTrouble } from "./toast.js";

/**
 * @param {string} workspace
 * @param {string} name
 * @param {object} input
 * @returns {Promise<any>}
 */
async function call(workspace, name, input) {
  const { status, body } = await post(workspace, name, input);
  if (status !== 200) throw new Error(body?.message ?? "No answer came.");
  return body;
}

/** @returns {Promise<ServiceWorkerRegistration>} Once its worker is running. */
async function register() {
  const registration = await navigator.serviceWorker.register("/service-worker.js", { scope: within("/") });
  const worker = registration.installing ?? registration.waiting;
  if (registration.active || !worker) return registration;
  return new Promise((resolve, reject) => {
    worker.addEventListener("statechange", () => {
      if (registration.active) resolve(registration);
      else if (worker.state === "redundant") reject(new Error("Its worker could not be installed."));
    });
  });
}

/** @param {string} workspace */
async function subscribe(workspace) {
  // First, since Safari asks only in direct answer to a tap.
  if ((await Notification.requestPermission()) !== "granted") throw new Error("Allow them for this site in the browser's settings, then try again.");
  const [{ pushManager }, { public_key }] = await Promise.all([register(), call(workspace, "get_push_key", {})]);
  // An earlier subscription may be dead, or made with a key that has been lost.
  await (await pushManager.getSubscription())?.unsubscribe();
  const { endpoint, keys } = (await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: public_key })).toJSON();
  const { summary } = await call(workspace, "subscribe_push", { endpoint, ...keys });
  await catchUp();
  showNotice(summary);
}

/** @param {string} workspace */
export function offerPush(workspace) {
  document.documentElement.classList.toggle("has-push", "PushManager" in window && "Notification" in window && "serviceWorker" in navigator);
  let isSubscribing = false;
  document.addEventListener("click", async ({ target }) => {
    if (isSubscribing || !(target instanceof Element && target.closest("[data-push]"))) return;
    isSubscribing = true;
    await subscribe(workspace).catch((error) => showTrouble(`Notifications are not on. ${error.message}`));
    isSubscribing = false;
  });
}

/**
 * Ends the subscriptions, and clears the notifications, of workspaces that this browser can no longer open.
 * @param {string} openable Their ids.
 */
export async function forgetPushBeyond(openable) {
  for (const registration of (await navigator.serviceWorker?.getRegistrations()) ?? []) {
    const workspace = registration.scope.match(/\/w\/(\w+)\/$/)?.[1];
    if (!workspace || openable.replaceAll("-", "").includes(workspace)) continue;
    (await registration.getNotifications?.())?.forEach((notification) => notification.close());
    await registration.unregister();
  }
}
