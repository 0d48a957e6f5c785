// On a briefing's link, marks what has changed since this reader was last here. Only their own
// browser knows when that was: the server marks what changed since the previous issue.

/** A reload or a search within this time is the same visit. */
const VISIT_MS = 60 * 60 * 1000;

/** @typedef {{ issue: number, since: number | null, at: number }} Visit `since` is the issue of the visit before. */

/**
 * @param {number} issue
 * @returns {number | null} The issue that they saw last time, if they have been here before.
 */
function noteVisit(issue) {
  const key = `carryover-read ${location.pathname.slice(-16)}`;
  try {
    /** @type {Visit | null} */
    const last = JSON.parse(localStorage.getItem(key) ?? "null");
    if (last?.issue === issue && Date.now() - last.at < VISIT_MS) return last.since;
    localStorage.setItem(key, JSON.stringify({ issue, since: last?.issue ?? null, at: Date.now() }));
    return last?.issue ?? null;
  } catch {
    return null; // The browser stores nothing.
  }
}

const issue = document.querySelector("#shared [data-issue]")?.getAttribute("data-issue");
const since = issue ? noteVisit(Number(issue)) : null;
if (since !== null) {
  document.getElementById("since")?.replaceChildren("your last visit");
  for (const part of document.querySelectorAll("[data-since]")) {
    part.toggleAttribute("data-new", Number(part.getAttribute("data-since")) > since);
  }
  for (const change of document.querySelectorAll("#changes li")) change.toggleAttribute("hidden", !change.hasAttribute("data-new"));
  document.getElementById("no-changes")?.toggleAttribute("hidden", document.querySelector("#changes [data-new]") !== null);
}
