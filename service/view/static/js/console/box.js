// The simulated voice device: on its own page, or in a dialog over any other.

import { within } from "../address.js";
import { appOf, showApp } from "../app-frame.js";
import { element } from "../element.js";
import { Dialogue } from "./dialogue.js";
import { loadFollowUps } from "./follow-ups.js";
import { hush, listenOn, speak } from "./speech.js";

const ALOUD = "carryover-aloud";

/**
 * @param {HTMLElement} box
 * @param {string} workspace
 * @returns {Dialogue}
 */
export function wireBox(box, workspace) {
  const part = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (box.querySelector(`#device-${name}`));
  const [log, line, listen, aloud] = [part("log"), part("line"), part("listen"), part("aloud")];

  /**
   * @param {string} from
   * @param {(Node | string)[]} contents
   */
  function post(from, ...contents) {
    const said = element("p", { dir: "auto" });
    said.dataset.from = from;
    said.append(element("span", { className: "unseen", textContent: `${from}: ` }), ...contents);
    log.append(said);
    log.scrollTo(0, log.scrollHeight);
  }

  /** @type {import("./dialogue.js").Device["say"]} */
  function say(words, { tool, path } = {}) {
    const link = path ? [" ", element("a", { href: within(path), textContent: "Open the page" })] : [];
    post("Carryover", words, ...link, ...(tool ? [element("span", { className: "call", ariaHidden: "true", textContent: tool })] : []));
    if (aloud.checked) speak(words);
  }

  const domains = loadFollowUps(box.dataset.followUps ?? "");
  /** @type {import("./dialogue.js").Device} */
  const device = {
    say,
    async show(tool, input, result) {
      const path = await appOf(workspace, tool);
      const tools = (await domains).flatMap(({ viewTools }) => viewTools ?? []);
      if (path) showApp(part("screen"), { path, title: "The device's screen", workspace, tools, input, result });
      else part("screen").replaceChildren();
    },
    list(results) {
      for (const { title, passage, url } of results) {
        post("Carryover", element("a", { href: within(url), dir: "auto", textContent: title }), " ", element("bdi", {}, passage === title ? "" : passage));
      }
      // The best is the first.
      if (results.length > 0) log.scrollBy(0, log.children[log.children.length - results.length - 1].getBoundingClientRect().top - log.getBoundingClientRect().top);
    },
    isPersonSpeaking: () => line.value !== "" || listen.ariaPressed === "true" || !box.checkVisibility(),
  };
  const dialogue = new Dialogue(workspace, device, domains);

  /** @param {string} words */
  function hear(words) {
    line.value = "";
    if (!words.trim()) return;
    hush();
    post("You", words);
    dialogue.hear(words);
  }

  part("form").addEventListener("submit", (event) => {
    event.preventDefault();
    hear(line.value);
  });
  // Until now, sending would have reloaded the page and lost the line.
  line.disabled = part("send").disabled = false;
  line.addEventListener("input", () => line.value || dialogue.announce());
  // An example is only put in the box, since some of them change things.
  part("phrases").addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    line.value = target.textContent ?? "";
    line.focus();
  });
  aloud.checked = localStorage.getItem(ALOUD) !== "off";
  aloud.addEventListener("change", () => {
    localStorage.setItem(ALOUD, aloud.checked ? "on" : "off");
    hush();
  });
  listen.hidden = part("privacy").hidden = !listenOn(listen, hear, say);
  document.addEventListener("carryover-changed", () => dialogue.announce());
  post("Carryover", "Ask “where was I?”, or pick one of the examples.");
  dialogue.announce();
  return dialogue;
}

/**
 * Lifts the box out of its own page, so that no other page has to carry it.
 * @param {string} workspace
 * @returns {Promise<() => void>} Opens it.
 */
export async function makeDialog(workspace) {
  const response = await fetch("/console", { headers: { accept: "text/html", "carryover-workspace": workspace } });
  const box = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("device");
  if (!box) throw new Error("the console's page did not open");

  const [dialog, head] = [element("dialog", { ariaLabel: "Console" }), element("div", { className: "section-head" })];
  const close = element("button", { type: "button", className: "small", textContent: "Close", onclick: () => dialog.close() });
  head.append(element("h2", { textContent: "Console" }), close);
  dialog.append(head, box);
  document.body.append(dialog);
  const dialogue = wireBox(box, workspace);
  dialog.addEventListener("close", () => {
    hush();
    dialogue.forget();
  });
  return () => {
    if (!dialog.open) dialog.showModal();
    dialogue.announce();
  };
}
