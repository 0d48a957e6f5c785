// How long find_help takes over MCP with 5,000 events on the calendar and ten families to ask.

import assert from "node:assert/strict";
import { connect } from "../support/assistant.js";
import { newOwner } from "../support/owner.js";
import { Server } from "../support/server.js";
import { spread, timed } from "../support/timing.js";

const [EVENTS, FAMILIES, CALLS, STANDING_CALLS] = [5000, 10, 100, 10];
const day = (days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);

function calendar(weekly) {
  const events = Array.from({ length: EVENTS }, (_, n) => {
    const start = `${day((n % 730) - (n < weekly ? 730 : 365)).replaceAll("-", "")}T${String(8 + (n % 12)).padStart(2, "0")}0000`;
    const rule = n < weekly ? "RRULE:FREQ=WEEKLY\r\n" : "";
    return `BEGIN:VEVENT\r\nUID:${n}\r\nSUMMARY:Meeting ${n}\r\nDTSTART;TZID=Europe/London:${start}\r\nDURATION:PT1H\r\n${rule}END:VEVENT\r\n`;
  });
  return `BEGIN:VCALENDAR\r\nVERSION:2.0\r\n${events.join("")}END:VCALENDAR\r\n`;
}

async function household(server, name) {
  const owner = await newOwner(server.url);
  await owner("set_household", { name, time_zone: "Europe/London" });
  return owner;
}

const server = await Server.start();
try {
  for (const weekly of [250, EVENTS]) {
    const owner = await household(server, "Asker");
    for (let n = 0; n < FAMILIES; n += 1) {
      await (await household(server, `Family ${n}`))("accept_invite", { invite: (await owner("invite_household")).invite });
    }
    assert.equal((await owner("import_calendar", { name: "Ours", ics: calendar(weekly) })).events, EVENTS);
    const { client, call } = await connect(server.url, (await owner("create_token", { name: "Bench" })).token);

    const times = [];
    for (let n = 1; n <= CALLS; n += 1) {
      await call("add_calendar_event", { title: "Soccer", start: `${day(n)}T16:00`, minutes: 60 });
      const [time, { negotiation_id, families }] = await timed(() => call("find_help", { activity: "soccer", date: day(n) }));
      times.push(time);
      assert.equal(families.length, FAMILIES);
      // One parent asks one thing at a time, so each request is seen to its end.
      while ((await call("negotiation_status", { negotiation_id })).status === "negotiating");
      await call("cancel_cover", { negotiation_id });
    }
    console.log(`find_help, ${EVENTS} events of which ${weekly} repeat: ${spread(times)}`);

    const { event_id } = await call("add_calendar_event", { title: "Swimming", start: `${day(1)}T18:00`, minutes: 60, repeat: "weekly" });
    const standing = [];
    for (let n = 0; n < STANDING_CALLS; n += 1) {
      const [time, { negotiation_id, ask }] = await timed(() => call("find_help", { activity: "swimming", event_id, date: day(1), repeat_until: day(358) }));
      standing.push(time);
      assert.equal(ask.dates.length, 52);
      while ((await call("negotiation_status", { negotiation_id })).status === "negotiating");
      await call("cancel_cover", { negotiation_id });
    }
    console.log(`find_help for 52 weeks, likewise: ${spread(standing)}`);
    await client.close();
  }
} finally {
  await server.stop();
}
