// Draws one of four cards: the feed, a proposal, what was settled, or the ledger.

import { pair, write } from "../../apps/text.js";

/**
 * @typedef {Record<string, string>} Card
 * @typedef {{ task: string, when: string, minutes: number, title?: string, dates?: string[], left_out?: string[], handover?: Card }} Run
 * @typedef {{ family: string, they_take?: Run, you_take?: Run }} Terms
 * @typedef {object} Outcome A result of any of the four tools.
 * @property {string} summary
 * @property {boolean} [sample]
 * @property {string} [negotiation_id]
 * @property {string} [status]
 * @property {string} [url]
 * @property {Card} [handover]
 * @property {Terms & { proposal_id: string, why: string, alternatives: number }} [proposal]
 * @property {Terms} [terms]
 * @property {{ text: string }[]} [feed]
 * @property {{ family: string, balance: number }[]} [balances]
 * @typedef {[label: string, act: () => unknown]} Button
 */

const FEED_LINES = 5;
/** @type {Record<string, string>} */
const HEADINGS = { proposal_ready: "Proposal", agreed: "Settled", negotiating: "Asking", awaiting_other_family: "Waiting for them" };
const CARD_LABELS = { children: "Collect", place: "From", bring_to: "Bring to", phone: "Phone", notes: "Notes" };

/**
 * They are wall-clock times already, so they are read and written in one zone.
 * @param {string[]} starts
 */
function days(starts) {
  const format = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });
  return starts.map((start) => format.format(new Date(`${start}Z`))).join(", ");
}

/**
 * @param {string} who
 * @param {Run | undefined} run
 * @param {Card} [card]
 * @returns {HTMLElement[]}
 */
function box(who, run, card = run?.handover) {
  if (!run) return [];
  const element = Object.assign(document.createElement("p"), { className: "news" });
  const what = Object.assign(document.createElement("strong"), { textContent: `${who}: ${run.title ?? run.task}` });
  const lines = [
    run.when.endsWith("all day") ? run.when : `${run.when} · ${run.minutes} minutes`,
    run.dates && `${run.dates.length} runs: ${days(run.dates)}`,
    run.left_out && `Left out: ${days(run.left_out)}`,
    ...Object.entries(CARD_LABELS).map(([field, label]) => card?.[field] && `${label}: ${card[field]}`),
  ];
  element.append(what, ...lines.flatMap((line) => (line ? [document.createElement("br"), line] : [])));
  return [element];
}

/** @param {number} balance */
function standing(balance) {
  if (balance === 0) return "even";
  return balance > 0 ? `owe you ${balance}` : `you owe ${-balance}`;
}

/** @param {Outcome} outcome */
export function draw({ summary, sample, status, proposal, terms, feed, balances, handover }) {
  const heading = balances ? "Ledger" : (HEADINGS[status ?? ""] ?? status?.replaceAll("_", " ") ?? "Cover");
  const deal = proposal ?? terms;
  write("status", `${sample ? "Fictional sample" : "Household"} · ${heading}`);
  write("title", balances?.length ? "Who owes whom" : proposal || status === "agreed" ? `With ${deal?.family.replace(/^The /, "the ")}` : summary);
  write("why", proposal?.why ?? "");
  document.getElementById("runs")?.replaceChildren(...box("They take", deal?.they_take), ...box("You take", deal?.you_take, handover));

  const shownFeed = proposal || status === "agreed" ? [] : (feed ?? []).slice(-FEED_LINES);
  const lines = balances?.map(({ family, balance }) => pair(family, standing(balance))) ?? shownFeed.map(({ text }) => pair(text, ""));
  document.getElementById("lines")?.replaceChildren(...lines);
}

/**
 * Each button is new, so that a press that began on one card can never land on the next.
 * @param {Button[]} buttons
 */
export function offer(buttons) {
  const made = buttons.map(([textContent, act]) => {
    const button = Object.assign(document.createElement("button"), { textContent, className: textContent === "Approve" ? "main" : "" });
    button.addEventListener("click", () => {
      made.forEach((each) => (each.disabled = true));
      Promise.resolve(act()).finally(() => made.forEach((each) => (each.disabled = false)));
    });
    return button;
  });
  document.getElementById("buttons")?.replaceChildren(...made);
}
