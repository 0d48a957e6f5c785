// What is typed into a form is kept until that form is saved. A draft holds only what was edited,
// comes back only in the form for the same record, and says that it is a draft.

import * as store from "./draft-store.js";
import { apply, editsOf, initialOf } from "./edits.js";
import { element } from "./element.js";
import { subjectOf } from "./outdated.js";

/**
 * @param {HTMLFormElement} form
 * @param {string} name
 * @returns {HTMLInputElement | null}
 */
function hidden(form, name) {
  return form.querySelector(`input[type=hidden][name="${CSS.escape(name)}"]`);
}

/** @returns {string} */
function keyOfPage() {
  return `${document.getElementById("page")?.dataset.workspace} ${location.pathname} `;
}

/**
 * @param {HTMLFormElement} form
 * @returns {string}
 */
export function keyOf(form) {
  return `${keyOfPage()}${form.id} ${subjectOf(form)}`;
}

/**
 * @param {HTMLFormElement} form
 * @param {{ isSent?: boolean }} options
 */
export function remember(form, { isSent } = {}) {
  // What confirms a deletion must be typed afresh.
  if (!hidden(form, "_workspace") || hidden(form, "_leaves")) return;
  const [key, edits] = [keyOf(form), editsOf(form)];
  const sentAs = isSent ? hidden(form, "request_id")?.value : store.read(key)?.sentAs;
  if (edits.length > 0) store.write(key, { at: Date.now(), edits, inReplyTo: hidden(form, "_quoted")?.value, sentAs, isAsSent: isSent });
  else store.remove(key);
}

/**
 * @param {string} words
 * @param {() => void} discard
 * @returns {HTMLElement}
 */
function label(words, discard) {
  const button = element("button", { type: "button", className: "small", onclick: discard }, "Discard draft");
  return element("div", { className: "banner draft" }, element("p", {}, words), button);
}

/**
 * Shows what others have saved in a field since the draft was typed.
 * @param {import("./edits.js").Control} control
 */
function showRival(control) {
  const saved = initialOf(control);
  const words = control instanceof HTMLSelectElement ? [...control.options].find(({ value }) => value === saved)?.text : saved;
  const heading = element("p", { className: "quiet" }, words ? "Saved since you typed this" : "Emptied since you typed this");
  const rival = words ? [element("blockquote", { className: "words", dir: "auto" }, words)] : [];
  control.before(element("div", { className: "rival" }, heading, ...rival, element("p", { className: "quiet" }, "Your draft")));
}

/**
 * @param {HTMLFormElement} form
 * @param {store.Draft} draft
 */
function restore(form, { edits, sentAs }) {
  let hasAny = false;
  for (const edit of edits) {
    const control = apply(form, edit);
    if (!control) continue;
    hasAny = true;
    if (hidden(form, `_was_${edit.name}`) && initialOf(control) !== edit.was) showRival(control);
    control.closest("details")?.toggleAttribute("open", true);
  }
  if (!hasAny) return store.remove(keyOf(form));

  // It may have arrived after all, so sending it again must be a retry of that same request.
  const requestId = hidden(form, "request_id");
  if (requestId && sentAs) requestId.value = sentAs;
  const words = sentAs ? "This draft was sent, but no answer came. Sending it again cannot count twice." : "This is a draft. It is not saved yet.";
  form.prepend(label(words, () => discard(form)));
}

/** @param {HTMLFormElement} form */
export function discard(form) {
  store.remove(keyOf(form));
  form.reset();
  form.querySelectorAll(".rival").forEach((each) => each.remove());
  beginAfresh(form);
}

/**
 * What it sends from now on is another request.
 * @param {HTMLFormElement} form
 */
function beginAfresh(form) {
  form.querySelector(".draft")?.remove();
  hidden(form, "request_id")?.setAttribute("value", newRequestId());
}

/** @returns {string} */
export function newRequestId() {
  // crypto.randomUUID needs HTTPS.
  return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * For a form whose request turns out to have been carried out. Whatever was typed since then stays.
 * @param {HTMLFormElement} form
 */
export function noteSaved(form) {
  const draft = store.read(keyOf(form));
  if (draft?.isAsSent) return discard(form);
  if (draft) store.write(keyOf(form), { ...draft, sentAs: undefined });
  return beginAfresh(form);
}

/**
 * For an answer whose question the page no longer asks.
 * @param {string} key
 * @param {store.Draft} draft
 * @returns {HTMLElement}
 */
function orphan(key, { inReplyTo = "", edits }) {
  const card = element("section", { className: "card unsent-answer" }, element("h2", {}, "An answer that you did not send"));
  card.append(
    element("blockquote", { className: "words", dir: "auto" }, inReplyTo),
    ...edits.map(({ value }) => element("pre", { dir: "auto" }, value)),
    label("That question is no longer open. This draft is kept so that you can copy it.", () => {
      store.remove(key);
      card.remove();
    }),
  );
  return card;
}

/**
 * For a page that has just been drawn.
 * @returns {Map<HTMLFormElement, string>} The forms whose drafts went unanswered, with their requests' ids.
 */
export function restoreDrafts() {
  const [unclaimed, unanswered] = [new Set(store.keysOf(keyOfPage())), new Map()];
  for (const form of document.forms) {
    const draft = unclaimed.delete(keyOf(form)) && store.read(keyOf(form));
    if ("refused" in form.dataset) remember(form);
    else if (draft) restore(form, draft);
    if (draft && draft.sentAs) unanswered.set(form, draft.sentAs);
  }
  document.querySelectorAll(".unsent-answer").forEach((each) => each.remove());
  for (const key of unclaimed) {
    const draft = store.read(key);
    if (draft?.inReplyTo) document.getElementById("page")?.before(orphan(key, draft));
  }
  return unanswered;
}

export function keepDrafts() {
  document.addEventListener("input", ({ target }) => {
    const form = target instanceof Element ? target.closest("form") : null;
    if (form) remember(form);
  });
}
