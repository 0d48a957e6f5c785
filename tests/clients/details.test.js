// Every detail of a card and every message carries a marker word. It is then looked for wherever the server speaks.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { connect } from "../support/assistant.js";
import { addPeer, pair, slot } from "../support/between-family.js";
import { linkIn, startMailpit } from "../support/mailpit.js";
import { Server } from "../support/server.js";
import { until } from "../support/until.js";

const MARKER = /zq(Maya|Elm|12 |07700|No |Inhaler|Side|Will)/;
const CARD = { children: "zqMaya", place: "zqElm Primary", bring_to: "zq12 Elm Street", phone: "zq07700 900123", notes: "zqNo nuts" };
const SOCCER = slot("soccer run", 3);

/** Stands in for the chooser and for a webhook, and keeps all that they are sent. */
async function startListener(t) {
  const heard = [];
  const listener = createServer(async (request, response) => {
    heard.push(`${request.url} ${JSON.stringify(request.headers)} ${await text(request)}`);
    response.writeHead(request.url === "/hook" ? 200 : 429).end();
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  t.after(() => listener.close().closeAllConnections());
  return { url: `http://127.0.0.1:${listener.address().port}`, heard };
}

test("no detail is on the wire before agreement, and none ever reaches another family, a guest, the log, mail, a webhook or the chooser", async (t) => {
  const [mailpit, listener] = [await startMailpit(), await startListener(t)];
  t.after(() => mailpit.signal("SIGKILL"));
  const chooser = { CARRYOVER_CHOOSER: "claude", AWS_REGION: "us-east-1", AWS_BEARER_TOKEN_BEDROCK: "made-up", AWS_ENDPOINT_URL_BEDROCK_RUNTIME: listener.url };
  const server = await Server.start({ ...mailpit.settings, ...chooser, CARRYOVER_PRIVATE_PEERS: "allow", CARRYOVER_LOG_FORMAT: "json", RUST_LOG: "trace" }, { keepsLog: true });
  t.after(() => server.stop());
  const { family, peer } = await pair(t, server);
  const other = await addPeer(t, family, { name: "The Novaks" });
  await family.call("set_webhook", { url: `${listener.url}/hook` });
  await family.call("set_email", { address: "priya@example.com" });
  await fetch(linkIn(await mailpit.next(), "confirm"), { method: "POST" });
  const { client, call } = await connect(server.url, (await family.call("create_token", { name: "Helper" })).token);
  t.after(() => client.close());

  const { event_id } = await call("add_calendar_event", { title: "zqMaya's soccer", start: SOCCER.when, minutes: 60, handover: CARD });
  const date = SOCCER.when.slice(0, 10);
  const { url: link } = await call("create_cover_link", { event_id, date, name: "Gran" });
  const guestSaw = [await (await fetch(link, { method: "POST", body: new URLSearchParams({ _operation: "respond_to_proposal", approve: true }) })).text()];
  const { negotiation_id } = await call("find_help", { activity: "soccer", date });
  const { thread } = await peer.next("request");
  await peer.counter(thread, null);
  await other.counter((await other.next("request")).thread, slot("music run", 5));
  await family.approve(negotiation_id);
  await peer.next("accept", thread);
  assert.doesNotMatch(JSON.stringify(peer.posts), MARKER);

  await peer.accept(thread);
  assert.deepEqual((await peer.next("handover", thread)).card, CARD);
  await call("set_handover", { event_id, handover: { ...CARD, notes: "zqInhaler" } });
  await call("report_run", { negotiation_id, message: "zqSide gate" });
  await peer.next("note", thread);
  await peer.followUp(thread, "note", { run: SOCCER.when, text: "zqWill do" });
  assert.equal((await call("negotiation_status", { negotiation_id })).messages.length, 2);
  await other.next("decline");

  const mails = [];
  while (!mails.at(-1)?.Subject.includes("a message about a run")) mails.push(await mailpit.next());
  await until(() => listener.heard.some((request) => request.includes("a message about a run")));
  const { url: feed } = await family.call("create_cover_feed");
  for (const address of [link, `${link}/cover.ics`]) guestSaw.push(await (await fetch(address)).text());
  const published = (await (await fetch(feed)).text()).replaceAll("zqMaya's soccer", "");
  const history = await family.call("list_history");

  const places = {
    "the other family": [other.posts, /soccer run/],
    "the guest": [guestSaw, /This is off/],
    "the log": [server.log, /set_handover/],
    mail: [mails, /Carryover/],
    "the chooser and the webhook": [listener.heard, /converse.*soccer run/],
    "the feed": [published, /covered by the Okafors/],
    "the history": [JSON.stringify(history).replaceAll("zqMaya's soccer", ""), /sent a message/],
  };
  for (const [place, [said, proof]] of Object.entries(places)) {
    assert.match(JSON.stringify(said), proof, `nothing came to ${place}`);
    assert.equal(JSON.stringify(said).match(new RegExp(`${MARKER.source}.{0,100}`))?.[0], undefined, place);
  }
});
