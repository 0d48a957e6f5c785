// Every refusal on the wire. Where it can, a post also fails a later check, which shows the order.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before, test } from "node:test";
import { addPeer, pair, published, slot } from "../support/between-family.js";
import { HOUR, MINUTE, Peer, fromNow } from "../support/between-peer.js";
import { isPast } from "../support/between-rules.js";
import { Server } from "../support/server.js";
import { until } from "../support/until.js";

const SOCCER = slot("soccer run", 3, 90);
const SWIMMING = slot("swimming run", 5);
const MUSIC = slot("music run", 6);
const APPLIED = { status: 200, ok: true };
const DUPLICATE = { ...APPLIED, duplicate: true };
const REQUEST = { type: "request", ask: SOCCER, give: null };
const OTHER_ASK = { type: "counter", ask: MUSIC, give: null };

let server;
before(async () => (server = await Server.start({ CARRYOVER_PRIVATE_PEERS: "allow" })));
after(() => server.stop());

const seen = new Set();

async function refused(error, posting, message) {
  assert.deepEqual(await posting, { status: error === "too_large" ? 413 : 400, error }, message);
  seen.add(error);
}

/** `post` sends an offer that the peer's own rules might forbid. */
async function setUp(t) {
  const { family, peer } = await pair(t, server);
  const post = (fields, sender = peer) => sender.post(family.card.url, sender.draft({ to: family.card.id, ...fields }));
  return { family, peer, post };
}

/** The checks that come before any thread. Resolves to each reply, with the code that it should have. */
async function postFaults(peer, { url, id: to }) {
  const late = { sentAt: fromNow(-HOUR), expires: fromNow(-MINUTE) };
  const decline = (fields) => JSON.stringify(peer.draft({ to, type: "decline", ...fields }));
  const wrong = decline({ ...late, from: "someone-else", note: "hi" });
  const unsigned = { "between-key-id": null, "between-signature": null };
  const forged = { "between-signature": peer.sign("another body") };
  const sound = decline();
  const cases = [
    ["no_body", "", unsigned],
    ["too_large", wrong.padEnd(4097), unsigned],
    ["unsigned", "not JSON", { "between-key-id": null }],
    ["unsigned", "not JSON", { "between-signature": null }],
    ["unsigned", "not JSON", { "between-key-id": "" }],
    ["unsigned", "not JSON", { "between-signature": "" }],
    ["unknown_sender", "not JSON", forged],
    ["unknown_sender", JSON.stringify([to]), forged],
    ["unknown_sender", decline({ to: undefined }), forged],
    ["unknown_sender", decline({ to: "nobody" }), forged],
    ["unknown_sender", wrong, { ...forged, "between-key-id": "a-stranger" }],
    ["bad_signature", wrong, forged],
    ["bad_signature", wrong, { "between-signature": "not base64!" }],
    ["bad_signature", `${sound} `, { "between-signature": peer.sign(sound) }],
    ["bad_offer", wrong],
    ["bad_offer", sound.replace("{", '{"v":1,')],
    ["bad_offer", sound.replace("{", `{"to":"${to}",`)],
    ["bad_offer", decline(REQUEST).replace('"mins"', '"mins":90,"mins"')],
    ["bad_offer", decline({ expires: "2999-02-30T09:00:00Z" })],
    ["sender_mismatch", decline({ ...late, from: "someone-else" })],
    ["sender_mismatch", decline({ from: to })],
    ["expired", decline(late)],
    ["clock_skew", decline({ sentAt: fromNow(-6 * MINUTE) })],
    ["clock_skew", decline({ sentAt: fromNow(10 * MINUTE) })],
    ["no_thread", decline({ sentAt: fromNow(4 * MINUTE) })],
    ["no_thread", sound.padEnd(4096)],
    ["no_thread", sound, { "between-signature": `${peer.sign(sound)}==` }],
  ];
  const replies = [];
  for (const [error, body, headers] of cases) replies.push({ error, body: body.trim(), reply: await peer.post(url, body, headers) });
  return replies;
}

test("a post with several faults is refused for the first, by the server and by the peer alike", async (t) => {
  const { family, peer } = await setUp(t);
  const twin = await Peer.start();
  t.after(() => twin.stop());
  twin.trust(peer.card);
  for (const { error, body, reply } of await postFaults(peer, twin.card)) assert.equal(reply.error, error, body);
  const replies = await postFaults(peer, family.card);
  assert.deepEqual(replies.filter(({ error, reply }) => reply.error !== error), []);
  for (const { error, reply } of replies) await refused(error, reply);
});

test("the server reads every valid example as an offer, and no invalid one", async (t) => {
  const { family, peer } = await setUp(t);
  const { base, valid, invalid } = await published("examples.json");
  const post = (fields) => peer.post(server.url, { ...base, to: family.card.id, ...fields });
  // The examples are from "ahmads", so an offer gets as far as the next check.
  for (const fields of valid) await refused("sender_mismatch", post(fields), JSON.stringify(fields));
  for (const fields of invalid) await refused("bad_offer", post(fields), JSON.stringify(fields));
});

test("an applied id is a duplicate however late it comes, but only from its sender, and a refused id is not seen", async (t) => {
  const { family, peer, post } = await setUp(t);
  const id = "the-same-id";
  await refused("no_thread", post({ id, type: "decline" }));
  const thread = await peer.request(family.card.id, SOCCER, { id });
  assert.deepEqual(await post({ ...REQUEST, id, thread, sentAt: fromNow(-HOUR), expires: fromNow(-MINUTE) }), DUPLICATE);
  await refused("sender_mismatch", post({ ...REQUEST, id, thread, from: "someone-else" }));
  assert.deepEqual(await post({ ...REQUEST, id }, await addPeer(t, family, { name: "The Novaks" })), APPLIED);
});

test("an open thread refuses what breaks its rules, and can still be agreed", async (t) => {
  const { family, peer, post } = await setUp(t);
  const thread = await peer.request(family.card.id, SOCCER);
  const { id: ref } = await peer.next("counter", thread);
  await refused("duplicate_request", post({ thread, ...REQUEST }));
  await refused("ask_changed", post({ thread, ...OTHER_ASK }));
  await refused("stale_ref", post({ thread, type: "accept", ref: "another" }));
  await refused("stale_ref", post({ thread, type: "cancel", ref }));
  await peer.accept(thread);
  await refused("stale_ref", post({ thread, type: "handover", ref, card: {}, changed: false }));
  await refused("already_accepted", post({ thread, ...OTHER_ASK }));
  await refused("stale_ref", post({ thread, type: "accept", ref: "another" }));
  await refused("duplicate_accept", post({ thread, type: "accept", ref }));
  await family.reaches("agreed", (await family.approve()).negotiation_id);
  await refused("thread_closed", post({ thread, type: "accept", ref }));
  await refused("thread_closed", post({ thread, type: "decline" }));
  await refused("stale_ref", post({ thread, type: "cancel", ref: "another" }));
  await refused("stale_ref", post({ thread, type: "drop", ref: "another", runs: [MUSIC.when] }));
  await refused("unknown_run", post({ thread, type: "progress", ref, run: MUSIC.when, stage: "collected" }));
  await refused("wrong_party", post({ thread, type: "progress", ref, run: SOCCER.when, stage: "collected" }));
});

test("a cancelled thread takes a cancel that crossed, and nothing else", async (t) => {
  const { family, peer, post } = await setUp(t);
  const thread = await peer.request(family.card.id, SOCCER);
  const { id: ref } = await peer.next("counter", thread);
  await peer.accept(thread);
  const { negotiation_id } = await family.reaches("agreed", (await family.approve()).negotiation_id);
  await family.call("cancel_cover", { negotiation_id });
  assert.deepEqual(await post({ thread, type: "cancel", ref }), APPLIED);
  await refused("thread_closed", post({ thread, type: "accept", ref }));
  assert.equal(await family.balance(), 0);
});

test("a declined thread is closed to its parties, and others are told only that it is not theirs", async (t) => {
  const { family, peer, post } = await setUp(t);
  const other = await addPeer(t, family, { name: "The Novaks" });
  const thread = await peer.request(family.card.id, SOCCER);
  const { id: ref } = await peer.next("counter", thread);
  await refused("not_a_party", post({ thread, type: "accept", ref }, other));
  await peer.decline(thread);
  await refused("not_a_party", post({ thread, ...REQUEST }, other));
  await refused("clock_skew", post({ thread, ...REQUEST, sentAt: fromNow(-HOUR) }));
  await refused("thread_closed", post({ thread, ...REQUEST }));
  await refused("thread_closed", post({ thread, type: "cancel", ref }));
});

test("a fourth counter is refused, and the same instant in another offset is the same ask", async (t) => {
  const { family, peer, post } = await setUp(t);
  await family.addEvent("Zain's swimming", SWIMMING, { tradeable: true });
  const thread = await peer.request(family.card.id, SOCCER);
  await peer.next("counter", thread);
  const ask = { ...SOCCER, when: SOCCER.when.replace("16:00:00Z", "18:00:00.000+02:00") };
  assert.deepEqual(await peer.counter(thread, null, { ask }), APPLIED);
  await peer.next("counter", thread);
  await refused("round_cap", post({ thread, ...OTHER_ASK }));
});

test("a peer cannot counter its own offer", async (t) => {
  const { family, peer, post } = await setUp(t);
  await family.addEvent("Dentist", SWIMMING);
  await family.ask(SOCCER);
  const { thread } = await peer.next("request");
  await peer.counter(thread, SWIMMING);
  await peer.next("counter", thread);
  await peer.counter(thread, MUSIC);
  await refused("own_offer", post({ thread, ...OTHER_ASK }));
  await peer.accept(thread);
  await refused("already_accepted", post({ thread, ...OTHER_ASK }));
});

test("a thread whose standing offer ran out refuses even a fresh offer as expired", async (t) => {
  const { family, peer, post } = await setUp(t);
  await family.ask(SOCCER);
  const { thread } = await peer.next("request");
  const expires = fromNow(3000);
  assert.deepEqual(await peer.counter(thread, null, { id: "short-lived", expires }), APPLIED);
  await until(() => isPast(expires));
  await refused("expired", post({ thread, type: "accept", ref: "short-lived" }));
  await refused("expired", post({ thread, ...REQUEST }));
});

test("after 200 threads in a day a peer is answered 429, but a retry is still told duplicate", async (t) => {
  const { family, peer, post } = await setUp(t);
  for (let opened = 0; opened < 200; opened++) await peer.request(family.card.id, SOCCER, { id: `o-${opened}` });
  assert.equal((await post(REQUEST)).status, 429);
  assert.deepEqual(await post({ ...REQUEST, id: "o-199" }), DUPLICATE);
});

test("a household cannot trust itself, so it never has a self_offer to refuse", async (t) => {
  const { family } = await setUp(t);
  const { id, public_key, url } = family.card;
  assert.ok(await family.refusal("add_peer", { name: "Ourselves", id, public_key, url }));
});

// This one needs the tests above to have run.
test("the server was seen to send every code on the page, but for the two that it cannot", async () => {
  const page = await readFile(new URL("../../docs/reference/between-protocol.md", import.meta.url), "utf8");
  const table = page.split("## Receiving")[1].split("\n## ")[0];
  const codes = new Set([...table.matchAll(/^\| `(\w+)` \|/gm)].map(([, code]) => code));
  assert.deepEqual(new Set([...seen, "self_offer", "wrong_thread"]), codes);
});
