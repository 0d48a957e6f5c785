// Shows a page that says so when there is no connection. That page and its styles are all that it
// keeps, so nothing of a workspace can outlive signing out.

/**
 * The project's scripts are checked against the types for pages, which lack a worker's.
 * @typedef {{ request: Request, waitUntil(work: Promise<unknown>): void, respondWith(answer: Promise<Response>): void }} WorkerEvent
 */
const worker = /** @type {{ addEventListener(type: string, listener: (event: WorkerEvent) => void): void }} */ (/** @type {unknown} */ (self));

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

worker.addEventListener("install", (event) => event.waitUntil(keepOfflinePage()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  if (request.destination === "document") event.respondWith(fetchOr(request, OFFLINE));
  else if (["style", "image"].includes(request.destination)) event.respondWith(fetchOr(request, request));
});
