// Bench mode. All that is done here goes through the outbox, so it is the same with a connection or without.

import { hush, listenOn, speak } from "../../js/console/speech.js";
import { discard } from "../../js/drafts.js";
import { isHalfFilled } from "../../js/edits.js";
import { element } from "../../js/element.js";
import { forPeople, post } from "../../js/request.js";
import { OPERATIONS, act, actOnForm } from "./acts.js";
import { asStash, nameForAnother, partsOf, placesOf } from "./model.js";
import { unsavedOf } from "./outbox-list.js";
import { outbox } from "./outbox.js";

/** @typedef {import("./model.js").Project} Project */

const ALOUD = "carryover-aloud";
const PLACES_OFFERED = 6;
const ANSWERED_HERE = ["get_resume_briefing", "find_parts", "where_was_i"];

/** @type {Project} */
let project;
/** @type {Element | null} */
let panel = null;
let lastSaid = "";

/**
 * @param {string} selector
 * @returns {any}
 */
const one = (selector) => document.querySelector(selector);

/** @param {string} words */
function sayAloud(words) {
  if (one("#aloud input").checked) speak(words);
}

/**
 * @param {string} words
 * @param {boolean} [isAloud]
 */
export function say(words, isAloud) {
  lastSaid = words;
  drawStatus();
  if (isAloud) sayAloud(words);
}

function drawStatus() {
  const unsaved = unsavedOf(project.id);
  const [troubled, waiting] = [unsaved.filter(({ trouble }) => trouble).length, unsaved.filter(({ trouble }) => !trouble).length];
  const signal = outbox.isCutOff ? "No connection" : outbox.isSlow && waiting > 0 && "Still sending";
  const offline = signal ? `${signal}${waiting > 0 ? `: ${waiting} not saved yet` : ""}. ` : "";
  const warning = offline + (troubled > 0 ? `${troubled} could not be applied: see the list above. ` : "");
  if (one("#said").textContent !== warning + lastSaid) one("#said").replaceChildren(element("strong", {}, warning), lastSaid);
}

function drawPlaces() {
  const chosen = outbox.changes.filter((change) => change.project === project.id && change.input.quantity !== "0").map(({ input }) => input.location);
  const recent = [...project.parts.map(({ location }) => location), ...chosen].filter(Boolean).reverse();
  const places = [...new Set(recent)].slice(0, PLACES_OFFERED);
  const stashIn = (/** @type {string} */ place) => {
    one("#stash-location").value = place;
    one("#stash").requestSubmit();
  };
  if (one("#places").dataset.shows === JSON.stringify(places)) return;
  one("#places").dataset.shows = JSON.stringify(places);
  one("#places").replaceChildren(...places.map((place) => element("button", { type: "button", dir: "auto", onclick: () => stashIn(place) }, place)));
}

/**
 * As the server draws them, but where they lie by what waits on this device.
 * @param {Element} shown
 */
function drawParts(shown) {
  const spoken = (/** @type {HTMLElement} */ made) => Object.assign(made.dataset, { spoken: "" }) && made;
  const parts = partsOf(project.parts, project.steps[project.done]).reverse();
  const item = (/** @type {import("./model.js").Part} */ { name, quantity, location }) =>
    spoken(element("li", {}, element("strong", {}, quantity > 1 ? `${quantity} × ` : "", element("bdi", {}, name)), " from ", element("bdi", {}, location)));
  const heading = spoken(element("p", { className: "quiet" }, parts.length > 1 ? "Put back, in this order" : "Put back"));
  const list = parts.length > 0 ? [element("div", { className: "put-back" }, heading, element("ol", {}, ...parts.map(item)))] : [];
  shown.querySelector(".its-parts")?.replaceChildren(...list);
}

/** @param {Project} expected */
export function drawBench(expected) {
  project = expected;
  const { steps, done, isPaused, parts, note } = project;
  const state = steps[done] ? (isPaused ? "paused" : "active") : steps.at(-1)?.reverses ? "together" : "apart";
  for (const each of document.querySelectorAll("[data-while]")) each.toggleAttribute("hidden", !each.getAttribute("data-while")?.includes(state));
  document.querySelectorAll("#paused dd").forEach((words, index) => (words.textContent = note?.[index] ?? ""));
  Object.assign(one("[data-left]"), { hidden: parts.length === 0, textContent: `Still on the tray: ${parts.map(({ name }) => name).join(", ")}.` });
  one("#bench progress").value = done;
  one("#bench progress + span").textContent = `${done} of ${steps.length} done`;

  const [before, current] = [panel, one(`#panel-${steps[done]?.id ?? "finished"}`)];
  document.querySelectorAll(".panel").forEach((each) => each.toggleAttribute("hidden", each !== current));
  panel = current;
  drawParts(current);
  if (before && before.id !== current.id) {
    one("#panels").scrollTo(0, 0);
    for (const passage of current.querySelectorAll("[data-spoken]:not([hidden])")) sayAloud(passage.textContent.replace(" × ", " "));
  }
  drawPlaces();
  drawStatus();
}

/** A second "washer" would otherwise replace the first, which would then be missed on the way back. */
function offerToMove() {
  const [earlier] = placesOf(project, one("#stash-name").value);
  one("#moving").hidden = !earlier;
  one("#moving span").textContent = `It is the same one, out of “${earlier?.location}”`;
}

/** @returns {import("./model.js").Input} */
function correctionsToStash() {
  const [name, quantity] = [one("#stash-name").value.trim(), one("#stash-quantity").value];
  if (!one("#moving input").checked && quantity !== "0") return { name: nameForAnother(project, name) };
  return quantity === "1" ? { quantity: "", keep_quantity: "true" } : {};
}

/** The page may have been drawn before the note was written. */
function fillInNote() {
  if (!project.isPaused || isHalfFilled(one("#pause"))) return;
  [one("#pause-reason").defaultValue, one("#pause-next_action").defaultValue] = (project.note ?? []).map((words) => words ?? "");
}

/** @param {string} line */
async function obey(line) {
  const workspace = one("#page").dataset.workspace;
  const { status, body: meaning } = await post(workspace, "interpret_command", { text: line, paths: [location.pathname] });
  if (!meaning) {
    one("#note-text").value = line;
    one("#noting").showPopover();
    return say("Commands need a connection, but the buttons work. You can keep your words as a note.", true);
  }
  if (status !== 200 || !meaning.tool) return say(meaning.summary ?? forPeople(meaning.message), true);
  if (ANSWERED_HERE.includes(meaning.tool)) {
    const { body } = await post(workspace, meaning.tool, meaning.arguments);
    return say(body?.summary ?? forPeople(body?.message ?? "No answer came."), true);
  }
  const { operation, input } = asStash(project, { operation: meaning.tool, input: meaning.arguments });
  if (!OPERATIONS.includes(operation)) return say("That is not about this project, so nothing changed.", true);
  sayAloud(`${project.title}.`);
  const words = await act(operation, input);
  return say(`${words}, in “${project.title}”.`, !/^Step/.test(words));
}

/** @param {HTMLFormElement} form */
export async function submitAtBench(form) {
  hush();
  const [sheet, line] = [form.closest("[popover]"), new FormData(form).get("_command")];
  const close = () => sheet instanceof HTMLElement && sheet.hidePopover();
  try {
    if (line === null) {
      say(`${await actOnForm(form, form.id === "stash" ? correctionsToStash() : {})}.`);
      close();
    } else {
      discard(form);
      close();
      await obey(String(line));
    }
  } catch (fault) {
    const words = /** @type {Error} */ (fault).message;
    form.querySelector(".error")?.remove();
    if (sheet?.matches(":popover-open")) form.prepend(element("p", { className: "error", role: "alert" }, words));
    else say(words, true);
  }
}

/** The browser lets go whenever the page is hidden. */
function keepAwake() {
  const ask = () => document.hidden || navigator.wakeLock?.request("screen").catch(() => {});
  document.addEventListener("visibilitychange", ask);
  ask();
}

export function wireBench() {
  keepAwake();
  const aloud = one("#aloud input");
  aloud.checked = localStorage.getItem(ALOUD) !== "off";
  aloud.addEventListener("change", () => {
    localStorage.setItem(ALOUD, aloud.checked ? "on" : "off");
    hush();
  });

  const isListening = listenOn(one("#speak"), (line) => obey(line).catch(({ message }) => say(message, true)), (words) => {
    say(words);
    one("#saying").showPopover();
  });
  if (isListening) one("#speak").addEventListener("click", (/** @type {Event} */ event) => event.preventDefault());
  one("#stash-name").addEventListener("input", offerToMove);
  for (const sheet of document.querySelectorAll(".sheet")) {
    sheet.addEventListener("toggle", () => {
      sheet.querySelector("form > .error")?.remove();
      offerToMove();
      fillInNote();
      if (sheet.matches(":popover-open")) /** @type {HTMLElement | null} */ (sheet.querySelector("textarea, input:not([type=hidden])"))?.focus();
    });
  }
}
