// A household asks another on the same host for cover, and on each side two requests race to say yes.

import { until } from "../until.js";
import { API } from "../wire.js";

/** A household declines a peer that asks more than 20 times in a day. */
export const mostRounds = 18;

export const effects = {
  household: "SELECT workspace_id, workspace_id FROM households",
  peer: "SELECT workspace_id, workspace_id FROM household_peers",
  event: "SELECT workspace_id, series->>'title' FROM household_events",
  negotiation: "SELECT workspace_id, id FROM household_negotiations",
};

export const uses = {
  agreement: "SELECT workspace_id, id FROM household_negotiations WHERE status = 'agreed' AND binding IS NOT NULL",
  "favour owed": "SELECT workspace_id, workspace_id FROM household_ledger, generate_series(1, -change)",
  "favour earned": "SELECT workspace_id, workspace_id FROM household_ledger, generate_series(1, change)",
};

export async function round(client, asker, number) {
  asker.helper ??= await pairWithHelper(client, asker);
  const { helper } = asker;
  const date = new Date(Date.now() + (2 + 2 * number) * 86_400_000).toISOString().slice(0, 10);

  await addEvent(client, helper, `${date}T08:00`);
  for (const hour of [10, 12, 14]) await addEvent(client, asker, `${date}T${hour}:00`);
  const { event_id } = await addEvent(client, asker, `${date}T16:00`);
  await client.write(asker, "find_help", { activity: "cover", date, event_id });

  const asked = await approveNext(client, asker, "favour owed");
  const helped = await approveNext(client, helper, "favour earned");
  await reaches("agreed", client, asker, asked);
  await reaches("agreed", client, helper, helped);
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

function addEvent(client, workspace, start) {
  const title = workspace.mark();
  return client.write(workspace, "add_calendar_event", { title, start, minutes: 60 }, [["event", title]]);
}

/** Resolves to the negotiation's id. */
async function approveNext(client, workspace, ledgerLine) {
  const { negotiation_id, proposal: { proposal_id } } = await reaches("proposal_ready", client, workspace);
  const agreed = [
    ["approval", proposal_id],
    ["spent approval", proposal_id],
    ["negotiation", negotiation_id],
    ["agreement", negotiation_id],
    [ledgerLine, workspace.id],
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
