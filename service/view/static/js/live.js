// Keeps the page up to date.

import { within } from "./address.js";
import { showNews } from "./redraw.js";
import { isOfWorkspace, noteConnection, requestPage } from "./request.js";

const RECONNECT_AFTER_MS = 2000;
/** For a hidden tab, whose title still counts the inbox. */
const BETWEEN_HIDDEN_LOOKS_MS = 60_000;
/** A longer timeout would fire at once. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

/** @type {EventSource | undefined} */
let stream;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let expiry;
/** @type {Promise<void> | undefined} */
let refreshing;
let isBehind = false;
let isLeaving = false;
/** The forms that this page has sent, and those of them that have been answered. */
let [sent, answered] = [0, 0];

/** @returns {DOMStringMap} */
function state() {
  return document.getElementById("page")?.dataset ?? {};
}

/**
 * An item that runs out leaves the inbox with no change to tell of it.
 * @param {string | undefined} changesIn
 */
function awaitExpiry(changesIn) {
  clearTimeout(expiry);
  if (Number(changesIn) < LONGEST_TIMEOUT_MS) expiry = setTimeout(catchUp, Math.max(Number(changesIn), 1000));
}

async function refresh() {
  while (isBehind && sent === answered && !isLeaving && state().workspace) {
    isBehind = false;
    const before = sent;
    const answer = await requestPage(location.href);
    if (before !== sent) {
      isBehind = true;
    } else if (answer.status === 401) {
      // Revoked or deleted. Nothing of the workspace may stay on the screen.
      location.reload();
    } else if (isOfWorkspace(answer)) {
      awaitExpiry(answer.drawn.getElementById("page")?.dataset.changesIn);
      showNews(answer.drawn);
    }
  }
}

/**
 * One request at a time, so that an older page never lands on a newer one. If it fails, the
 * stream's next version tries again.
 * @returns {Promise<void>}
 */
export function catchUp() {
  isBehind = true;
  return (refreshing ??= refresh().finally(() => (refreshing = undefined)));
}

/**
 * Holds news back while a form is under way, for the same reason.
 * @template T
 * @param {() => Promise<T>} send
 * @returns {Promise<T>}
 */
export async function withoutNews(send) {
  sent += 1;
  try {
    return await send();
  } finally {
    answered += 1;
    awaitExpiry(state().changesIn);
    if (isBehind) catchUp();
  }
}

/**
 * News of this page must not get in the way, least of all that its workspace has just been deleted.
 * @param {string} address
 */
export function leaveFor(address) {
  isLeaving = true;
  location.assign(address);
}

/** A hidden tab gives up its stream: a browser allows only six connections to one HTTP/1.1 host. */
function connect() {
  const { classList } = document.documentElement;
  stream?.close();
  classList.remove("is-live");
  if (document.hidden || !state().workspace) return;
  stream = new EventSource(within("/live"));
  stream.addEventListener("changed", catchUp);
  stream.addEventListener("version", ({ data }) => {
    classList.add("is-live");
    noteConnection(true);
    if (data !== state().version) catchUp();
  });
  stream.addEventListener("error", () => {
    // A stream that ends, or is turned away, may mean that the credential is gone.
    if (classList.contains("is-live") || stream?.readyState === EventSource.CLOSED) catchUp();
    classList.remove("is-live");
    stream?.close();
    setTimeout(connect, RECONNECT_AFTER_MS);
  });
}

export function followChanges() {
  document.addEventListener("visibilitychange", connect);
  // Back may bring the page out of memory, as it was long ago.
  addEventListener("pageshow", ({ persisted }) => {
    isLeaving = false;
    if (persisted) catchUp();
  });
  setInterval(() => document.hidden && catchUp(), BETWEEN_HIDDEN_LOOKS_MS);
  awaitExpiry(state().changesIn);
  connect();
}
