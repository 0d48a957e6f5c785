// The console's side of the conversation. The server says what a line means, and this makes the
// calls through /mcp. It remembers only the question that it has just read out, and what it last spoke of.

import { callTool } from "../app-frame.js";
import { Refused, outcomeOf } from "../channel.js";
import { forPeople } from "../request.js";

/**
 * @typedef {object} Device
 * @property {(words: string, more?: { tool?: string, path?: string }) => void} say
 * @property {(tool: string, input: object, result: import("../channel.js").ToolResult) => void} show The tool's view, if it has one.
 * @property {(results: { title: string, passage: string, url: string }[]) => void} list What a search found.
 * @property {() => boolean} isPersonSpeaking
 * @typedef {import("./follow-ups.js").FollowUps} FollowUps
 * @typedef {import("./follow-ups.js").Question} Question
 * @typedef {import("./follow-ups.js").Waiting} Waiting
 */

const SUBJECTS_KEPT = 3;

export class Dialogue {
  #workspace;
  #device;
  /** @type {FollowUps[]} */
  #domains = [];
  /** @type {Question | undefined} */
  #readOut;
  /** @type {Map<string, string>} What has been announced, or was there from the start, by its notice or its address. */
  #known = new Map();
  /** @type {Set<string>} The questions that have been read out. */
  #heard = new Set();
  /** @type {Promise<unknown>} One thing at a time, in the order that they were said. */
  #turn;
  /** @type {string[]} The pages of what has been spoken of, the latest first. */
  #subjects = [];
  /** Lines that have been heard and not answered yet. */
  #unanswered = 0;

  /**
   * @param {string} workspace
   * @param {Device} device
   * @param {Promise<FollowUps[]>} domains
   */
  constructor(workspace, device, domains) {
    this.#workspace = workspace;
    this.#device = device;
    this.#turn = Promise.all([this.#waiting(), domains.then((all) => (this.#domains = all))]).then(
      // A question is read out even if it was there from the start.
      ([all]) => this.#remember(all.filter((item) => !this.#toolToRead(item))),
      () => {},
    );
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

  /** Tells of what has come to wait, and stops at the first question, which then awaits its answer. */
  announce() {
    const wouldInterrupt = () => this.#unanswered > 0 || this.#device.isPersonSpeaking();
    return this.#inTurn(async () => {
      if (wouldInterrupt() || !(await this.#isFreeToSpeak())) return;
      const all = await this.#waiting();
      for (const item of all.filter((each) => this.#known.get(each.notice_id ?? each.url) !== each.next_step)) {
        const tool = this.#toolToRead(item);
        const result = tool && (await callTool(this.#workspace, tool, item.arguments));
        if (wouldInterrupt()) return;
        this.#remember([item], true);
        const question = result && this.#questionIn(outcomeOf(result));
        if (!question) {
          this.#device.say(`“${item.title}”${item.sample ? " (sample)" : ""}${item.notice_id ? ":" : " needs you."} ${item.next_step}`, { path: item.url });
        } else if (!this.#heard.has(question.id)) {
          this.#tell(tool, item.arguments, result);
          return;
        }
      }
      this.#remember(all);
    }).catch(() => {}); // The next change tries again.
  }

  /** Gives up what was read out, as when the box is closed. */
  forget() {
    this.#readOut = undefined;
    this.#subjects = [];
  }

  /** @param {() => Promise<void>} work */
  #inTurn(work) {
    return (this.#turn = this.#turn.then(work, work));
  }

  /**
   * @param {string} line
   * @param {Question | undefined} readOut
   */
  async #obey(line, readOut) {
    const headers = { "content-type": "application/json", "carryover-workspace": this.#workspace };
    const response = await fetch("/api/v1/interpret_command", { method: "POST", headers, body: JSON.stringify({ text: line, paths: [...this.#subjects, location.pathname] }) });
    const meaning = await response.json();
    if (!response.ok) throw new Refused(meaning);

    /** @type {import("./follow-ups.js").Talk} */
    const talk = {
      question: readOut,
      call: (tool, input) => this.#call(tool, input),
      callAloud: (tool, input) => this.#do(tool, input),
      say: this.#device.say,
      noteAsSaid: async (path) => this.#remember((await this.#waiting()).filter(({ url }) => url.endsWith(path)), true),
    };
    const followUp = this.#first((domain) => domain.obey?.(meaning, talk));
    if (followUp) await followUp;
    else if (meaning.tool) await this.#do(meaning.tool, meaning.arguments);
    else this.#device.say(meaning.summary, { path: meaning.path });
  }

  /**
   * @param {string} tool
   * @param {object} input
   */
  async #do(tool, input) {
    const result = await callTool(this.#workspace, tool, input);
    this.#tell(tool, input, result);
    // Its summary may ask for a yes, which must be for something that has been read out in full.
    const first = outcomeOf(result).needs_you?.[0];
    const toRead = first && this.#toolToRead(first);
    if (toRead) await this.#do(toRead, first.arguments);
  }

  /**
   * Says a result's summary and shows its view.
   * @param {string} tool
   * @param {object} input
   * @param {import("../channel.js").ToolResult} result
   */
  #tell(tool, input, result) {
    const outcome = outcomeOf(result);
    const question = this.#questionIn(outcome);
    this.#device.show(tool, input, result);
    if (tool === "search") {
      this.#device.say(outcome.summary, { tool });
      return this.#device.list(outcome.results);
    }
    if (!question) {
      const path = this.#first((domain) => domain.pageFor?.(outcome, input)) ?? outcome.needs_you?.[0]?.url;
      if (path) this.#subjects = [...new Set([new URL(path, location.href).pathname, ...this.#subjects])].slice(0, SUBJECTS_KEPT);
      return this.#device.say(outcome.summary, { tool, path });
    }
    this.#heard.add(question.id);
    this.#readOut = question;
    return this.#device.say(`${outcome.summary} ${question.prompt}`, { tool });
  }

  /** @param {Waiting} item */
  #toolToRead(item) {
    return item.notice_id ? undefined : this.#first((domain) => domain.toolToRead?.(item));
  }

  /** @param {object} outcome */
  #questionIn(outcome) {
    return this.#first((domain) => domain.questionIn?.(outcome));
  }

  /**
   * What the first domain says that has anything to say.
   * @template T
   * @param {(domain: FollowUps) => T | undefined} ask
   * @returns {T | undefined}
   */
  #first(ask) {
    for (const domain of this.#domains) {
      const answer = ask(domain);
      if (answer) return answer;
    }
  }

  /**
   * @param {unknown} fault
   * @param {Question | undefined} readOut
   */
  #explain(fault, readOut) {
    if (!(fault instanceof Refused) || fault.code === "unavailable") {
      return this.#device.say("Carryover did not answer, so I cannot tell whether that was done. Could you check before you say it again?");
    }
    const question = fault.code === "clarification_needed" ? " Which do you mean?" : "";
    return this.#device.say(forPeople(fault.message) + question, { path: fault.code === "approval_required" ? readOut?.url : undefined });
  }

  /** While a question that was read out still stands, nothing else is. */
  async #isFreeToSpeak() {
    const question = this.#readOut;
    if (!question) return true;
    if (await question.stands((tool, input) => this.#call(tool, input))) return false;
    this.#readOut = undefined;
    this.#device.say(question.lapsed);
    return true;
  }

  /**
   * @param {Waiting[]} items
   * @param {boolean} [isAddition] Otherwise all else is forgotten, so that it is news if it comes back.
   */
  #remember(items, isAddition = false) {
    if (!isAddition) this.#known.clear();
    items.forEach(({ notice_id, url, next_step }) => this.#known.set(notice_id ?? url, next_step));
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
