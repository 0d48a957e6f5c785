// The proof console: lists the page's tools, shows every call of them, and runs them by hand.

import { offerToWebMcp, runTool } from "./web-tools.js";
import { catchUp } from "../../js/live.js";
import { workspace } from "../../js/workbench.js";

/** @typedef {import("./web-tools.js").Tool} Tool */
/** @typedef {import("./web-tools.js").Outcome} Outcome */
/** @typedef {{ name: string, via: string, input: object, outcome: Outcome }} Call */
/** @typedef {{ counts: Record<string, number>, calls: Call[] }} Log */

const CALLS_KEPT = 20;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {(id: string, words: string) => void} */
const say = (id, words) => document.getElementById(id)?.replaceChildren(words);

/** @type {(count: number) => string} */
const calls = (count) => `${count} ${count === 1 ? "call" : "calls"}`;

/** @param {Call} call */
function showCall({ name, via, input, outcome }) {
  const parts = Object.entries({ Request: input, Response: outcome }).flatMap(([label, value]) => [
    element("p", { className: "quiet" }, label),
    element("pre", {}, JSON.stringify(value, null, 2)),
  ]);
  const summary = element("summary", {}, `${name}, from ${via}: ${outcome.code ?? "ok"}`);
  const list = document.getElementById("calls");
  list?.prepend(element("li", {}, element("details", {}, summary, ...parts)));
  list?.children[CALLS_KEPT]?.remove();
}

/**
 * @param {Tool[]} tools
 * @param {Log} log
 */
function showCounts(tools, { counts }) {
  say("call-count", calls(Object.values(counts).reduce((sum, count) => sum + count, 0)));
  for (const { name } of tools) say(`count-${name}`, calls(counts[name] ?? 0));
}

/**
 * @param {Tool} tool
 * @returns {string}
 */
function suggestedInput({ name, inputSchema }) {
  const input = JSON.parse(document.getElementById("suggestions")?.dataset.inputs ?? "{}")[name] ?? {};
  // Not randomUUID, which a page on plain HTTP lacks.
  if (inputSchema.required?.includes("request_id")) input.request_id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  return JSON.stringify(input, null, 2);
}

/**
 * @param {Tool[]} tools
 * @param {(name: string, input: object) => Promise<Outcome>} run
 */
function wireControls(tools, run) {
  const [box, suggestions] = [document.getElementById("tool-input"), document.getElementById("suggestions")];
  if (!(box instanceof HTMLTextAreaElement && suggestions)) return;
  let [chosen, suggested] = [tools[0], ""];
  const suggest = () => void (box.value = suggested = suggestedInput(chosen));
  const suggestUnlessEdited = () => box.value === suggested && suggest();

  for (const tool of tools) {
    const radio = element("input", { type: "radio", name: "tool", checked: tool === chosen });
    radio.addEventListener("change", () => ((chosen = tool), suggest()));
    const words = element("span", {}, element("code", {}, tool.name), " ", element("span", { id: `count-${tool.name}`, className: "quiet" }));
    document.getElementById("tool-list")?.append(element("label", { className: "check", title: tool.description }, radio, words));
  }
  suggest();
  new MutationObserver(suggestUnlessEdited).observe(suggestions, { attributes: true });
  document.getElementById("run-tool")?.addEventListener("click", async () => {
    let input;
    try {
      input = JSON.parse(box.value || "{}");
    } catch (fault) {
      return say("last-call", `The input is not JSON, so nothing was sent. ${fault}`);
    }
    await run(chosen.name, input);
    return suggestUnlessEdited();
  });
}

/**
 * @param {HTMLElement} place
 * @param {string} workspace
 * @returns {Promise<void>}
 */
async function openConsole(place, workspace) {
  /** @type {Tool[]} */
  const tools = JSON.parse(place.dataset.tools ?? "[]");
  // Approving loads the page again, and the calls before that belong to the same story.
  const key = `carryover-calls ${workspace}`;
  /** @type {Log} */
  const log = JSON.parse(sessionStorage.getItem(key) ?? '{"counts":{},"calls":[]}');

  /** @type {(via: string) => (name: string, input: object) => Promise<Outcome>} */
  const runFrom = (via) => async (name, input) => {
    const call = { name, via, input, outcome: await runTool(workspace, name, input) };
    log.counts[name] = (log.counts[name] ?? 0) + 1;
    log.calls = [...log.calls, call].slice(-CALLS_KEPT);
    sessionStorage.setItem(key, JSON.stringify(log));
    await catchUp();
    showCall(call);
    showCounts(tools, log);
    const { summary, code, message } = call.outcome;
    say("last-call", summary ?? `${code}: ${message}`);
    return call.outcome;
  };

  wireControls(tools, runFrom("the console"));
  log.calls.forEach(showCall);
  if (log.calls.length > 0) say("last-call", "Earlier calls in this tab are below.");
  showCounts(tools, log);
  const isOffered = await offerToWebMcp(tools, runFrom("WebMCP"));
  say("webmcp", isOffered ? "These tools are offered to this browser's agent through WebMCP." : "This browser has no WebMCP, but the same tools run here.");
}

const proof = document.getElementById("console");
if (proof && workspace) openConsole(proof, workspace);
