// The built-in runner. The page always offers one next step as a plain form, and this sends those
// forms one after another, slowly enough to follow and to pause.

import { fetchPage, showPage, showTrouble } from "../../js/live.js";
import { workspace } from "../../js/workbench.js";

const PACE_MS = 700;

/** Tells a run from the one before it, which may still be waiting. */
let currentRun = 0;

function stop() {
  currentRun += 1;
  document.documentElement.classList.remove("is-running");
}

function giveUp() {
  stop();
  showTrouble("The runner could not reach the server. Nothing is lost: continue when it is back.");
}

/**
 * @param {HTMLFormElement} form
 * @returns {Promise<Response>}
 */
function send(form) {
  const fields = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
  return fetch(location.pathname, { method: "POST", body: new URLSearchParams(fields) });
}

/**
 * @param {string} workspace
 * @returns {Promise<void>}
 */
async function run(workspace) {
  const thisRun = currentRun;
  document.documentElement.classList.add("is-running");
  document.getElementById("pause-run")?.focus();
  document.getElementById("troubles")?.remove();
  document.getElementById("notice")?.remove();
  // The turn may have run out while the page lay open.
  await showPage(await fetchPage(workspace));

  for (let isFirst = true; thisRun === currentRun; isFirst = false) {
    const step = document.forms.namedItem("step");
    // Someone who takes over in mid-run keeps the turn: the runner never takes it back by itself.
    if (!step || (!isFirst && new FormData(step).get("_operation") === "take_over")) break;
    const response = await send(step);
    if (response.status >= 500) throw new Error("the server is unavailable");
    const troubles = (await showPage(response))?.getElementById("troubles");
    if (troubles) document.getElementById("main")?.prepend(troubles);
    if (!response.ok || !document.forms.namedItem("step")) break;
    await new Promise((resolve) => setTimeout(resolve, PACE_MS));
  }
  if (thisRun === currentRun) stop();
}

/** @param {string} workspace */
function wireRunner(workspace) {
  document.addEventListener("click", ({ target }) => {
    const id = target instanceof Element ? target.id : "";
    if (id === "run") run(workspace).catch(giveUp);
    if (id === "pause-run") {
      stop();
      document.getElementById("run")?.focus();
    }
  });
}

if (workspace) wireRunner(workspace);
