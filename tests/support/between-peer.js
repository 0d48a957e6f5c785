// A household on another host. It is written from docs/reference/between-protocol.md alone, and shares no code with the service.

import assert from "node:assert/strict";
import { createPublicKey, generateKeyPairSync, randomUUID, sign, verify } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as backOff } from "node:timers/promises";
import { apply, isFollowUp, isOffer, isPast, threadRefusal, versionOf } from "./between-rules.js";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const fromNow = (ms) => new Date(Date.now() + ms).toISOString();

/** The refusals that settle an offer. After any other reply it is sent again. */
const FINAL = `expired self_offer no_thread wrong_thread not_a_party thread_closed duplicate_request
  already_accepted own_offer round_cap ask_changed stale_ref duplicate_accept unknown_run wrong_party`.split(/\s+/);

function recipient(body) {
  try {
    return JSON.parse(body).to;
  } catch {
    return undefined;
  }
}

export class Peer {
  /** Every post that came in, as `{ body, reply }`. */
  posts = [];
  /** The offers that came in and were applied. */
  inbox = [];
  threads = new Map();
  /** Says whether to hang up on a post that has been dealt with, so that its acknowledgement is lost. */
  hangsUpOn = () => false;

  #keys = generateKeyPairSync("ed25519");
  #cards = new Map();
  #seen = new Set();
  #taken = new Set();
  #events = new EventEmitter();
  #closing = new AbortController();
  #http = createServer((request, response) => this.#serve(request, response));

  static async start({ versions = [1, 2, 3] } = {}) {
    const peer = new Peer();
    await once(peer.#http.listen(0, "127.0.0.1"), "listening");
    const public_key = peer.#keys.publicKey.export({ type: "spki", format: "der" }).toString("base64url");
    peer.card = { id: randomUUID(), public_key, url: `http://127.0.0.1:${peer.#http.address().port}`, versions };
    return peer;
  }

  stop() {
    this.#closing.abort();
    this.#http.close();
    this.#http.closeAllConnections();
  }

  trust({ id, public_key, url, versions = [1] }) {
    const key = createPublicKey({ key: Buffer.from(public_key, "base64url"), type: "spki", format: "der" });
    this.#cards.set(id, { key, url, versions });
  }

  async #serve(request, response) {
    if (request.method !== "POST" || request.url !== "/peer/offers") return response.writeHead(404).end();
    const body = await buffer(request);
    const reply = this.#receive(body, request.headers);
    this.posts.push({ body: body.toString(), reply });
    if (reply.ok && this.hangsUpOn(JSON.parse(body))) response.destroy();
    else {
      const status = reply.ok ? 200 : reply.error === "too_large" ? 413 : 400;
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(reply));
    }
    this.#events.emit("post");
  }

  #receive(body, { "between-key-id": sender, "between-signature": signature }) {
    if (body.length === 0) return { error: "no_body" };
    if (body.length > 4096) return { error: "too_large" };
    if (!sender || !signature) return { error: "unsigned" };
    if (recipient(body) !== this.card.id || !this.#cards.has(sender)) return { error: "unknown_sender" };
    if (!verify(null, body, this.#cards.get(sender).key, Buffer.from(signature, "base64url"))) return { error: "bad_signature" };
    if (!isOffer(body.toString(), this.card.versions)) return { error: "bad_offer" };
    const offer = JSON.parse(body);
    if (offer.from !== sender) return { error: "sender_mismatch" };
    if (this.#seen.has(`${sender} ${offer.id}`)) return { ok: true, duplicate: true };
    if (isPast(offer.expires)) return { error: "expired" };
    if (Math.abs(Date.parse(offer.sentAt) - Date.now()) > 5 * MINUTE) return { error: "clock_skew" };
    const error = this.#apply(offer);
    if (error) return { error };
    this.#seen.add(`${sender} ${offer.id}`);
    this.inbox.push(offer);
    return { ok: true };
  }

  #apply(offer) {
    const thread = this.threads.get(offer.thread);
    const error = threadRefusal(thread, offer);
    if (!error) this.threads.set(offer.thread, apply(thread, offer));
    return error;
  }

  /** Waits for an offer of this type, in this thread if one is named, that no earlier call has returned. */
  async next(type, thread) {
    const wanted = (offer) => !this.#taken.has(offer) && offer.type === type && offer.thread === (thread ?? offer.thread);
    const signal = AbortSignal.timeout(MINUTE);
    while (!this.inbox.some(wanted)) {
      await once(this.#events, "post", { signal }).catch(() => assert.fail(`no ${type} came, only ${JSON.stringify(this.posts)}`));
    }
    const offer = this.inbox.find(wanted);
    this.#taken.add(offer);
    return offer;
  }

  /** An offer from this peer, neither checked nor sent. */
  draft(fields) {
    const starts = [fields.ask, fields.give].filter(Boolean).map((slot) => Date.parse(slot.when));
    const expires = new Date(Math.min(Date.now() + HOUR, ...starts)).toJSON();
    return { v: versionOf(fields), id: randomUUID(), thread: randomUUID(), from: this.card.id, sentAt: fromNow(0), expires, ...(fields.run && { at: fromNow(0) }), ...fields };
  }

  sign(body) {
    return sign(null, Buffer.from(body), this.#keys.privateKey).toString("base64url");
  }

  /** Signs and posts anything, once, and leaves the threads alone. A header that is null is left out. */
  async post(url, content, overrides = {}) {
    const body = typeof content === "string" ? content : JSON.stringify(content);
    const all = { "content-type": "application/json", "between-key-id": this.card.id, "between-signature": this.sign(body), ...overrides };
    const headers = Object.entries(all).filter(([, value]) => value !== null);
    const response = await fetch(new URL("/peer/offers", url), { method: "POST", headers, body });
    return { status: response.status, ...(await response.json().catch(() => ({}))) };
  }

  /** Applies an offer to our copy, and delivers it after the thread's earlier ones. Resolves to the reply that settled it. */
  #send(offer, options) {
    assert.equal(this.#apply(offer), undefined, `our own ${offer.type} breaks the rules`);
    const thread = this.threads.get(offer.thread);
    thread.outbox = Promise.resolve(thread.outbox).then(() => this.#deliver(thread, offer, options));
    return thread.outbox;
  }

  async #deliver(thread, offer, { lostReplies = 0 } = {}) {
    const { type } = offer;
    const undoes = type === "cancel" || type === "drop";
    for (let attempt = 0; ; attempt++) {
      const fresh = { ...offer, sentAt: fromNow(0), ...(undoes && { expires: fromNow(HOUR) }) };
      const reply = await this.post(this.#cards.get(offer.to).url, fresh).catch(() => ({}));
      const heard = attempt >= lostReplies;
      if (heard && reply.status === 200) {
        if (type === "accept") thread.acknowledged = true;
        return reply;
      }
      if (heard && reply.status === 400 && FINAL.includes(reply.error)) {
        if (type !== "cancel" && !isFollowUp(offer)) thread.state = reply.error === "expired" ? "expired" : "declined";
        return reply;
      }
      const mustSettle = undoes || (type === "accept" && thread.state === "agreed");
      if (!mustSettle && isPast(offer.expires)) return reply;
      await backOff(Math.min(50 * 2 ** attempt, 5000), undefined, { signal: this.#closing.signal });
    }
  }

  #other(name) {
    return this.threads.get(name).parties.find((party) => party !== this.card.id);
  }

  #answer(thread, fields, options) {
    return this.#send(this.draft({ thread, to: this.#other(thread), ...fields }), options);
  }

  /** Opens a thread, and resolves to its name. */
  async request(to, ask, fields) {
    const offer = this.draft({ to, type: "request", ask, give: null, ...fields });
    assert.equal((await this.#send(offer)).status, 200);
    return offer.thread;
  }

  counter(thread, give, fields) {
    return this.#answer(thread, { type: "counter", ask: this.threads.get(thread).standing.ask, give, ...fields });
  }

  /** With `lostReplies`, that many replies go unheard. */
  accept(thread, options) {
    const { id, expires } = this.threads.get(thread).standing;
    return this.#answer(thread, { type: "accept", ref: id, expires }, options);
  }

  decline(thread) {
    return this.#answer(thread, { type: "decline" });
  }

  cancel(thread) {
    assert.equal(this.status(thread), "committed");
    assert.ok(this.#cards.get(this.#other(thread)).versions.includes(2));
    return this.#answer(thread, { type: "cancel", ref: this.threads.get(thread).standing.id });
  }

  /** A `handover`, `drop`, `progress` or `note`. */
  followUp(thread, type, fields) {
    assert.equal(this.status(thread), "committed");
    assert.ok(this.#cards.get(this.#other(thread)).versions.includes(3));
    return this.#answer(thread, { type, ref: this.threads.get(thread).standing.id, ...fields });
  }

  /** The thread's state, with `agreed` told apart as `confirming` or `committed`. */
  status(name) {
    const { state, standing, acknowledged } = this.threads.get(name);
    if (state === "agreed") return acknowledged ? "committed" : "confirming";
    return ["open", "half_accepted"].includes(state) && isPast(standing.expires) ? "expired" : state;
  }
}
