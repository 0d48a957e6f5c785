// Changes wait on this device, and are sent in order. Each keeps its request id, so one whose answer
// was lost is recognised by the server, and one that cannot be applied stays until the person decides.

import { within } from "../../js/address.js";
import { keep } from "../../js/kept.js";
import { forPeople, isOfWorkspace, post, requestPage } from "../../js/request.js";
import * as unsent from "../../js/unsent.js";
import { after, basisOf, clashOf, inWords, loosened, pinned, projectOn } from "./model.js";

/**
 * @typedef {import("./model.js").Project} Project
 * @typedef {import("./model.js").Act} Act
 *
 * @typedef {object} Facts
 * @property {string} project
 * @property {string} title
 * @property {string} words
 * @property {string} basis
 * @property {{ revision: number, at: number }} [attempt] The last, while nobody knows how it ended.
 * @property {number} [savedAs] The revision that it made.
 * @property {string} [trouble] Why it was not applied.
 * @property {boolean} [isInsisted]
 *
 * @typedef {Act & Facts & unsent.Entry} Change
 */

const SENDER = "workshop/static/outbox.js";
const RETRY_AFTER_MS = 4000;
const SLOW_AFTER_MS = 2000;
/** The server forgets a request after 30 days. */
const RECOGNISED_FOR_MS = 29 * 24 * 60 * 60 * 1000;
const UNKNOWN = "This was sent a month ago, and no answer came. Check whether it is there before you save it again.";

const workspace = document.getElementById("page")?.dataset.workspace ?? "";

/** What the pages draw from. It sends "change", and "saved" or "trouble" with words as the detail. */
export const outbox = Object.assign(new EventTarget(), {
  /** @type {Change[]} With those saved since this page opened, which it may not show yet. */
  changes: [],
  isCutOff: false,
  /** Whether sending has gone on for so long that the person should know. */
  isSlow: false,
  /** @type {{ key: number, share: number } | undefined} */
  upload: undefined,
});

/** @type {ReturnType<typeof setTimeout> | undefined} */
let retry;
let turn = Promise.resolve();

/**
 * @param {string} type
 * @param {string} [detail]
 */
function tell(type, detail) {
  outbox.dispatchEvent(new CustomEvent(type, { detail }));
}

/** @returns {Promise<Change[]>} What is stored. */
async function load() {
  const stored = /** @type {Change[]} */ (await unsent.list(workspace, SENDER));
  const cleared = outbox.changes.filter((change) => change.savedAs && !stored.some(({ key }) => key === change.key));
  outbox.changes = [...cleared, ...stored].sort((a, b) => a.key - b.key);
  tell("change");
  return stored;
}

/**
 * @param {Project} project As its page shows it.
 * @returns {Project}
 */
export function expected(project) {
  const isAhead = (/** @type {Change} */ { savedAs = Infinity, trouble }) => !trouble && savedAs > project.revision;
  return outbox.changes.filter((change) => change.project === project.id && isAhead(change)).reduce(after, project);
}

/**
 * Rejects if the device cannot store it.
 * @param {Project} shown
 * @param {Act} act Its input has the request id.
 * @returns {Promise<string>} The act in words.
 */
export async function record(shown, act) {
  const project = expected(shown);
  const own = pinned(project, act);
  const facts = { project: project.id, title: project.title, words: inWords(project, own), basis: basisOf(project, own) };
  await unsent.add({ workspace, sender: SENDER, ...own, ...facts });
  await load();
  send();
  return facts.words;
}

/** @param {Change} change */
export async function insist(change) {
  await unsent.replace({ ...change, trouble: undefined, attempt: undefined, isInsisted: true });
  await send();
}

/** @param {Change} change */
export async function discard(change) {
  await unsent.remove(change);
  await load();
}

/**
 * Keeps a project's pages on this device, and learns on the way whether the server can be reached.
 * @param {string} id
 * @returns {Promise<boolean>}
 */
export async function keepProject(id) {
  const path = within(`/workshop/${id}`);
  const isAtBench = location.pathname === `${path}/bench`;
  const wholePhotos = (/** @type {Document} */ page) => [...page.querySelectorAll("[data-zoom]")].map((link) => `${link.getAttribute("href")}/image.jpg`);
  const isKept = await keep(workspace, [path, `${path}/bench`], wholePhotos, isAtBench);
  outbox.isCutOff = !isKept;
  tell("change");
  return isKept;
}

/**
 * @param {Change} change
 * @param {number} revision
 */
async function attempt(change, revision) {
  const input = { ...change.input, project_id: change.project, expected_revision: revision };
  const onProgress = (/** @type {number} */ share) => {
    outbox.upload = { key: change.key, share };
    tell("change");
  };
  const answer = await post(workspace, change.operation, input, "image" in input ? onProgress : undefined);
  outbox.upload = undefined;
  return answer;
}

/**
 * @param {Change} change
 * @returns {Promise<{ trouble?: string, savedAs?: number, summary?: string } | undefined>} Nothing if it must wait.
 */
async function deliver(change) {
  const page = await requestPage(within(`/workshop/${change.project}/bench`));
  if (isOfWorkspace(page) && page.status === 404) return { trouble: "The project has been deleted." };
  const project = page.drawn && projectOn(page.drawn);
  if (!project) return undefined;
  if (change.attempt && Date.now() - change.attempt.at > RECOGNISED_FOR_MS) return { trouble: UNKNOWN };

  // What has changed may be its own doing. The same request again is answered if so, and is stale if not.
  const clash = !change.isInsisted && basisOf(project, change) !== change.basis && clashOf(project, change);
  if (clash && !change.attempt) return { trouble: clash };
  const revision = clash && change.attempt ? change.attempt.revision : project.revision;
  const tried = { ...change, attempt: { revision, at: change.attempt?.at ?? Date.now() } };
  await unsent.replace(tried);
  const { status, body } = await attempt(change.isInsisted ? { ...change, input: loosened(project, change) } : change, revision);

  if (status === 200) return { savedAs: (body.original_result ?? body).project.revision, summary: body.summary };
  // No other request has its id, so this one was saved before, at another revision.
  if (body?.code === "request_id_reused") return { savedAs: project.revision };
  if (body?.code === "stale_revision") return clash ? { trouble: clash } : deliver(tried);
  return !body || [401, 429].includes(status) || status >= 500 ? undefined : { trouble: forPeople(body.message).replace(/^image/, "The photo") };
}

/** @returns {Promise<boolean>} Whether nothing is left to try again. */
async function drain() {
  for (let next; (next = (await load()).find(({ savedAs, trouble }) => !savedAs && !trouble)); ) {
    const outcome = await deliver(next);
    outbox.isCutOff = !outcome;
    if (!outcome) return false;
    const { summary, ...facts } = outcome;
    await unsent.replace({ ...next, ...facts });
    tell(facts.trouble ? "trouble" : "saved", facts.trouble ? `Not saved: ${next.words}. ${facts.trouble}` : summary);
  }
  return true;
}

/** A saved change is let go of once the page that is kept on this device shows it. */
async function clearSaved() {
  const saved = (await load()).filter(({ savedAs }) => savedAs);
  for (const id of new Set(saved.map(({ project }) => project))) {
    if (await keepProject(id)) await Promise.all(saved.filter(({ project }) => project === id).map(unsent.remove));
  }
}

/** @returns {Promise<void>} */
export function send() {
  const work = async () => {
    clearTimeout(retry);
    const slowness = setTimeout(() => {
      outbox.isSlow = true;
      tell("change");
    }, SLOW_AFTER_MS);
    // Two tabs would only repeat each other's requests, but there is no need for that.
    const isDrained = await (navigator.locks?.request(SENDER, drain) ?? drain());
    clearTimeout(slowness);
    outbox.isSlow = false;
    tell("change");
    if (isDrained) clearSaved();
    else retry = setTimeout(send, RETRY_AFTER_MS);
  };
  return (turn = turn.then(work, work));
}

// A browser that stores nothing says so when the first change is made.
export const ready = load().then(() => void send(), () => {});
addEventListener("online", send);
