// A caller that keeps its request id, and goes from one replica to the other until it has a definite answer.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { until } from "./until.js";
import { API, MCP, send } from "./wire.js";

const MARK = /\b(ws\d+)m\d+\b/g;

export class Client {
  /** `ports` are the replicas', and `domain` is what this client's writes are counted under. */
  constructor({ ports, journal, random, domain }) {
    Object.assign(this, { ports, journal, random, domain });
  }

  /** A new workspace, with its owner's cookie and an assistant's token. */
  async openWorkspace() {
    const cookie = await until("a workspace opens", async () => {
      const { status, cookies } = await this.#send(this.random.pick(this.ports), { method: "GET", path: "/" });
      return status === 200 && cookies[0].split(";")[0];
    });
    const id = cookie.match(/=co1_(\w{8})(\w{4})(\w{4})(\w{4})(\w{12})_/).slice(1).join("-");
    let marks = 0;
    const name = this.journal.nameWorkspace();
    /** `mark` gives a word that no other write in any workspace has. */
    const workspace = { id, name, cookie, mark: () => `${name}m${(marks += 1)}` };

    // A replay never shows the token, so one whose answer was lost has to be made anew.
    while (!workspace.token) {
      const mark = workspace.mark();
      workspace.token = (await this.write(workspace, "create_token", { name: mark }, [["token", mark]], { via: API })).token;
    }
    return workspace;
  }

  eitherInterface() {
    return this.random.pick([API, MCP]);
  }

  async read(workspace, name, input = {}, { via = this.eitherInterface() } = {}) {
    const [{ result, refusal }] = await this.#persist(workspace, via, name, input, {});
    assert.ok(result, `${name} was refused: ${JSON.stringify(refusal)}`);
    return result;
  }

  /** A write that must be acknowledged, and must then have each of its `effects` once. */
  async write(workspace, name, input, effects = [], options = {}) {
    const { result, refusal } = await this.#write(workspace, name, input, effects, options);
    assert.ok(result, `${name} was refused: ${JSON.stringify(refusal)}`);
    return result;
  }

  /** A write that must be refused with `code`, and have none of its `effects`. It must stay wrong, since a copy may arrive late. */
  async writeInVain(code, workspace, name, input, effects = [], options = {}) {
    const { refusal } = await this.#write(workspace, name, input, effects, options);
    assert.equal(refusal?.code, code, `${name} should have been refused with ${code}, and got ${refusal?.code ?? "through"}`);
  }

  /**
   * Sends one input to both replicas under different request ids. Together they must have the `effects` once.
   * The loser may be refused with a code in `losesWith`. Where answers tell who won, `hasWon` reads a first outcome.
   */
  async race(workspace, name, input, effects, { via, losesWith = [], hasWon }) {
    const outcomes = await Promise.all([0, 1].map((first) => this.#write(workspace, name, input, [], { via, first })));
    for (const { refusal } of outcomes) assert.ok(!refusal || losesWith.includes(refusal.code), `${name} was refused: ${JSON.stringify(refusal)}`);
    const winners = outcomes.filter(({ result }) => result && (hasWon?.(result.original_result ?? result) ?? true));
    assert.ok(winners.length > 0, `neither ${name} won: ${JSON.stringify(outcomes)}`);

    winners[0].write.effects = effects;
    this.journal.races.push({ name, mark: effects[0][1], winners: hasWon ? winners.length : 1 });
    return winners[0].result;
  }

  async #write(workspace, name, fields, effects, { via = this.eitherInterface(), first }) {
    const input = { ...fields, request_id: randomUUID() };
    const toBoth = this.random.oneIn(20);
    const answers = await this.#persist(workspace, via, name, input, { first, toBoth });
    const results = answers.filter(({ result }) => result);
    const firsts = results.filter(({ result }) => !result.replayed);
    const write = { workspace, domain: this.domain, via, name, input, effects, acknowledged: results.length > 0, firsts: firsts.length };

    this.journal.noteWrite(write);
    for (const { port, began } of results) this.journal.servedAt.set(port, Math.max(began, this.journal.servedAt.get(port) ?? 0));
    if (toBoth) this.journal.sentToBoth += 1;
    else if (results.length > firsts.length) this.journal.replayedRetries += 1;
    assert.ok([0, answers.length].includes(results.length), `one ${name} was both acknowledged and refused: ${JSON.stringify(answers)}`);
    return { write, ...(firsts[0] ?? answers[0]) };
  }

  /** Resolves to one definite answer, or two if both replicas gave one. */
  #persist(workspace, via, name, input, { first = this.random.below(2), toBoth }) {
    const request = via.request(workspace, name, input);
    let turn = first;
    return until(`${name} is answered`, async () => {
      const ports = toBoth ? this.ports : [this.ports[turn++ % this.ports.length]];
      const answers = (await Promise.all(ports.map((port) => this.#attempt(port, workspace, via, request)))).filter(Boolean);
      return answers.length > 0 && answers;
    });
  }

  /** Undefined if it is to be tried again. */
  async #attempt(port, workspace, via, request) {
    const answer = await this.#send(port, request);
    if (answer.status === 0 || answer.isUnavailable) return undefined;
    for (const [mark, home] of answer.text.matchAll(MARK)) {
      if (home !== workspace.name) this.journal.leaks.push({ mark, shownTo: workspace.id });
    }
    const outcome = via.read(answer);
    return outcome.refusal?.code === "conflict" ? undefined : { port, began: answer.began, ...outcome };
  }

  async #send(port, request) {
    const answer = await send(port, request);
    this.journal.noteAttempt(answer);
    assert.ok(answer.status < 500 || answer.status === 503, `${request.path} got ${answer.status}: ${answer.text}`);
    return answer;
  }
}
