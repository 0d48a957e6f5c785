// The largest things that the limits allow.

import { randomFillSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { crc32, deflateSync } from "node:zlib";
import { briefingRunner } from "../support/assistant.js";
import { startGoal } from "../support/goals.js";

export const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
export const day = (days) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);
export const fresh = (input) => ({ ...input, request_id: crypto.randomUUID() });

const PROSE = "The authority invites tenders for the supply, delivery and upkeep of the services described. ";

/** 50,000 rows are 18 MB. */
export function tenders(count) {
  const row = (n) => `ref-${n},Framework ${n} for roofing,Council ${n % 300},£${10_000 + n},${day(10 + (n % 200))},"${PROSE.repeat(3)}"`;
  return ["Reference,Title,Buyer,Value,Deadline,Description", ...times(count, row)].join("\r\n");
}

/** A PNG of 13 megapixels, in base64. Noise in nearly half of its rows brings it to 18 MB. */
export function photo() {
  const [width, height, noisy] = [4160, 3120, 1440];
  const rows = Buffer.alloc(height * (1 + 3 * width));
  for (let row = 0; row < noisy; row += 1) randomFillSync(rows, row * (1 + 3 * width) + 1, 3 * width);
  const word = (number) => Buffer.from(number.toString(16).padStart(8, "0"), "hex");
  function chunk(type, ...data) {
    const body = Buffer.concat([Buffer.from(type), ...data]);
    return [word(body.length - type.length), body, word(crc32(body))];
  }
  const header = chunk("IHDR", word(width), word(height), Buffer.of(8, 2, 0, 0, 0));
  const chunks = [...header, ...chunk("IDAT", deflateSync(rows)), ...chunk("IEND")];
  return Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), ...chunks]).toString("base64");
}

export function calendar(count, lines) {
  const start = day(-60).replaceAll("-", "");
  const event = (n) => `BEGIN:VEVENT\r\nUID:${n}\r\nSUMMARY:Event ${n}\r\nDTSTART:${start}T${10 + (n % 10)}0000Z\r\n${lines}\r\nEND:VEVENT\r\n`;
  return `BEGIN:VCALENDAR\r\nVERSION:2.0\r\n${times(count, event).join("")}END:VCALENDAR\r\n`;
}

/** Fifty sources with that text, all checked. Returns its path, and the step that writes the draft. */
export async function briefing(owner, text) {
  for (let n = 0; n < 50; n += 1) await owner("save_source", fresh({ title: `Note ${n}`, text }));
  const started = await owner("start_briefing", fresh({}));
  const runner = briefingRunner(owner, "Bench", started);
  await runner.takeOver();
  for (let n = 0; n < 50; n += 1) await runner.work("check_next_source");
  const prepare = () => runner.takeOver().then(() => runner.work("prepare_briefing"));
  return { path: `/briefings/${started.briefing.id}`, prepare };
}

export async function askQuestions(owner, count) {
  for (let n = 0; n < count; n += 1) {
    const model = await startGoal(owner);
    await model.write("commit", { title: "Choose" });
    await model.write("yield", { summary: "Stuck", question: `Oak or ash for shelf ${n}?` });
  }
}

/** A host of our own on that loopback address. With no body, it never answers. */
export async function host(address, body) {
  const served = { count: 0 };
  const server = createServer((_, response) => {
    served.count += 1;
    if (body) response.end(body);
  });
  await once(server.listen(0, address).unref(), "listening");
  server.on("connection", (socket) => socket.unref());
  return Object.assign(served, { url: `http://${address}:${server.address().port}` });
}
