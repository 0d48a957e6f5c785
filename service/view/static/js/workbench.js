// Everything here is an extra: the pages work without it.

import { settleAt } from "./address.js";
import { wireButtons } from "./buttons.js";
import { prune } from "./draft-store.js";
import { keepDrafts, restoreDrafts } from "./drafts.js";
import { forgetKept, listKept } from "./kept.js";
import { followChanges } from "./live.js";
import { forgetPushBeyond, offerPush } from "./push.js";
import { post } from "./request.js";
import { askIfSaved, wireSending } from "./sending.js";
import { wireShortcuts } from "./shortcuts.js";
import { wireToast } from "./toast.js";
import { forgetUnsent, resumeSending } from "./unsent.js";

/**
 * Tells a workspace that has no time zone yet which one its owner is in.
 * @param {string} workspace
 * @returns {Promise<void>}
 */
async function offerTimeZone(workspace) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (zone === "UTC") return;
  // If this fails, the next page tries again.
  await post(workspace, "update_workspace", { time_zone: zone });
}

/** Puts the browser's zone forward where a form asks for one and knows no better. */
function suggestTimeZone() {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const select = document.querySelector("form:not([data-refused]) [data-offers-time-zone] select");
  if (!(select instanceof HTMLSelectElement)) return;
  if (![...select.options].some((option) => option.value === zone)) select.add(new Option(zone, zone));
  for (const option of select.options) option.defaultSelected = option.value === zone;
}

/** On a phone the tabs scroll sideways. */
function centreCurrentTab() {
  const tab = document.querySelector(".tabs [aria-current]");
  if (tab instanceof HTMLElement) tab.parentElement?.scrollTo(tab.offsetLeft - innerWidth / 2 + tab.offsetWidth / 2, 0);
}

function watchConnection() {
  // A server on this very machine needs no network.
  const canReach = async () => navigator.onLine || fetch("/healthz").then(({ ok }) => ok, () => false);
  const show = async () => document.documentElement.classList.toggle("is-offline", !(await canReach()));
  for (const event of ["online", "offline"]) addEventListener(event, show);
  show();
  // Browsers allow one only over HTTPS or on the same machine, and pages work without it.
  navigator.serviceWorker?.register("/service-worker.js").catch(() => {});
}

/** Setting it is a write, so it waits for real work, or for a page on which times are typed. */
function offerTimeZoneWhenDue() {
  const lacks = page?.dataset.lacksTimeZone;
  const isDue = lacks === "written" || (lacks && page?.querySelector("[data-needs-time-zone], #device"));
  if (workspace && isDue) zoneOffered ??= offerTimeZone(workspace);
}

/**
 * Ctrl-K or ⌘K, even while typing. The console's code is fetched only when it is wanted.
 * @param {string} workspace
 */
function offerConsole(workspace) {
  const own = document.getElementById("device");
  if (own) import("./console/box.js").then(({ wireBox }) => wireBox(own, workspace));
  /** @type {Promise<() => void> | undefined} */
  let dialog;
  document.addEventListener("keydown", async (event) => {
    if (event.key?.toLowerCase() !== "k" || !(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey) return;
    event.preventDefault();
    if (!own) {
      dialog ??= import("./console/box.js").then(({ makeDialog }) => makeDialog(workspace));
      await dialog.then((open) => open()).catch(() => (dialog = undefined)); // The next press tries again.
    }
    document.getElementById("device-line")?.focus({ preventScroll: !own });
  });
}

const page = document.getElementById("page");

/** Undefined on a page that belongs to none. */
export const workspace = page?.dataset.workspace;

/** @type {Promise<void> | undefined} */
let zoneOffered;
/** Only the list of workspaces knows which this browser can still open. */
const openable = document.getElementById("held")?.dataset.open;

document.documentElement.classList.add("has-script");
wireButtons();
wireSending();
wireShortcuts();
wireToast();
watchConnection();
suggestTimeZone();
prune((each) => openable?.includes(each) ?? true);
if (openable !== undefined) {
  forgetPushBeyond(openable);
  for (const forget of [forgetKept, forgetUnsent]) forget((each) => !openable.includes(each));
}
document.getElementById("troubles")?.focus();
centreCurrentTab();

if (workspace) {
  settleAt(location.href);
  keepDrafts();
  restoreDrafts().forEach((requestId, form) => askIfSaved(form, requestId));
  followChanges();
  offerConsole(workspace);
  offerPush(workspace);
  resumeSending(workspace);
  offerTimeZoneWhenDue();
  document.addEventListener("carryover-changed", () => {
    suggestTimeZone();
    offerTimeZoneWhenDue();
  });
} else {
  // A reload then asks for the page, and does not send a refused form again.
  history.replaceState(null, "", location.href);
  const kept = document.getElementById("kept");
  if (kept) listKept(kept);
  const watched = document.querySelector("[data-watch]");
  if (watched instanceof HTMLElement) import("./watch.js").then(({ watchForChanges }) => watchForChanges(watched));
}
