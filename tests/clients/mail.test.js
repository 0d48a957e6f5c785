// Email, as a real SMTP server receives it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startGoal } from "../support/goals.js";
import { linkIn, startMailpit } from "../support/mailpit.js";
import { newHelper, newOwner } from "../support/owner.js";
import { Server } from "../support/server.js";
import { until } from "../support/until.js";

async function mailing(t) {
  const mailpit = await startMailpit();
  t.after(() => mailpit.signal("SIGKILL"));
  const server = await Server.start(mailpit.settings);
  t.after(() => server.stop());
  const owner = await newOwner(server.url);
  const [helper, channel] = [await newHelper(server.url, owner), async () => (await owner("list_channels")).channels[0]];
  return {
    mailpit,
    server,
    owner,
    channel,
    fails: (words) => until(async () => (await channel()).failure?.includes(words)),
    async confirmed() {
      await owner("set_email", { address: "priya@example.com" });
      await fetch(linkIn(await mailpit.next(), "confirm"), { method: "POST" });
    },
    async news() {
      const model = await startGoal(helper, { goal: "Collect Maya from Elm Park" });
      await model.write("stop", { reason: "Maya is ill" });
      return model.goal.url;
    },
  };
}

test("an address gets nothing but one request until it is confirmed, and then news until one click stops it", async (t) => {
  const { mailpit, owner, channel, news } = await mailing(t);
  await owner("set_person", { name: "Buy pills" });
  const { channel_id } = await owner("set_email", { address: "priya@example.com" });
  const request = await mailpit.next();
  assert.deepEqual([request.Subject, request.To], ["Carryover: Confirm your email address", [{ Name: "", Address: "priya@example.com" }]]);
  assert.doesNotMatch(JSON.stringify(request), /pills/);

  // Mail scanners open links too.
  for (const action of ["confirm", "stop"]) assert.equal((await fetch(linkIn(request, action))).status, 200);
  await assert.rejects(owner("test_channel", { channel_id }), ({ cause }) => cause.code === "unconfirmed");
  await fetch(linkIn(request, "confirm"), { method: "POST" });

  const url = await news();
  const mail = await mailpit.next();
  assert.equal(mail.Subject, "Carryover: A goal was stopped unfinished");
  assert.ok(mail.Text.includes(url));
  assert.doesNotMatch(JSON.stringify(mail), /Maya|Elm Park/);

  assert.deepEqual(mail.headers["List-Unsubscribe-Post"], ["List-Unsubscribe=One-Click"]);
  const oneClick = () => fetch(mail.headers["List-Unsubscribe"][0].slice(1, -1), { method: "POST", body: new URLSearchParams("List-Unsubscribe=One-Click") });
  assert.deepEqual([(await oneClick()).status, (await oneClick()).status], [200, 200]);
  assert.equal(await channel(), undefined);
  assert.equal((await fetch(linkIn(request, "confirm"), { method: "POST" })).status, 404);
  assert.deepEqual(await mailpit.unread(), []);
});

test("what a person typed stays text in a mail's headers", async (t) => {
  const { mailpit, owner, confirmed, news } = await mailing(t);
  await confirmed();
  for (const name of ['Pri" <b@example.com>, "ya', "Priya\r\nBcc: b@example.com", "פריה \\ (😀)"]) {
    const { person } = await owner("set_person", { name });
    await news();
    const { To, Cc, Bcc, HTML } = await mailpit.next();
    assert.deepEqual([To, Cc ?? [], Bcc ?? [], HTML], [[{ Name: person, Address: "priya@example.com" }], [], [], ""]);
  }
  await assert.rejects(owner("set_email", { address: "a@example.com\r\nBcc: b@example.com" }), ({ cause }) => cause.field === "address");
});

test("nobody can be pestered with requests to confirm, from however many workspaces", async (t) => {
  const { mailpit, server, owner } = await mailing(t);
  const ask = async (who, address) => who("set_email", { address }).then(async () => (await mailpit.next()) && "sent", ({ cause }) => cause.code);
  const outcomes = [];
  for (const address of ["ada@example.com", "A.da@example.com", "ada+1@example.com", "ada+2@example.com"]) outcomes.push(await ask(await newOwner(server.url), address));
  for (const user of "abcdef") outcomes.push(await ask(owner, `${user}@example.com`));
  assert.deepEqual(outcomes, [...Array(3).fill("sent"), "rate_limited", ...Array(5).fill("sent"), "rate_limited"]);
});

test("a mail that is refused is dropped, one that is put off or unanswered is sent later, and each failure is shown", async (t) => {
  const { mailpit, server, channel, fails, confirmed, news } = await mailing(t);
  await confirmed();
  await mailpit.refuse(550);
  await news();
  await fails("refused it, with code 550");

  await mailpit.refuse(451);
  const later = await news();
  await fails("asked us to wait, with code 451");
  await mailpit.refuse();
  await server.restartAfter(1);
  assert.ok((await mailpit.next()).Text.includes(later));
  await until(async () => !(await channel()).failure);

  mailpit.signal("SIGSTOP");
  const last = await news();
  await fails("took too long");
  mailpit.signal("SIGCONT");
  await server.restartAfter(1);
  assert.ok((await mailpit.next()).Text.includes(last));
  assert.deepEqual(await mailpit.unread(), []);
});

test("a server with no mail settings says so", async (t) => {
  const server = await Server.start();
  t.after(() => server.stop());
  await assert.rejects((await newOwner(server.url))("set_email", { address: "priya@example.com" }), /must set CARRYOVER_SMTP_URL/);
});
