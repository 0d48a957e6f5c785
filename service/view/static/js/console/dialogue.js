// The console's side of the conversation. The server says what a line means, and this makes the
// calls through /mcp. All that it remembers is the one proposal that it has just read out.

import { callTool } from "../app-frame.js";
import { Refused, outcomeOf } from "../channel.js";

/**
 * @typedef {object} Device
 * @property {(words: string, more?: { tool?: string, path?: string }) => void} say
 * @property {(tool: string, input: object, result: import("../channel.js").ToolResult) => void} show The tool's view, if it has one.
 * @property {() => boolean} isPersonSpeaking
 * @typedef {{ domain: string, title: string, next_step: string, url: string, sample?: boolean, arguments?: any }} Waiting
 */

const RUNNER = "The console";
/** A briefing has at most 50 sources. */
const MOST_STEPS = 55;

/**
 * A refusal ends with advice for a model, which names tools and fields.
 * @param {string} message
 */
function forPeople(message) {
  const sentences = message.split(/(?<=[.?]) (?=[A-Z]|\w+_)/);
  const first = sentences.findIndex((sentence, index) => index > 0 && /\w_\w|the person|retry/.test(sentence));
  return sentences.slice(0, first < 0 ? undefined : first).join(" ").replaceAll("`", "");
}

export class Dialogue {
  #workspace;
  #device;
  /** @type {{ proposal_id: string, negotiation_id: string, url: string } | undefined} */
  #readOut;
  /** @type {Map<string, string>} What has been announced, or was there from the start, by its address. */
  #known = new Map();
  /** @type {Set<string>} The proposals that have been read out. */
  #heard = new Set();
  /** @type {Promise<unknown>} One thing at a time, in the order that they were said. */
  #turn;
  /** Lines that have been heard and not answered yet. */
  #unanswered = 0;

  /**
   * @param {string} workspace
   * @param {Device} device
   */
  constructor(workspace, device) {
    this.#workspace = workspace;
    this.#device = device;
    this.#turn = this.#waiting().then((all) => this.#remember(all.filter(({ domain }) => domain !== "household")), () => {});
  }

  /**
   * @param {string} line
   * @returns {Promise<unknown>}
   */
  hear(line) {
    // Taken now: whatever is read out while this line waits its turn is not what it answers.
    const readOut = this.#readOut;
    this.#unanswered += 1;
    return this.#inTurn(async () => {
      this.#readOut = undefined;
      await this.#obey(line, readOut).catch((fault) => this.#explain(fault, readOut));
      this.#unanswered -= 1;
    }).then(() => this.announce());
  }

  /** Tells of what has come to wait, and stops at the first proposal, which then awaits its answer. */
  announce() {
    const wouldInterrupt = () => this.#unanswered > 0 || this.#device.isPersonSpeaking();
    return this.#inTurn(async () => {
      if (wouldInterrupt() || !(await this.#isFreeToSpeak())) return;
      const all = await this.#waiting();
      for (const item of all.filter(({ url, next_step }) => this.#known.get(url) !== next_step)) {
        const result = item.domain === "household" ? await callTool(this.#workspace, "negotiation_status", item.arguments) : undefined;
        if (wouldInterrupt()) return;
        this.#known.set(item.url, item.next_step);
        const proposal = result && outcomeOf(result).proposal;
        if (!result || !proposal) {
          this.#device.say(`“${item.title}”${item.sample ? " (sample)" : ""} needs you. ${item.next_step}`, { path: item.url });
        } else if (!this.#heard.has(proposal.proposal_id)) {
          this.#tell("negotiation_status", item.arguments, result);
          return;
        }
      }
      this.#remember(all);
    }).catch(() => {}); // The next change tries again.
  }

  /** Gives up the proposal that was read out, as when the box is closed. */
  forget() {
    this.#readOut = undefined;
  }

  /** @param {() => Promise<void>} work */
  #inTurn(work) {
    return (this.#turn = this.#turn.then(work, work));
  }

  /**
   * @param {string} line
   * @param {{ proposal_id: string } | undefined} readOut
   */
  async #obey(line, readOut) {
    const headers = { "content-type": "application/json", "carryover-workspace": this.#workspace };
    const response = await fetch("/api/v1/interpret_command", { method: "POST", headers, body: JSON.stringify({ text: line }) });
    const meaning = await response.json();
    if (!response.ok) throw new Refused(meaning);

    if (meaning.answer && readOut) await this.#do("respond_to_proposal", { proposal_id: readOut.proposal_id, ...meaning.answer });
    else if (meaning.answer) this.#device.say("I have not just read a proposal out, so nothing changed. Do you want to say “any requests?”");
    else if (meaning.runs_briefing) await this.#runBriefing(meaning.tool, meaning.arguments);
    else if (meaning.tool) await this.#do(meaning.tool, meaning.arguments);
    else this.#device.say(meaning.summary, { path: meaning.path });
  }

  /**
   * @param {string} tool
   * @param {object} input
   */
  async #do(tool, input) {
    this.#tell(tool, input, await callTool(this.#workspace, tool, input));
  }

  /**
   * Says a result's summary and shows its view.
   * @param {string} tool
   * @param {object} input
   * @param {import("../channel.js").ToolResult} result
   */
  #tell(tool, input, result) {
    const { summary, proposal, negotiation_id, url, needs_you } = outcomeOf(result);
    this.#device.show(tool, input, result);
    if (!(negotiation_id && proposal)) return this.#device.say(summary, { tool, path: proposal?.approval_url ?? needs_you?.[0]?.url });
    this.#heard.add(proposal.proposal_id);
    this.#readOut = { proposal_id: proposal.proposal_id, negotiation_id, url };
    return this.#device.say(`${summary} Yes or no?`, { tool });
  }

  /**
   * @param {string} first
   * @param {object} input
   */
  async #runBriefing(first, input) {
    let outcome = await this.#call(first, input);
    let lease_token;
    for (let step = 0; step < MOST_STEPS && /take_over|check_next_source|prepare_briefing/.test(outcome.briefing.next_tool); step += 1) {
      const { id, revision, next_tool } = outcome.briefing;
      /** @type {string} */
      const tool = lease_token ? next_tool : "take_over";
      const own = tool === "take_over" ? { runner: RUNNER } : { lease_token };
      const request_id = crypto.getRandomValues(new BigUint64Array(2)).join("-");
      outcome = await this.#call(tool, { briefing_id: id, expected_revision: revision, request_id, ...own });
      lease_token = outcome.lease_token ?? lease_token;
    }
    const { id, draft } = outcome.briefing;
    const path = `/briefings/${id}${draft ? "/review" : ""}`;
    this.#remember((await this.#waiting()).filter(({ url }) => url.endsWith(path)), true);
    const next = draft ? "Will you read it and confirm it on its page?" : "Will you put its sources right on its page?";
    this.#device.say(`${outcome.summary} ${next}`, { tool: draft ? "prepare_briefing" : "check_next_source", path });
  }

  /**
   * @param {unknown} fault
   * @param {{ url: string } | undefined} readOut
   */
  #explain(fault, readOut) {
    if (!(fault instanceof Refused) || fault.code === "unavailable") {
      return this.#device.say("Carryover did not answer, so I cannot tell whether that was done. Could you check before you say it again?");
    }
    const question = fault.code === "clarification_needed" ? " Which do you mean?" : "";
    return this.#device.say(forPeople(fault.message) + question, { path: fault.code === "approval_required" ? readOut?.url : undefined });
  }

  /** While a proposal that was read out still stands, nothing else is. */
  async #isFreeToSpeak() {
    if (!this.#readOut) return true;
    const { negotiation_id, proposal_id } = this.#readOut;
    const { proposal } = await this.#call("negotiation_status", { negotiation_id }).catch((fault) => {
      if (fault instanceof Refused && fault.code === "not_found") return {};
      throw fault;
    });
    if (proposal?.proposal_id === proposal_id) return false;
    this.#readOut = undefined;
    this.#device.say("That proposal no longer waits for your answer.");
    return true;
  }

  /**
   * @param {Waiting[]} items
   * @param {boolean} [isAddition] Otherwise all else is forgotten, so that it is news if it comes back.
   */
  #remember(items, isAddition = false) {
    if (!isAddition) this.#known.clear();
    items.forEach(({ url, next_step }) => this.#known.set(url, next_step));
  }

  /** @returns {Promise<Waiting[]>} */
  async #waiting() {
    return (await this.#call("where_was_i", {})).needs_you;
  }

  /**
   * @param {string} tool
   * @param {object} input
   */
  async #call(tool, input) {
    return outcomeOf(await callTool(this.#workspace, tool, input));
  }
}
