// A household on the real server, driven by its owner, and its pairing with the independent peer.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import Ajv from "ajv/dist/2020.js";
import { HOUR, Peer } from "./between-peer.js";
import { newOwner } from "./owner.js";
import { until } from "./until.js";

export const published = async (name) => JSON.parse(await readFile(new URL(`../../service/between-protocol/${name}`, import.meta.url)));
export const fitsSchema = new Ajv().compile(await published("offer.schema.json"));

const loaded = Date.now();
/** The date in UTC, which is these households' zone. It stays the same if a run crosses midnight. */
export const day = (ahead) => new Date(loaded + ahead * 24 * HOUR).toISOString().slice(0, 10);
export const slot = (task, ahead, mins = 60) => ({ task, when: `${day(ahead)}T16:00:00Z`, mins });

/** The owner of a new workspace. */
export async function newFamily(url) {
  const call = await newOwner(url);
  const status = (negotiation_id) => call("negotiation_status", { negotiation_id });
  const reaches = (wanted, id) => until(() => status(id), (now) => now.status === wanted);
  const addEvent = (title, { when, mins }, marks) => call("add_calendar_event", { title, start: when, minutes: mins, ...marks });
  return {
    call,
    status,
    reaches,
    addEvent,
    refusal: (name, input) => call(name, input).then(() => undefined, ({ cause }) => cause.code),
    events: async () => (await call("list_calendar", { from: day(0), to: day(15) })).events,
    balance: async () => (await call("ledger")).balances[0].balance,
    /** Asks for cover of a new event, and resolves to the negotiation's id. */
    async ask(run) {
      await addEvent("Maya's soccer", run);
      return (await call("find_help", { activity: "soccer", date: run.when.slice(0, 10) })).negotiation_id;
    },
    /** Waits for a proposal and says yes. Resolves to the status that showed it. */
    async approve(id) {
      const shown = await reaches("proposal_ready", id);
      await call("respond_to_proposal", { proposal_id: shown.proposal.proposal_id, approve: true });
      return shown;
    },
  };
}

/** A new peer that swaps cards with the family. When the test ends, all that it was sent must fit the schema. */
export async function addPeer(t, family, { name = "The Okafors", versions } = {}) {
  const peer = await Peer.start({ versions });
  t.after(() => {
    peer.stop();
    for (const { body } of peer.posts) assert.ok(fitsSchema(JSON.parse(body)), body);
  });
  peer.trust(family.card);
  await family.call("add_peer", { name, ...peer.card });
  return peer;
}

export async function pair(t, server, options) {
  const family = await newFamily(server.url);
  await family.call("set_household", { name: "The Ahmads", time_zone: "UTC" });
  family.card = await family.call("get_peer_card");
  return { family, peer: await addPeer(t, family, options) };
}
