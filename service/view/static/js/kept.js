// Pages that are kept on this device, with all that they need, for the service worker to show when
// there is no connection. Each record has a cache of its own, named after its workspace and first page.

import { element } from "./element.js";

const PREFIX = "carryover-kept ";
const RELEASE = /\/static\/\w+\//;
const PATIENCE_MS = 20_000;

/** @type {Promise<unknown>} One at a time, so that an older page never lands on a newer one. */
let turn = Promise.resolve();

/** @returns {Promise<{ name: string, workspace: string, path: string }[]>} */
async function all() {
  const names = ((await window.caches?.keys()) ?? []).filter((name) => name.startsWith(PREFIX));
  return names.map((name) => ({ name, workspace: name.split(" ")[1], path: name.split(" ")[2] }));
}

/**
 * @param {Cache} cache
 * @param {string[]} addresses Of files that never change.
 */
async function addMissing(cache, addresses) {
  for (const address of addresses) if (!(await cache.match(address))) await cache.add(address).catch(() => {});
}

/**
 * @param {string} name
 * @param {Map<string, Response>} pages
 * @param {(page: Document) => string[]} largeFiles
 * @param {boolean} wantsLarge
 */
async function store(name, pages, largeFiles, wantsLarge) {
  const cache = await caches.open(name);
  const texts = await Promise.all([...pages.values()].map((page) => page.clone().text()));
  const drawn = texts.map((html) => new DOMParser().parseFromString(html, "text/html"));
  const held = (await cache.keys()).map(({ url }) => new URL(url).pathname);

  // Only a page that has run knows which modules it imports. The pages may be of a newer release than this one.
  const loaded = performance.getEntriesByType("resource").map((entry) => new URL(entry.name).pathname);
  const release = texts[0].match(RELEASE)?.[0] ?? "";
  const assets = [...loaded, ...held].filter((path) => RELEASE.test(path)).map((path) => path.replace(RELEASE, release));
  await addMissing(cache, assets);
  await Promise.all([...pages].map(([path, page]) => cache.put(path, page)));

  const pictures = drawn.flatMap((page) => [...page.querySelectorAll("img[src^='/']")].map((image) => image.getAttribute("src") ?? ""));
  const large = drawn.flatMap(largeFiles);
  const wanted = new Set([...pages.keys(), ...assets, ...pictures, ...large]);
  await Promise.all(held.filter((path) => !wanted.has(path)).map((path) => cache.delete(path)));
  // Nothing waits for these.
  addMissing(cache, [...pictures, ...(wantsLarge ? large : [])]);
}

/**
 * @param {string} workspace
 * @param {string[]} paths
 * @param {(page: Document) => string[]} largeFiles Those that a page can open. They stay if they are there.
 * @param {boolean} wantsLarge Whether to fetch them as well.
 * @returns {Promise<boolean>} Whether the server answered.
 */
export function keep(workspace, paths, largeFiles, wantsLarge) {
  const name = `${PREFIX}${workspace} ${paths[0]}`;
  const work = async () => {
    const ask = (/** @type {string} */ path) => fetch(path, { signal: AbortSignal.timeout(PATIENCE_MS) });
    const pages = new Map(await Promise.all([...paths, "/offline"].map(async (path) => /** @type {const} */ ([path, await ask(path)]))));
    const statuses = [...pages.values()].map(({ status }) => status);
    if (statuses.some((status) => status >= 429)) return false;
    // Browsers have caches only over HTTPS or on the same machine, and may be out of room.
    if (statuses.every((status) => status === 200)) await store(name, pages, largeFiles, wantsLarge).catch(() => {});
    else await window.caches?.delete(name);
    return true;
  };
  const answered = turn.then(work).catch(() => false);
  turn = answered;
  return answered;
}

/** @param {(workspace: string, path: string) => boolean} isGone */
export async function forgetKept(isGone) {
  await Promise.all((await all()).filter(({ workspace, path }) => isGone(workspace, path)).map(({ name }) => caches.delete(name)));
}

/** @param {HTMLElement} section On the page that says there is no connection. */
export async function listKept(section) {
  for (const { name, path } of (await all()).reverse()) {
    const html = await (await caches.match(path, { cacheName: name }))?.text();
    const title = html && new DOMParser().parseFromString(html, "text/html").querySelector("h1")?.textContent;
    if (!title) continue;
    section.hidden = false;
    section.querySelector("ul")?.append(element("li", {}, element("a", { href: path, dir: "auto" }, title)));
  }
}
