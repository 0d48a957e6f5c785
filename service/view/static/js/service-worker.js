// Shows pushed notifications, and a page that says so when there is no connection. That page and its
// styles are all that it keeps, so nothing of a workspace can outlive signing out.

/**
 * The project's scripts are checked against the types for pages, which lack a worker's.
 * @typedef {object} WorkerEvent
 * @property {Request} request
 * @property {{ json(): { title: string, body: string, url: string, tag: string } }} data
 * @property {Notification} notification
 * @property {(work: Promise<unknown>) => void} waitUntil
 * @property {(answer: Promise<Response>) => void} respondWith
 *
 * @typedef {object} WorkerScope
 * @property {(type: string, listener: (event: WorkerEvent) => void) => void} addEventListener
 * @property {ServiceWorkerRegistration} registration
 * @property {{ openWindow(url: string): Promise<unknown> }} clients
 * @property {() => Promise<void>} skipWaiting
 */
const worker = /** @type {WorkerScope} */ (/** @type {unknown} */ (self));

const OFFLINE = "/offline";

async function keepOfflinePage() {
  const [cache, page] = await Promise.all([caches.open("carryover"), fetch(OFFLINE)]);
  if (!page.ok) throw new Error("the page for no connection did not open");
  await cache.addAll([...new Set((await page.clone().text()).match(/\/static\/[^"]+\.(css|svg)/g))]);
  await cache.put(OFFLINE, page);
}

/**
 * @param {Request} request
 * @param {RequestInfo} standIn
 * @returns {Promise<Response>}
 */
function fetchOr(request, standIn) {
  return fetch(request).catch(async () => (await caches.match(standIn)) ?? Response.error());
}

worker.addEventListener("install", (event) => event.waitUntil(keepOfflinePage().then(() => worker.skipWaiting())));
worker.addEventListener("push", (event) => {
  const { title, body, url, tag } = event.data.json();
  event.waitUntil(worker.registration.showNotification(title, { body, tag, data: url }));
});
worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(worker.clients.openWindow(event.notification.data));
});
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  if (request.destination === "document") event.respondWith(fetchOr(request, OFFLINE));
  else if (["style", "image"].includes(request.destination)) event.respondWith(fetchOr(request, request));
});
