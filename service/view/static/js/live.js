// Keeps the page up to date. A half-filled form, and anything marked `data-keep`, is never touched,
// hidden fields included: it gets a notice instead, unless it is also marked `data-final`.
// With `data-keep="alone"` it shows all that its yes covers, so the page around it can move on.

import { isHalfFilled } from "./drafts.js";
import { basis, noteChange } from "./outdated.js";

const RECONNECT_AFTER_MS = 2000;
/** For a hidden tab, whose title still counts the inbox. */
const BETWEEN_HIDDEN_LOOKS_MS = 60_000;
/** A longer timeout would fire at once. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

/**
 * @param {HTMLElement} page
 * @param {HTMLElement} fresh
 */
function update(page, fresh) {
  const kept = /** @type {HTMLElement[]} */ ([...page.querySelectorAll("[data-keep]")]);
  const shielded = [...kept, ...[...page.querySelectorAll("form")].filter(isHalfFilled)];
  const outdated = shielded.filter(
    (each) => !("final" in each.dataset) && basis(each) !== basis(fresh.querySelector(`[id="${each.id}"]`)),
  );
  // Nothing newer is shown beside something under review that is the whole page, or that it would replace.
  const reviewed = kept.filter((each) => each.dataset.keep !== "alone");
  if (reviewed.some((each) => outdated.includes(each) || (each.parentElement === page && !("final" in each.dataset)))) {
    page.dataset.version = fresh.dataset.version;
    outdated.forEach(noteChange);
    return;
  }
  const focused = document.activeElement;

  Idiomorph.morph(page, fresh, {
    callbacks: {
      beforeNodeMorphed: (node) => !shielded.some((each) => each === node),
      beforeAttributeUpdated: (name) => name !== "open",
    },
  });
  // The new page may have no place for something that must not be lost.
  page.prepend(...shielded.filter((each) => !each.isConnected));
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus();
  outdated.forEach(noteChange);
}

/**
 * @param {string} workspace
 * @returns {Promise<Response>}
 */
export function fetchPage(workspace) {
  return fetch(location.href, { headers: { accept: "text/html", "carryover-workspace": workspace } });
}

/**
 * Brings this page into line with a newer drawing of it, which is returned.
 * @param {Response} response
 * @returns {Promise<Document | undefined>}
 */
export async function showPage(response) {
  if (response.status >= 500 || response.status === 429) return undefined;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  const [page, freshPage, footer, freshFooter] = ["page", "footer"].flatMap((id) =>
    [document, fresh].map((each) => each.getElementById(id)),
  );
  if (!page || !freshPage || !footer || !freshFooter) return undefined;

  const isNews = freshPage.dataset.version !== page.dataset.version;
  document.title = fresh.title;
  update(page, freshPage);
  Idiomorph.morph(footer, freshFooter);
  const [navigation, freshNavigation] = [document, fresh].map((each) => each.getElementById("navigation"));
  if (navigation && freshNavigation) Idiomorph.morph(navigation, freshNavigation);
  document.dispatchEvent(new Event("carryover-changed"));
  if (isNews) document.getElementById("announcer")?.replaceChildren("The page was updated.");
  return fresh;
}

/**
 * Says why a script could not go on, where a refused form would say it.
 * @param {string} words
 */
export function showTrouble(words) {
  const notice = Object.assign(document.createElement("p"), { id: "troubles", className: "banner trouble", role: "alert" });
  notice.textContent = words;
  document.getElementById("main")?.prepend(notice);
}

/**
 * @param {HTMLElement} page
 * @param {string} workspace
 * @returns {() => Promise<void>} Brings the page up to date without waiting for the stream.
 */
export function followChanges(page, workspace) {
  /** @type {EventSource | undefined} */
  let stream;
  let isRefreshing = false;
  let isBehind = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let expiry;

  /**
   * An item that runs out leaves the inbox with no change to tell of it.
   * @param {Document | undefined} drawn
   */
  function awaitExpiry(drawn) {
    const wait = Number(drawn?.getElementById("page")?.dataset.changesIn);
    clearTimeout(expiry);
    if (wait < LONGEST_TIMEOUT_MS) expiry = setTimeout(catchUp, Math.max(wait, 1000));
  }

  /** One fetch at a time, so that an older page never lands on a newer one. */
  async function catchUp() {
    isBehind = true;
    if (isRefreshing) return;
    isRefreshing = true;
    while (isBehind) {
      isBehind = false;
      await fetchPage(workspace).then(showPage).then(awaitExpiry).catch(() => {}); // The stream's next version tries again.
    }
    isRefreshing = false;
  }

  /** A hidden tab gives up its stream: a browser allows only six connections to one HTTP/1.1 host. */
  function connect() {
    stream?.close();
    document.documentElement.classList.remove("is-live");
    if (document.hidden || !page.dataset.workspace) return;
    stream = new EventSource(`/live?workspace=${workspace}`);
    stream.addEventListener("changed", catchUp);
    stream.addEventListener("version", ({ data }) => {
      document.documentElement.classList.add("is-live");
      if (data !== page.dataset.version) catchUp();
    });
    stream.addEventListener("error", () => {
      // A stream that was turned away, not just cut, may mean that the credential is gone.
      if (stream?.readyState === EventSource.CLOSED) catchUp();
      stream?.close();
      setTimeout(connect, RECONNECT_AFTER_MS);
    });
  }

  document.addEventListener("visibilitychange", connect);
  setInterval(() => document.hidden && page.dataset.workspace && catchUp(), BETWEEN_HIDDEN_LOOKS_MS);
  awaitExpiry(document);
  connect();
  return catchUp;
}
