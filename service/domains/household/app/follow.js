// Follows one request for as long as it is live, and takes the person's answer to the real tools.

import { Refused, outcomeOf } from "../../js/channel.js";
import { Host } from "../../apps/host.js";
import { write } from "../../apps/text.js";
import { draw, offer } from "./cards.js";

/** @typedef {import("./cards.js").Outcome} Outcome */

/** By status. One that is not here will not change by itself. */
const BETWEEN_LOOKS_MS = new Map([
  ["negotiating", 1000],
  ["confirming", 1000],
  ["proposal_ready", 3000],
  ["awaiting_other_family", 3000],
  ["no_help_found", 10_000],
]);

/** @type {Outcome | undefined} */
let shown;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let nextLook;
let isTornDown = false;

const host = new Host({
  onResult(result) {
    try {
      show(outcomeOf(result));
    } catch (fault) {
      write("title", "Nothing was done.");
      explain(fault);
    }
  },
  onCancel: () => shown || write("title", "That was cancelled."),
  onTeardown: async () => void (isTornDown = true),
});

/** @param {Outcome} outcome */
function show(outcome) {
  shown = outcome;
  const { proposal, balances, url } = outcome;
  /** @type {import("./cards.js").Button[]} */
  const buttons = [];
  if (proposal) {
    const { proposal_id } = proposal;
    buttons.push(["Approve", () => respond({ proposal_id, approve: true })]);
    if (proposal.alternatives > 0) buttons.push(["Try the next family", () => respond({ proposal_id, approve: false, try_next: true })]);
    buttons.push(["Decline", () => respond({ proposal_id, approve: false })]);
  } else if (balances) buttons.push(["Show requests", () => showCall("negotiation_status", {})]);
  else buttons.push(["Show the ledger", () => showCall("ledger", {})]);
  if (url) buttons.push(["Open its page", () => open(url)]);
  write("news", "");
  draw(outcome);
  offer(buttons);
  lookLater();
}

function lookLater() {
  clearTimeout(nextLook);
  const wait = BETWEEN_LOOKS_MS.get(shown?.status ?? "");
  if (wait && !isTornDown) nextLook = setTimeout(look, wait);
}

async function look() {
  const before = shown;
  /** @type {Outcome | undefined} */
  const latest = await host.callTool("negotiation_status", { negotiation_id: before?.negotiation_id }).catch(() => undefined);
  // The person has acted meanwhile, and this answer is older than what they see.
  if (shown !== before) return;
  const isSame = before?.proposal ? before.proposal.proposal_id === latest?.proposal?.proposal_id : JSON.stringify(before) === JSON.stringify(latest);
  if (!latest || isSame) return lookLater();
  if (before?.proposal && latest.proposal) return warnOfChange();
  show(latest);
}

/** A yes covers what was seen, so one proposal never turns into another under the person's hand. */
function warnOfChange() {
  clearTimeout(nextLook);
  write("news", "This proposal no longer stands.");
  offer([["Show how it stands now", () => showCall("negotiation_status", { negotiation_id: shown?.negotiation_id })]]);
}

/**
 * @param {{ proposal_id: string, approve: boolean, try_next?: boolean }} answer
 * @returns {Promise<void>}
 */
async function respond(answer) {
  if (!(await showCall("respond_to_proposal", answer))) return;
  const facts = JSON.stringify({ ...answer, negotiation_id: shown?.negotiation_id, status: shown?.status });
  // A host that takes no context loses nothing: negotiation_status says the same.
  host.updateModelContext(`The person answered a proposal on its card: ${facts}`).catch(() => {});
}

/**
 * Says whether it worked.
 * @param {string} name
 * @param {object} input
 * @returns {Promise<boolean>}
 */
async function showCall(name, input) {
  try {
    show(await host.callTool(name, input));
    return true;
  } catch (fault) {
    explain(fault);
    return false;
  }
}

/** @param {unknown} fault */
function explain(fault) {
  const code = fault instanceof Refused ? fault.code : undefined;
  if (code === "proposal_changed" || code === "proposal_expired") warnOfChange();
  else if (code === "approval_required") write("news", "In this workspace you approve on the request's own page.");
  // What follows the first sentence of a refusal is advice for the model.
  else if (fault instanceof Refused && typeof code === "string") write("news", fault.message.split(/(?<=\.) /)[0] ?? "");
  else write("news", "Carryover did not answer. It is safe to try again.");
}

/** @param {string} url */
function open(url) {
  host.openLink(url).catch(() => write("address", url));
}

host.connect("carryover-household-cards");
