// Everything here is an extra: the pages work without it.

import { wireButtons } from "./buttons.js";
import { keepDrafts } from "./drafts.js";
import { followChanges } from "./live.js";
import { wireProgress } from "./progress.js";
import { wireShortcuts } from "./shortcuts.js";

/**
 * Tells a workspace that has no time zone yet which one its owner is in.
 * @param {string} workspace
 * @returns {Promise<void>}
 */
async function offerTimeZone(workspace) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (zone === "UTC") return;
  await fetch("/api/v1/update_workspace", {
    method: "POST",
    headers: { "content-type": "application/json", "carryover-workspace": workspace },
    body: JSON.stringify({ time_zone: zone }),
  }).catch(() => {}); // The next page tries again.
}

/** Puts the browser's zone forward where a form asks for one and knows no better. */
function suggestTimeZone() {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const select = document.querySelector("form:not([data-refused]) [data-offers-time-zone] select");
  if (!(select instanceof HTMLSelectElement)) return;
  if (![...select.options].some((option) => option.value === zone)) select.add(new Option(zone, zone));
  for (const option of select.options) option.defaultSelected = option.value === zone;
}

/** Keeps a reload or a bookmark from repeating the notice about the last form. */
function tidyAddress() {
  const address = new URL(location.href);
  if (!address.searchParams.has("saved")) return;
  address.searchParams.delete("saved");
  history.replaceState(null, "", address);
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

document.documentElement.classList.add("has-script");
wireButtons();
wireProgress();
wireShortcuts();
tidyAddress();
suggestTimeZone();
document.getElementById("troubles")?.focus();
if (workspace) keepDrafts(workspace);

/** Brings the page up to date now, for a domain's script that has just changed something. */
export const catchUp = page && workspace ? followChanges(page, workspace) : undefined;

if (page && workspace) {
  offerConsole(workspace);
  // Setting it is a write, so it waits for real work, or for a page on which times are typed.
  const { lacksTimeZone } = page.dataset;
  if (lacksTimeZone === "written" || (lacksTimeZone && page.querySelector("[data-needs-time-zone], #device"))) offerTimeZone(workspace);
}
