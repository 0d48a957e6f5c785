// Workshop's pages: the camera, bench mode, and carrying on with no connection.

import { within } from "../../js/address.js";
import { forgetKept } from "../../js/kept.js";
import { catchUp } from "../../js/live.js";
import { showNotice, showTrouble } from "../../js/toast.js";
import { OPERATIONS, act, actOnForm, photoIn } from "./acts.js";
import { drawBench, say, submitAtBench, wireBench } from "./bench.js";
import { projectOn } from "./model.js";
import { drawOutbox, unsavedOf } from "./outbox-list.js";
import { expected, keepProject, outbox, ready, send } from "./outbox.js";
import { wireZoom } from "./photos.js";

/** @typedef {import("./model.js").Project} Project */

const isAtBench = document.getElementById("bench") !== null;
const id = projectOn(document)?.id;
let keptAt = 0;

/** @param {{ message: string }} fault */
function complain({ message }) {
  if (isAtBench) say(message, true);
  else showTrouble(message);
}

/** @param {string} words */
function acknowledge(words) {
  if (isAtBench) say(`${words}.`);
  else if (outbox.isCutOff) showNotice(`${words}. It is kept on this device until there is a connection.`);
}

/**
 * @param {Project} shown
 * @param {Project} ahead
 */
function drawTicket(shown, { done, steps, isPaused }) {
  const face = /** @type {HTMLElement} */ (document.getElementById("ahead"));
  face.hidden = done === shown.done && isPaused === shown.isPaused;
  const standing = steps[done] ? `${isPaused ? "Paused at step" : "Step"} ${done + 1}: ${steps[done].text}` : "Every step is done.";
  face.querySelector(".headline")?.replaceChildren(face.hidden ? "" : standing);
}

function draw() {
  const shown = projectOn(document);
  if (shown && isAtBench) drawBench(expected(shown));
  else if (shown) drawTicket(shown, expected(shown));
  drawOutbox(id);
}

function keepIfChanged() {
  const revision = projectOn(document)?.revision;
  if (!id || (revision === keptAt && !outbox.isCutOff)) return;
  keptAt = revision ?? 0;
  keepProject(id);
}

/**
 * A form goes its usual way unless it has a photo, the server is out of reach, or others wait before it.
 * @param {SubmitEvent} event
 */
function divert(event) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.closest("#page") || !projectOn(document)) return;
  const mustWait = outbox.isCutOff || document.documentElement.classList.contains("is-offline") || unsavedOf(id).some(({ trouble }) => !trouble);
  const canWait = OPERATIONS.includes(String(new FormData(form).get("_operation")));
  if (isAtBench ? !canWait && form.id !== "command" : !(canWait && (mustWait || photoIn(form)))) return;
  event.preventDefault();
  outbox.isCutOff ||= document.documentElement.classList.contains("is-offline");
  if (isAtBench) submitAtBench(form);
  else actOnForm(form).then(acknowledge, complain);
}

/** @param {Event} event */
async function onPhoto({ target: camera }) {
  if (!(camera instanceof HTMLInputElement && "camera" in camera.dataset && camera.files?.[0])) return;
  if (isAtBench) say("Preparing the photo…");
  const isOfPause = projectOn(document)?.isPaused && !camera.dataset.part;
  await act("add_photo", { part: camera.dataset.part, on_pause_note: isOfPause ? "true" : "" }, camera.files[0]).then(acknowledge, complain);
  camera.value = "";
}

/** The list of projects shows which are still there. */
function forgetDeleted() {
  const paths = [...document.querySelectorAll(".cards a")].map((link) => link.getAttribute("href"));
  forgetKept((_, path) => path.startsWith(within("/workshop/")) && !paths.includes(path));
}

wireZoom();
if (isAtBench) wireBench();
if (document.getElementById("starting")) forgetDeleted();
document.addEventListener("submit", divert, { capture: true });
document.addEventListener("change", onPhoto);
document.addEventListener("carryover-changed", () => {
  draw();
  keepIfChanged();
  if (outbox.isCutOff) send();
});
document.addEventListener("carryover-connection", (event) => {
  const isConnected = /** @type {CustomEvent} */ (event).detail;
  if (id && isConnected === outbox.isCutOff) keepProject(id);
});
outbox.addEventListener("change", draw);
outbox.addEventListener("trouble", (event) => complain({ message: /** @type {CustomEvent} */ (event).detail }));
outbox.addEventListener("saved", async (event) => {
  const { detail: summary } = /** @type {CustomEvent} */ (event);
  await catchUp();
  if (summary && !isAtBench) showNotice(summary);
});
draw();
ready.then(keepIfChanged);
