// Shows pushed notifications. When there is no connection, it shows a page that `kept.js` has kept,
// or else one that says so. That page and its styles are all that it keeps itself.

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
 * @property {{ openWindow(url: string): Promise<unknown>, claim(): Promise<void> }} clients
 * @property {() => Promise<void>} skipWaiting
 */
const worker = /** @type {WorkerScope} */ (/** @type {unknown} */ (self));

const OFFLINE = "/offline";
/** A weak signal may never say that it has failed. */
const PATIENCE_MS = 5000;

async function keepOfflinePage() {
  const [cache, page] = await Promise.all([caches.open("carryover"), fetch(OFFLINE)]);
  if (!page.ok) throw new Error("the page for no connection did not open");
  await cache.addAll([...new Set((await page.clone().text()).match(/\/static\/[^"]+\.(css|svg)/g))]);
  await cache.put(OFFLINE, page);
}

/**
 * From the newest cache that has it.
 * @param {string} address
 * @returns {Promise<Response | undefined>}
 */
async function keptPage(address) {
  const names = (await caches.keys()).reverse();
  const found = await Promise.all(names.map((cacheName) => caches.match(address, { cacheName, ignoreSearch: true })));
  return found.find(Boolean);
}

/**
 * @param {Request} request
 * @returns {Promise<Response>}
 */
async function page(request) {
  const fresh = fetch(request).catch(() => undefined);
  const kept = await keptPage(request.url);
  if (!kept) return (await fresh) ?? (await keptPage(OFFLINE)) ?? Response.error();
  const inTime = await Promise.race([fresh, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  return inTime instanceof Response && inTime.status < 500 ? inTime : kept;
}

worker.addEventListener("install", (event) => event.waitUntil(keepOfflinePage().then(() => worker.skipWaiting())));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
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
  if (request.destination === "document") event.respondWith(page(request));
  // None of these ever changes under its address.
  else if (["style", "script", "image"].includes(request.destination)) event.respondWith(caches.match(request).then((kept) => kept ?? fetch(request)));
});
