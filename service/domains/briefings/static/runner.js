// The built-in runner. The page always offers one next step as a plain form, and this sends those
// forms one after another, slowly enough to follow and to pause.

import { catchUp, withoutNews } from "../../js/live.js";
import { showNews } from "../../js/redraw.js";
import { isOfWorkspace, requestPage } from "../../js/request.js";
import { bodyOf } from "../../js/sending.js";
import { showToast, showTrouble } from "../../js/toast.js";

const PACE_MS = 700;

/** Tells a run from the one before it, which may still be waiting. */
let currentRun = 0;

function stop() {
  currentRun += 1;
  document.documentElement.classList.remove("is-running");
}

function giveUp() {
  stop();
  showTrouble("The checker could not reach the server. Nothing is lost: continue when it is back.");
}

/**
 * @param {HTMLFormElement} form
 * @returns {Promise<boolean>} Whether it was carried out.
 */
async function send(form) {
  const answer = await requestPage(location.pathname, bodyOf(form, null));
  if (!isOfWorkspace(answer)) throw new Error("the server is unavailable");
  const troubles = answer.drawn.getElementById("troubles");
  showNews(answer.drawn);
  if (troubles) showToast(troubles);
  return answer.status === 200;
}

/** @returns {Promise<void>} */
async function run() {
  const thisRun = currentRun;
  document.documentElement.classList.add("is-running");
  document.getElementById("pause-run")?.focus();
  document.getElementById("troubles")?.remove();
  showToast();
  // Someone may have taken over while the page lay open.
  await catchUp();

  for (let isFirst = true; thisRun === currentRun; isFirst = false) {
    const step = document.forms.namedItem("step");
    // Someone who takes over in mid-run keeps the turn: the runner never takes it back by itself.
    if (!step || (!isFirst && new FormData(step).get("_operation") === "take_over")) break;
    if (!(await withoutNews(() => send(step))) || !document.forms.namedItem("step")) break;
    await new Promise((resolve) => setTimeout(resolve, PACE_MS));
  }
  if (thisRun === currentRun) stop();
}

document.addEventListener("click", ({ target }) => {
  const id = target instanceof Element ? target.id : "";
  if (id === "run") run().catch(giveUp);
  if (id === "pause-run") {
    stop();
    document.getElementById("run")?.focus();
  }
});
