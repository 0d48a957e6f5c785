// The real server negotiates with a peer that knows only the protocol's page.

import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { addPeer, fitsSchema, pair, published, slot } from "../support/between-family.js";
import { HOUR, fromNow } from "../support/between-peer.js";
import { isOffer, sameSlot, startsOf } from "../support/between-rules.js";
import { Server } from "../support/server.js";
import { until } from "../support/until.js";

const SOCCER = slot("soccer run", 3, 90);
const SWIMMING = slot("swimming run", 5);
const MUSIC = slot("music run", 6);
const APPLIED = { status: 200, ok: true };

let server;
before(async () => (server = await Server.start({ CARRYOVER_PRIVATE_PEERS: "allow" })));
after(() => server.stop());

/** Here the peer also must have refused nothing. */
async function honestPair(t, options) {
  const paired = await pair(t, server, options);
  t.after(() => assert.deepEqual(paired.peer.posts.filter(({ reply }) => !reply.ok), []));
  return paired;
}

const starts = async (family) => (await family.events()).map((event) => event.start);
const coveredBy = async (family, run) => (await family.events()).find((event) => event.start === run.when).covered_by;

/** The family asks, the peer offers a plain favour, and the family says yes. The peer has yet to. */
async function familyAccepts({ family, peer }) {
  const id = await family.ask(SOCCER);
  const { thread } = await peer.next("request");
  assert.deepEqual(await peer.counter(thread, null), APPLIED);
  await family.approve(id);
  await peer.next("accept", thread);
  return { id, thread };
}

async function peerHelps(paired) {
  const { id, thread } = await familyAccepts(paired);
  assert.deepEqual(await paired.peer.accept(thread), APPLIED);
  await paired.family.reaches("agreed", id);
  return { id, thread };
}

/** The peer takes the family's standing counter, and the family says yes. */
async function settle({ family, peer }, thread) {
  assert.deepEqual(await peer.accept(thread), APPLIED);
  const { negotiation_id: id } = await family.approve();
  await peer.next("accept", thread);
  await family.reaches("agreed", id);
  assert.equal(peer.status(thread), "committed");
  return { id, thread };
}

async function familyHelps(paired) {
  const thread = await paired.peer.request(paired.family.card.id, SOCCER);
  assert.equal((await paired.peer.next("counter", thread)).give, null);
  return settle(paired, thread);
}

describe("when the server asks", () => {
  test("a plain favour is agreed on both sides, and the peer learns only the slot", async (t) => {
    const { family, peer } = await honestPair(t);
    const { thread } = await peerHelps({ family, peer });
    assert.equal(peer.status(thread), "committed");
    assert.ok(sameSlot(peer.inbox[0].ask, SOCCER));
    assert.deepEqual([await coveredBy(family, SOCCER), await family.balance()], ["The Okafors", -1]);
    assert.doesNotMatch(JSON.stringify(peer.posts), /Maya|Ahmad|Okafor/);
  });

  test("a peer may answer the request with an accept, and the family is still asked", async (t) => {
    const { family, peer } = await honestPair(t);
    const id = await family.ask(SOCCER);
    const request = await peer.next("request");
    assert.deepEqual(await peer.accept(request.thread), APPLIED);
    await family.reaches("proposal_ready", id);
    assert.equal(peer.status(request.thread), "half_accepted");
    await family.approve(id);
    const accept = await peer.next("accept");
    assert.deepEqual([accept.ref, Date.parse(accept.expires)], [request.id, Date.parse(request.expires)]);
    await family.reaches("agreed", id);
    assert.deepEqual([peer.status(request.thread), await family.balance()], ["committed", -1]);
  });

  test("a swap that clashes is answered with next option, and the second swap is agreed", async (t) => {
    const { family, peer } = await honestPair(t);
    await family.addEvent("Dentist", SWIMMING);
    const id = await family.ask(SOCCER);
    const { thread } = await peer.next("request");
    await peer.counter(thread, SWIMMING);
    assert.equal((await peer.next("counter", thread)).give, null);
    await peer.counter(thread, MUSIC);
    assert.equal((await family.approve(id)).proposal.you_take.start, MUSIC.when);
    await peer.next("accept", thread);
    await peer.accept(thread);
    await family.reaches("agreed", id);
    assert.deepEqual([peer.status(thread), await family.balance()], ["committed", 0]);
    assert.deepEqual(await starts(family), [SOCCER.when, SWIMMING.when, MUSIC.when]);
  });

  test("the other threads are declined once one is agreed", async (t) => {
    const { family, peer } = await honestPair(t);
    const other = await addPeer(t, family, { name: "The Novaks" });
    await peerHelps({ family, peer });
    assert.equal(other.status((await other.next("decline")).thread), "declined");
  });
});

describe("when the peer asks", () => {
  test("a plain favour is agreed on both sides, and the run joins the calendar", async (t) => {
    const { family, peer } = await honestPair(t);
    await familyHelps({ family, peer });
    assert.deepEqual([await starts(family), await family.balance()], [[SOCCER.when], 1]);
  });

  test("next option brings another swap, which is agreed", async (t) => {
    const { family, peer } = await honestPair(t);
    await family.addEvent("Zain's swimming", SWIMMING, { tradeable: true });
    await family.addEvent("Zain's music", MUSIC, { tradeable: true });
    const thread = await peer.request(family.card.id, SOCCER);
    const { give: first } = await peer.next("counter", thread);
    await peer.counter(thread, null);
    const { give: second } = await peer.next("counter", thread);
    assert.deepEqual([first.when, second.when].sort(), [SWIMMING.when, MUSIC.when]);
    await settle({ family, peer }, thread);
    assert.deepEqual([await coveredBy(family, first), await coveredBy(family, second)], [undefined, "The Okafors"]);
    assert.equal(await family.balance(), 0);
    assert.doesNotMatch(JSON.stringify(peer.posts), /Zain/);
  });

  test("a slot that is busy, has begun or is over a year away is declined", async (t) => {
    const { family, peer } = await honestPair(t);
    await family.addEvent("Dentist", SOCCER);
    for (const ask of [SOCCER, slot("soccer run", -1), slot("soccer run", 370)]) {
      await peer.next("decline", await peer.request(family.card.id, ask, { expires: fromNow(HOUR) }));
    }
  });

  test("its 21st thread in a day is declined though the family is free, and another peer's is not", async (t) => {
    const { family, peer } = await honestPair(t);
    for (let opened = 0; opened < 20; opened++) {
      const thread = await peer.request(family.card.id, SOCCER);
      await peer.next("counter", thread);
      await peer.decline(thread);
    }
    await peer.next("decline", await peer.request(family.card.id, SOCCER));
    const other = await addPeer(t, family, { name: "The Novaks" });
    await other.next("counter", await other.request(family.card.id, SOCCER));
  });
});

describe("cancelling", () => {
  for (const [role, agree, left] of [["asked", peerHelps, [SOCCER.when]], ["helped", familyHelps, []]]) {
    async function assertUndone({ family, peer }, { id, thread }) {
      await family.reaches("cancelled", id);
      assert.deepEqual([peer.status(thread), await family.balance(), await starts(family)], ["cancelled", 0, left]);
      assert.ok((await family.events()).every((event) => !event.covered_by));
    }

    test(`a family that ${role} can cancel, and both sides undo it`, async (t) => {
      const paired = await honestPair(t);
      const agreed = await agree(paired);
      await paired.family.call("cancel_cover", { negotiation_id: agreed.id });
      await paired.peer.next("cancel", agreed.thread);
      await assertUndone(paired, agreed);
    });

    test(`the peer can cancel on a family that ${role}, and both sides undo it`, async (t) => {
      const paired = await honestPair(t);
      const agreed = await agree(paired);
      assert.deepEqual(await paired.peer.cancel(agreed.thread), APPLIED);
      await assertUndone(paired, agreed);
    });
  }

  test("a version 1 peer is sent nothing: the person must tell the family, and then only our side is undone", async (t) => {
    const { family, peer } = await honestPair(t, { versions: [1] });
    const { id, thread } = await peerHelps({ family, peer });
    assert.equal(await family.refusal("cancel_cover", { negotiation_id: id }), "contact_family");
    assert.deepEqual([(await family.status(id)).status, await family.balance()], ["agreed", -1]);
    assert.equal((await family.call("cancel_cover", { negotiation_id: id, family_told: true })).status, "cancelled");
    assert.deepEqual([await coveredBy(family, SOCCER), await family.balance()], [undefined, 0]);
    // A later round trip gives the outbox its turn.
    await peer.next("counter", await peer.request(family.card.id, MUSIC));
    assert.deepEqual(peer.posts.map(({ body }) => JSON.parse(body).type), ["request", "accept", "counter"]);
    assert.equal(peer.status(thread), "committed");
  });
});

describe("version 3", () => {
  const WEEKS = [3, 10, 17, 24].map((ahead) => slot("soccer run", ahead, 90).when);
  const seriesOf = ([when, ...repeats]) => ({ ...SOCCER, when, repeats });

  test("the server asks for a term, takes the peer's three weeks, and sends the card, an edit and a dropped week", async (t) => {
    const { family, peer } = await honestPair(t);
    const { event_id } = await family.addEvent("Maya's soccer", SOCCER, { repeat: "weekly", handover: { children: "Maya" } });
    const { negotiation_id } = await family.call("find_help", { activity: "soccer", date: WEEKS[0].slice(0, 10), repeat_until: WEEKS[3].slice(0, 10) });
    const { thread, ask } = await peer.next("request");
    assert.deepEqual(startsOf(ask), WEEKS.map(Date.parse));
    await peer.counter(thread, null, { ask: seriesOf(WEEKS.slice(1)) });
    assert.equal((await family.approve(negotiation_id)).proposal.they_take.left_out.length, 1);
    await peer.next("accept", thread);
    await peer.accept(thread);
    const first = await peer.next("handover", thread);
    await family.call("set_handover", { event_id, handover: {} });
    const second = await peer.next("handover", thread);
    assert.deepEqual([first.card, first.changed, second.card, second.changed], [{ children: "Maya" }, false, null, true]);

    await family.call("cancel_cover", { negotiation_id, date: WEEKS[2] });
    assert.deepEqual((await peer.next("drop", thread)).runs, [WEEKS[2]]);
    assert.deepEqual(await peer.followUp(thread, "drop", { runs: WEEKS.slice(2) }), APPLIED);
    const tapped = fromNow(-HOUR);
    assert.deepEqual(await peer.followUp(thread, "progress", { run: WEEKS[1], at: tapped, stage: "collected" }), APPLIED);
    const { runs } = await family.status(negotiation_id);
    assert.deepEqual([runs.map(({ dropped }) => dropped), Date.parse(runs[0].collected_at), await family.balance()], [[false, true, true], Date.parse(tapped), -1]);
  });

  test("the peer asks for a term, is told which week clashes, and its card and a message get through", async (t) => {
    const { family, peer } = await honestPair(t);
    await family.addEvent("Dentist", slot("dentist", 10));
    const thread = await peer.request(family.card.id, seriesOf(WEEKS));
    assert.deepEqual(startsOf((await peer.next("counter", thread)).ask), WEEKS.toSpliced(1, 1).map(Date.parse));
    const { id } = await settle({ family, peer }, thread);
    await peer.followUp(thread, "handover", { card: { children: "Ada", phone: "0113 496 0000" }, changed: false });
    await peer.followUp(thread, "note", { run: WEEKS[0], text: "She has a cold" });
    const { handover, messages } = await family.status(id);
    assert.deepEqual([handover.children, messages[0].text, await family.balance()], ["Ada", "She has a cold", 3]);
    await family.call("report_run", { negotiation_id: id, message: "Noted" });
    assert.equal((await peer.next("note", thread)).text, "Noted");
  });

  test("a version 2 peer is sent no card, and is not asked for standing cover", async (t) => {
    const { family, peer } = await honestPair(t, { versions: [1, 2] });
    const { id } = await peerHelps({ family, peer });
    const [{ event_id }] = await family.events();
    assert.deepEqual((await family.call("set_handover", { event_id, handover: { children: "Maya" } })).tell_by_hand, ["The Okafors"]);
    await family.addEvent("Swimming", SWIMMING, { repeat: "weekly" });
    const standing = await family.call("find_help", { activity: "swimming", date: SWIMMING.when.slice(0, 10), repeat_until: WEEKS[3].slice(0, 10) });
    assert.match(standing.summary, /no trusted family that can be asked for standing cover/);
    await family.call("cancel_cover", { negotiation_id: id });
    await until(() => peer.inbox.length === 3);
    assert.deepEqual(peer.posts.map(({ body }) => JSON.parse(body).type), ["request", "accept", "cancel"]);
  });
});

describe("when an acknowledgement is lost", () => {
  test("the server sends the same id with a fresh sentAt, and commits only once it is told duplicate", async (t) => {
    const { family, peer } = await honestPair(t);
    peer.hangsUpOn = (offer) => offer.type === "accept";
    const { id, thread } = await familyAccepts({ family, peer });
    await peer.accept(thread);
    await family.reaches("confirming", id);
    assert.deepEqual([await coveredBy(family, SOCCER), await family.balance()], [undefined, 0]);
    peer.hangsUpOn = () => false;
    await family.reaches("agreed", id);
    const [first, retry] = [peer.posts[1], peer.posts.at(-1)].map(({ body, reply }) => ({ offer: JSON.parse(body), reply }));
    assert.deepEqual([first.reply, retry.reply], [{ ok: true }, { ok: true, duplicate: true }]);
    assert.deepEqual({ ...retry.offer, sentAt: first.offer.sentAt }, first.offer);
    assert.ok(Date.parse(retry.offer.sentAt) > Date.parse(first.offer.sentAt));
    assert.equal(await family.balance(), -1);
  });

  test("the peer's retry is told duplicate though the thread has closed, and the favour counts once", async (t) => {
    const { family, peer } = await honestPair(t);
    const { id, thread } = await familyAccepts({ family, peer });
    const settled = peer.accept(thread, { lostReplies: 1 });
    assert.equal(peer.status(thread), "confirming");
    assert.deepEqual(await settled, { ...APPLIED, duplicate: true });
    await family.reaches("agreed", id);
    assert.deepEqual([peer.status(thread), await family.balance()], ["committed", -1]);
  });

  test("a cancel that finds the server still confirming leaves nothing committed", async (t) => {
    const { family, peer } = await honestPair(t);
    peer.hangsUpOn = (offer) => offer.type === "accept";
    const { id, thread } = await familyAccepts({ family, peer });
    await peer.accept(thread);
    assert.deepEqual(await peer.cancel(thread), APPLIED);
    peer.hangsUpOn = () => false;
    await family.reaches("cancelled", id);
    assert.deepEqual([await coveredBy(family, SOCCER), await family.balance()], [undefined, 0]);
  });
});

test("the published schema and the peer both agree with every published example", async () => {
  const { base, valid, invalid } = await published("examples.json");
  for (const [examples, expected] of [[valid, true], [invalid, false]]) {
    assert.ok(examples.length > 0);
    for (const offer of examples.map((fields) => ({ ...base, ...fields }))) {
      const text = JSON.stringify(offer);
      assert.deepEqual([fitsSchema(offer), isOffer(text)], [expected, expected], text);
    }
  }
});
