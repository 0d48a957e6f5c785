// What the last form came to. It floats at the foot of the screen, so it is seen wherever that form was.

import { element } from "./element.js";

/** Long enough to read. */
const SHOWN_AT_LEAST_MS = 5000;

/** @param {Node[]} contents */
export function showToast(...contents) {
  document.getElementById("toast")?.replaceChildren(...contents);
}

/**
 * @param {"saved" | "trouble"} tone
 * @param {string} id
 * @param {string} words
 */
function showBanner(tone, id, words) {
  const dismiss = element("button", { type: "button", className: "dismiss", ariaLabel: "Dismiss" }, "×");
  dismiss.dataset.dismiss = "";
  showToast(element("div", { className: `banner ${tone}` }, element("p", { id }, words), dismiss));
}

/** @param {string} words What a script has done. */
export function showNotice(words) {
  showBanner("saved", "notice", words);
}

/** @param {string} words Why a script could not go on. */
export function showTrouble(words) {
  showBanner("trouble", "unsent", words);
}

/** A notice stops floating once the person turns to something else, and waits at the end of the page. */
export function wireToast() {
  /** @param {Event} event */
  function settle({ target }) {
    const toast = document.getElementById("toast");
    if (target instanceof Node && !toast?.contains(target)) toast?.querySelector(":scope > .saved:not(:has(form))")?.classList.add("seen");
  }
  for (const event of ["click", "input", "touchmove", "wheel"]) document.addEventListener(event, settle, { passive: true });
}

/** Things have moved on, so the notice may no longer be true. One that offers Undo stays. */
export function retireNotice() {
  const banner = document.querySelector("#toast > .saved:not(:has(form))");
  if (banner) setTimeout(() => banner.remove(), SHOWN_AT_LEAST_MS);
}
