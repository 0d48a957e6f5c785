// A form is sent once, and its answer is shown in place. So the page keeps its scroll position and
// focus, history holds no request that Back or a reload could repeat, and a failure loses nothing.

import { settleAt } from "./address.js";
import * as store from "./draft-store.js";
import { keyOf, noteSaved, remember, restoreDrafts } from "./drafts.js";
import { apply, editsOf } from "./edits.js";
import { leaveFor, withoutNews } from "./live.js";
import { markPlace } from "./place.js";
import { showAnswer } from "./redraw.js";
import { isOfWorkspace, requestPage } from "./request.js";
import { showToast, showTrouble } from "./toast.js";

const UNANSWERED = "No answer came, so this may not be saved. What you typed is still here, and sending it again cannot count twice.";
const DOUBLE_TAP_MS = 400;
/** A form may lead to another app, which leaves this page as it is. */
const LEAVING_TAKES_MS = 10_000;
/** The key of the draft that the form on this page grew from, as a preview does. */
const ORIGIN = "carryover-origin";

const { classList } = document.documentElement;
const origin = sessionStorage.getItem(ORIGIN);
let lastSentAt = -Infinity;

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 * @returns {FormData | URLSearchParams}
 */
export function bodyOf(form, button) {
  const fields = new FormData(form, button);
  if (form.enctype === "multipart/form-data") return fields;
  return new URLSearchParams([...fields].map(([name, value]) => [name, String(value)]));
}

/**
 * @param {Element | null} busy
 * @param {number} share
 */
function showProgress(busy, share) {
  busy?.querySelector("p")?.replaceChildren(share < 1 ? "Sending the file…" : "Reading the file…");
  if (share < 1) busy?.querySelector("progress")?.setAttribute("value", String(share));
  else busy?.querySelector("progress")?.removeAttribute("value");
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 * @param {URL} action
 * @returns {Promise<boolean>} Whether the browser is on its way to another page.
 */
async function send(form, button, action) {
  const [key, body, busy] = [keyOf(form), bodyOf(form, button), form.querySelector(".busy")];
  const [sentEdits, requestId] = [editsOf(form), String(body.get("request_id"))];
  remember(form, { isSent: true });
  // So that the next command, typed before this one is answered, replaces it.
  if (body.has("_keeps_focus")) /** @type {HTMLInputElement | null} */ (form.querySelector("input:not([type=hidden])"))?.select();
  const onProgress = body instanceof FormData ? (/** @type {number} */ share) => showProgress(busy, share) : undefined;
  busy?.removeAttribute("hidden");
  const answer = await requestPage(action.href, body, { isLong: busy !== null, onProgress });
  busy?.setAttribute("hidden", "");

  if (answer.drawn && answer.status < 300 && new URL(answer.url).pathname !== location.pathname) {
    [key, origin ?? key].forEach(store.remove);
    form.reset();
    leaveFor(answer.url);
    return true;
  }
  if (answer.drawn && answer.status === 401) {
    store.keysOf(key.split(" ")[0]).forEach(store.remove);
    document.querySelectorAll("dialog, [data-keep]").forEach((each) => each.remove());
    showAnswer(answer.drawn, form);
  } else if (isOfWorkspace(answer)) {
    const returnToPlace = markPlace(form, button);
    const isSent = (/** @type {import("./edits.js").Edit} */ edit) => sentEdits.some(({ name, value }) => name === edit.name && value === edit.value);
    const [id, typedSince] = [form.id, editsOf(form).filter((edit) => !isSent(edit))];
    store.remove(key);
    showAnswer(answer.drawn, form);
    settleAt(answer.url);
    restoreDrafts();
    const redrawn = document.forms.namedItem(id);
    if (redrawn && typedSince.filter((edit) => apply(redrawn, edit)).length > 0) remember(redrawn);
    returnToPlace();
  } else {
    const isUnknown = answer.status === 0 || answer.status >= 500;
    showTrouble((!isUnknown && answer.drawn?.querySelector("#page .lead")?.textContent) || UNANSWERED);
    // If it did arrive, that is news too.
    if (isUnknown) document.addEventListener("carryover-changed", () => askIfSaved(form, requestId), { once: true });
  }
  return false;
}

/** @param {SubmitEvent} event */
async function onSubmit(event) {
  const { target: form, submitter } = event;
  if (!(form instanceof HTMLFormElement) || form.method !== "post") return;
  if (classList.contains("is-sending")) return event.preventDefault();
  lastSentAt = event.timeStamp;
  // A domain's script has taken it over.
  if (event.defaultPrevented) return;
  classList.add("is-sending");

  const action = new URL(submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "", location.href);
  const staysHere = form.querySelector("[name=_workspace]") !== null && action.pathname === location.pathname;
  let isLeaving = !staysHere && !classList.contains("is-offline");
  try {
    if (isLeaving) return sessionStorage.setItem(ORIGIN, keyOf(form));
    event.preventDefault();
    if (staysHere) isLeaving = await withoutNews(() => send(form, submitter, action));
    else showTrouble("There is no connection, so nothing was sent. What you typed is still here.");
  } finally {
    if (isLeaving) setTimeout(() => classList.remove("is-sending"), LEAVING_TAKES_MS);
    else classList.remove("is-sending");
  }
}

/**
 * The second tap of two may land on a button that the first has only just brought up.
 * @param {MouseEvent} event
 */
function ignoreSecondTap(event) {
  const button = event.target instanceof Element ? event.target.closest("button") : null;
  const isTouch = event instanceof PointerEvent && event.pointerType === "touch";
  const isSecond = (event.detail > 1 || isTouch) && event.timeStamp - lastSentAt < DOUBLE_TAP_MS * event.detail;
  if (button?.type === "submit" && isSecond) event.preventDefault();
}

/**
 * A form may have been saved though its answer was lost. The server's receipt says so.
 * @param {HTMLFormElement} form
 * @param {string} requestId
 */
export async function askIfSaved(form, requestId) {
  // Only sending such a form again can show the secret that it made.
  if (form.elements.namedItem("_show")) return;
  const address = new URL(location.href);
  address.searchParams.set("saved", requestId);
  const notice = (await requestPage(address.href)).drawn?.querySelector("#toast > .saved");
  if (!notice) return;
  if (new FormData(form).get("request_id") === requestId) noteSaved(form);
  showToast(notice);
}

export function wireSending() {
  sessionStorage.removeItem(ORIGIN);
  document.addEventListener("click", ignoreSecondTap);
  document.addEventListener("submit", onSubmit);
  addEventListener("pageshow", () => classList.remove("is-sending"));
}
