// Shows what waits on this device, and lets the person settle what could not be applied.

import { element } from "../../js/element.js";
import { discard, insist, outbox } from "./outbox.js";

/** @typedef {import("./outbox.js").Change} Change */

/** These mean nothing once the project is at another step. */
const TIED_TO_A_STEP = ["undo_completion", "start_reassembly"];

/**
 * @param {string} [project] Without it, those of every project.
 * @returns {Change[]}
 */
export function unsavedOf(project) {
  return outbox.changes.filter((change) => !change.savedAs && (!project || change.project === project));
}

/**
 * @param {Change} change
 * @returns {HTMLElement[]}
 */
function choices(change) {
  const button = (/** @type {string} */ label, /** @type {() => unknown} */ onclick) =>
    element("button", { type: "button", className: "small", ariaLabel: `${label}: ${change.words}`, onclick }, label);
  const again = TIED_TO_A_STEP.includes(change.operation) ? [] : [button("Save anyway", () => insist(change))];
  const picture = change.input.image ? [element("a", { href: change.input.image, download: "photo", className: "button small" }, "Download")] : [];
  return [element("p", { className: "error" }, change.trouble ?? ""), element("div", { className: "actions" }, ...again, ...picture, button("Discard", () => discard(change)))];
}

/**
 * @param {Change} change
 * @param {boolean} namesProject
 */
function row(change, namesProject) {
  const { key, words, title, input, trouble } = change;
  const state = element("span", { className: "tag" }, trouble ? "Could not be applied" : "Not saved yet");
  const item = element("li", { id: `change-${key}` }, element("p", { className: "words" }, state, " ", element("bdi", {}, words), namesProject ? ` (${title})` : ""));
  if (input.image) item.append(element("img", { src: input.image, alt: "" }));
  if (trouble) item.append(...choices(change));
  else if (input.image) item.append(element("progress", { value: 0, ariaLabel: "Sent so far" }));
  return item;
}

/** @param {string} [project] */
export function drawOutbox(project) {
  const section = document.getElementById("outbox");
  if (!section) return;
  // One that is on its way would only flash by.
  const shown = unsavedOf(project).filter(({ trouble, input }) => trouble || input.image || outbox.isCutOff || outbox.isSlow);
  const state = shown.map(({ key, trouble }) => `${key} ${trouble}`).join();
  section.hidden = shown.length === 0;
  if (section.dataset.shows !== state) {
    section.dataset.shows = state;
    section.replaceChildren(element("h2", {}, "On this device"), element("ul", {}, ...shown.map((change) => row(change, !project))));
  }
  if (outbox.upload) section.querySelector(`#change-${outbox.upload.key} progress`)?.setAttribute("value", String(outbox.upload.share));
}
