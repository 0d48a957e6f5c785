// A page that has no workspace gets no live updates, so one that waits for news looks for it.

import { requestPage } from "./request.js";

const SECONDS_BETWEEN_LOOKS = 5;

/** @param {HTMLElement} watched Its `data-watch` changes whenever the page would, and `data-watch-every` may slow the pace. */
export function watchForChanges(watched) {
  async function look() {
    const isTyping = () => [...document.querySelectorAll("textarea")].some((box) => box.value !== "");
    if (document.hidden || isTyping()) return;
    const { drawn, status } = await requestPage(location.href);
    // A link that has been ended must not go on showing what it did.
    const latest = status === 404 ? "ended" : drawn?.querySelector("[data-watch]")?.getAttribute("data-watch");
    const isSending = document.documentElement.classList.contains("is-sending");
    if (latest && latest !== watched.dataset.watch && !isTyping() && !isSending) location.reload();
  }
  setInterval(look, 1000 * Number(watched.dataset.watchEvery ?? SECONDS_BETWEEN_LOOKS));
  document.addEventListener("visibilitychange", look);
}
