// A household asks another on the same host for cover, and on each side two requests race to say yes.
// The card follows the yes, and so does an edit to it. Some cover is standing, and another run goes to a guest.

import { daysOn } from "../../support/household.js";
import { until } from "../until.js";
import { API, GUEST } from "../wire.js";

/** A household declines a peer that asks more than 20 times in a day. */
export const mostRounds = 18;
const ROUNDS_PER_STANDING_COVER = 6;
const STANDING_RUNS = 3;

export const effects = {
  household: "SELECT workspace_id, workspace_id FROM households",
  peer: "SELECT workspace_id, workspace_id FROM household_peers",
  event: "SELECT workspace_id, series->>'title' FROM household_events",
  negotiation: "SELECT workspace_id, id FROM household_negotiations",
  card: "SELECT workspace_id, handover->>'children' FROM household_events WHERE handover IS NOT NULL",
  "card received": `SELECT workspace_id, state->'cover'->'their_card'->>'children' FROM household_negotiations
                    WHERE state->'cover'->'their_card' <> 'null'`,
  message: "SELECT workspace_id, said->'report'->>'note' FROM household_negotiations, jsonb_array_elements(state->'cover'->'said') said",
};

export const uses = {
  agreement: "SELECT workspace_id, id FROM household_negotiations WHERE status = 'agreed' AND binding IS NOT NULL",
  "favour owed": "SELECT workspace_id, workspace_id FROM household_ledger, generate_series(1, -change)",
  "favour earned": "SELECT workspace_id, workspace_id FROM household_ledger, generate_series(1, change)",
};

export async function round(client, asker, number) {
  asker.helper ??= await pairWithHelper(client, asker);
  const { helper } = asker;
  const day = 2 + 2 * number;
  const date = daysOn(day);

  await addEvent(client, helper, `${date}T08:00`);
  for (const hour of [10, 12]) await addEvent(client, asker, `${date}T${hour}:00`);
  await askGuest(client, asker, date, await addEvent(client, asker, `${date}T14:00`));

  const handover = { children: "Not yet known" };
  const isStanding = number % ROUNDS_PER_STANDING_COVER === 1;
  const runs = isStanding ? STANDING_RUNS : 1;
  const event_id = await addEvent(client, asker, `${date}T${isStanding ? 18 : 16}:00`, { handover, repeat: isStanding ? "weekly" : "none" });
  await client.write(asker, "find_help", { activity: "cover", date, event_id, repeat_until: isStanding ? daysOn(day + 7 * (runs - 1)) : undefined });

  const asked = await approveNext(client, asker, Array(runs).fill(["favour owed", asker.id]));
  const helped = await approveNext(client, helper, Array(runs).fill(["favour earned", helper.id]));
  await reaches("agreed", client, asker, asked);
  await reaches("agreed", client, helper, helped);
  await hasCard(client, helper, helped, handover);

  // No mark, since the helper is meant to see it.
  const children = `${asker.mark()}shared`;
  const sent = [["card", children], ["card received", children, helper], ["notice", `cover_card ${helped}`, helper]];
  await client.write(asker, "set_handover", { event_id, handover: { children } }, sent);
  await hasCard(client, helper, helped, { children });
}

async function askGuest(client, asker, date, event_id) {
  // A replay never shows the link.
  let link = {};
  while (!link.url) link = await client.write(asker, "create_cover_link", { event_id, date, name: "Gran" });
  const { negotiation_id } = link;
  const asGuest = (name, fields, effects) => client.write(asker, name, { path: new URL(link.url).pathname, ...fields }, effects, { via: GUEST });

  await asGuest("respond_to_proposal", { approve: true });
  await approveNext(client, asker, [], negotiation_id);
  const message = asker.mark();
  await asGuest("report_run", { date, message }, [["message", message], ["notice", `cover_word ${negotiation_id}`]]);
}

async function pairWithHelper(client, asker) {
  const helper = await client.openWorkspace();
  const asOwner = (workspace, name, input, effects) => client.write(workspace, name, input, effects, { via: API });
  await asOwner(asker, "set_household", { name: "The Ahmads", time_zone: "UTC" }, [["household", asker.id]]);
  await asOwner(helper, "set_household", { name: "The Parks", time_zone: "UTC" }, [["household", helper.id]]);

  // A replay never shows the invitation.
  let invite;
  while (!invite) ({ invite } = await asOwner(asker, "invite_household", {}));
  await asOwner(helper, "accept_invite", { invite }, [["peer", helper.id], ["peer", asker.id, asker]]);
  client.journal.pairs.push([asker.id, helper.id]);
  return helper;
}

/** Resolves to its id. */
async function addEvent(client, workspace, start, more = {}) {
  const title = workspace.mark();
  return (await client.write(workspace, "add_calendar_event", { title, start, minutes: 60, ...more }, [["event", title]])).event_id;
}

/** Resolves to the negotiation's id. */
async function approveNext(client, workspace, favours, id) {
  const { negotiation_id, proposal: { proposal_id } } = await reaches("proposal_ready", client, workspace, id);
  const agreed = [
    ["approval", proposal_id],
    ["spent approval", proposal_id],
    ["negotiation", negotiation_id],
    ["agreement", negotiation_id],
    ["notice", `cover_outcome ${negotiation_id}`],
    ...favours,
  ];
  await client.race(workspace, "respond_to_proposal", { proposal_id, approve: true }, agreed, {});
  return negotiation_id;
}

function reaches(wanted, client, workspace, negotiation_id) {
  return until(`a negotiation in ${workspace.id} is ${wanted}`, async () => {
    const now = await client.read(workspace, "negotiation_status", { negotiation_id });
    return now.status === wanted && now;
  });
}

function hasCard(client, helper, negotiation_id, { children }) {
  return until(`${helper.id} has the card`, async () => (await client.read(helper, "negotiation_status", { negotiation_id })).handover?.children === children);
}
