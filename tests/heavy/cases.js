// Each case sets its data up, and returns the load. `single` marks one request, and `stranger`
// requests with no valid credential. A load checks its answers, and may return a remark.

import assert from "node:assert/strict";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { spread, timed } from "../support/timing.js";
import { askQuestions, briefing, calendar, day, fresh, host, photo, tenders, times } from "./data.js";

const all = (items, work) => Promise.all(items.map(work));
const zeros = (megabytes) => `[${"0,".repeat(megabytes * 500_000)}0]`;
const forged = (owner) => `co1_${owner.headers.cookie.split("_")[1]}_${"0".repeat(64)}`;

/** For data that loads only read, and that takes long to make. */
function shared(make) {
  let made;
  return (site) => (made ??= site.owner().then(async (owner) => Object.assign(owner, { made: await make(owner) })));
}

const preview = async (owner, rows) => (await owner("preview_import", { name: "all.csv", content: tenders(rows) })).preview;
const confirm = async (owner, { digest }) => (await owner("confirm_import", fresh({ digest }))).added;
const drafted = (text) => async (owner) => {
  const made = await briefing(owner, text);
  return made.prepare().then(() => made);
};
const importCalendar = (lines) => (owner) => owner("import_calendar", { name: "Ours", ics: calendar(20_000, `RRULE:FREQ=DAILY\r\n${lines}`) });

const SHORT_LINES = "- a\n".repeat(25_000);
const longProse = shared(drafted("Bring the tables to the west door.\n\n".repeat(2_777)));
const shortLines = shared(drafted(SHORT_LINES));
const longEvents = shared(importCalendar("DURATION:P30D"));
const fullDesk = shared((owner) => owner("import_opportunities", { name: "all.csv", content: tenders(50_000) }));

async function subscribed(site, workspaces, url) {
  const owners = await site.owners(workspaces);
  async function each(name, more) {
    for (let n = 0; n < 20; n += 1) {
      for (const owner of owners) await owner(name, { name: `Calendar ${n}`, ...more });
    }
  }
  return { owners, subscribe: () => each("subscribe_calendar", { url }), remove: () => each("remove_calendar") };
}

const addingPhotos = (count) => async (site) => {
  const [owners, image] = [await site.owners(count, (owner) => owner("create_project", fresh({ title: "Lamp", steps: ["Open it"] }))), photo()];
  async function add(owner) {
    const { id, revision } = owner.made.project;
    assert.ok((await owner("add_photo", fresh({ project_id: id, expected_revision: revision, image }))).photo_id);
  }
  return async () => void (await all(owners, add));
};

export const CASES = {
  "19 MB of zeros from a stranger": {
    stranger: true,
    async prepare(site) {
      const bearer = { authorization: `Bearer ${forged(await site.owner())}` };
      const call = (list) => `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"save_source","arguments":{"text":${list}}}}`;
      const bodies = [["/api/v1/preview_import", `{"name":"t","content":${zeros(19)}}`], ["/mcp", call(zeros(1.9))]];
      return async () => {
        const took = [];
        for (const [path, body] of bodies) {
          for (const headers of [{}, bearer]) {
            const [time, response] = await timed(() => fetch(site.url + path, { method: "POST", headers, body }));
            assert.equal(response.status, 401);
            took.push(time);
          }
        }
        return `refused within ${Math.max(...took).toFixed(0)} ms`;
      };
    },
  },

  "52 long reviews left unread": {
    async prepare(site) {
      const owner = await longProse(site);
      return async () => {
        const sockets = await all(times(52, String), () => owner.ask(`${owner.made.path}/review`));
        await setTimeout(12_000);
        sockets.forEach((socket) => socket.destroy());
      };
    },
  },

  "writing a draft of 1,250,000 lines": {
    single: true,
    prepare: async (site) => {
      const { prepare } = await briefing(await site.owner(), SHORT_LINES);
      return async () => assert.ok((await prepare()).briefing.draft.truncated);
    },
  },

  "two reviews of that draft": {
    single: true,
    async prepare(site) {
      const owner = await shortLines(site);
      return async () => `${Math.max(...(await all([1, 2], () => owner.get(`${owner.made.path}/review`)))) >> 10} KB a page`;
    },
  },

  "previewing 50,000 tenders": {
    single: true,
    prepare: (site) => site.owner().then((owner) => async () => assert.equal((await preview(owner, 50_000)).report.added, 50_000)),
  },

  "importing 50,000 tenders of 100 columns": {
    single: true,
    async prepare(site) {
      const [owner, others] = [await site.owner(), times(98, (n) => `C${n}`)];
      const content = [`Reference,Title,${others}`, ...times(50_000, (n) => `r${n},Job ${n},${others}`)].join("\n");
      return async () => assert.equal((await owner("import_opportunities", { name: "wide.csv", content })).added, 50_000);
    },
  },

  "eight imports of 50,000 tenders": {
    async prepare(site) {
      const owners = await site.owners(8, (owner) => preview(owner, 50_000));
      owners.forEach((owner) => (owner.turnedAway = 0));
      return async () => {
        await all(owners, async (owner) => assert.equal(await confirm(owner, owner.made), 50_000));
        return `told to come back ${owners.reduce((sum, owner) => sum + owner.turnedAway, 0)} times`;
      };
    },
  },

  "a photo of 13 megapixels": { single: true, prepare: addingPhotos(1) },

  "eight such photos": { prepare: addingPhotos(8) },

  "importing 20,000 daily events": {
    single: true,
    prepare: (site) => site.owner().then((owner) => async () => assert.equal((await importCalendar("DURATION:PT1H")(owner)).events, 20_000)),
  },

  "listing 20,000 daily events of 30 days": {
    single: true,
    async prepare(site) {
      const owner = await longEvents(site);
      return async () => assert.equal((await owner("list_calendar", { from: day(0), to: day(365) })).events.length, 50);
    },
  },

  "a profile, a set of gates and its undoing on 50,000 tenders": {
    single: true,
    async prepare(site) {
      const owner = await site.owner();
      await owner("import_opportunities", { name: "all.csv", content: tenders(50_000) });
      const edit = async (name, input) => owner(name, { ...input, expected_revision: (await owner("read_evidence", {})).revision, request_id: crypto.randomUUID() });
      await edit("save_gate_set", { name: "Usual", gates: ["Turnover at least £1m", "Certificates includes ISO 9001"], effort_hours: 8 });
      return async () => {
        const { triage_id } = await edit("apply_gate_set", { name: "Usual", all_unassessed: true });
        assert.match((await owner("undo_triage", { triage_id })).summary, /of 50000 tenders/);
        assert.match((await edit("set_profile", { words: times(50, (n) => `unheard${n}`) })).summary, /50000 tenders outside/);
      };
    },
  },

  "four downloads of 50,000 tenders": {
    single: true,
    async prepare(site) {
      const owner = await fullDesk(site);
      return () => all(times(4, String), async () => assert.ok((await owner.get("/pursuits/opportunities.csv")) > 18e6)).then(() => {});
    },
  },

  "three workspaces reloading such a week": {
    async prepare(site) {
      const owners = await site.owners(3, importCalendar("DURATION:PT1H"));
      return async () => {
        const [until, took] = [Date.now() + 10_000, []];
        await all(owners, async (owner) => {
          while (Date.now() < until) took.push((await timed(() => owner.get("/household/calendar")))[0]);
        });
        return spread(took);
      };
    },
  },

  "26 workspaces with 20 calendars that hang": {
    async prepare(site) {
      const hanging = await host("127.0.0.2");
      const { subscribe, remove } = await subscribed(site, 26, hanging.url);
      return async () => {
        await subscribe();
        await setTimeout(12_000);
        assert.ok(hanging.count >= 26);
        await remove();
      };
    },
  },

  "a hanging webhook and 600 questions": {
    async prepare(site) {
      const [hanging, owner] = [await host("127.0.0.3"), await site.owner()];
      await owner("set_webhook", { url: hanging.url });
      await askQuestions(owner, 600);
      return async () => {
        // This forgets the last failure, and makes all that it put off due again.
        await owner("set_webhook", { url: hanging.url });
        await setTimeout(12_000);
        assert.match((await owner("list_channels")).channels[0].failure, /took too long/);
        await owner("remove_webhook");
      };
    },
  },

  "20 workspaces with 20 feeds of 9.6 MB": {
    async prepare(site) {
      const healthy = await host("127.0.0.4", Buffer.from(calendar(1000, `DESCRIPTION:${"x".repeat(9_500)}`)));
      const { owners, subscribe, remove } = await subscribed(site, 20, healthy.url);
      const isRead = ({ description }) => description.startsWith("Read 1000 events");
      return async () => {
        await subscribe();
        await setTimeout(20_000);
        const read = (await all(owners, async (owner) => (await owner("list_history", { limit: 200 })).history)).flat().filter(isRead);
        await remove();
        assert.ok(read.length > 0);
        return `${read.length} read in 20 s`;
      };
    },
  },

  "24 made-up refresh tokens during an import": {
    async prepare(site) {
      const [owner] = await site.owners(1, (owner) => preview(owner, 10_000));
      const client = JSON.stringify({ redirect_uris: ["http://127.0.0.1/callback"], token_endpoint_auth_method: "none" });
      const { client_id } = await (await fetch(`${site.url}/oauth/register`, { method: "POST", body: client })).json();
      const body = new URLSearchParams({ grant_type: "refresh_token", refresh_token: `${forged(owner)}.x`, client_id });
      return async () => {
        const importing = confirm(owner, owner.made);
        await setTimeout(300);
        const refusing = all(times(24, String), async () => (await fetch(`${site.url}/oauth/token`, { method: "POST", body })).json());
        const [ready] = await timed(async () => assert.equal((await fetch(`${site.url}/readyz`)).status, 200));
        for (const { error } of await refusing) assert.equal(error, "invalid_grant");
        assert.equal(await importing, 10_000);
        return `/readyz in ${ready.toFixed(0)} ms`;
      };
    },
  },

  "20 exports cancelled": {
    single: true,
    async prepare(site) {
      const owner = await fullDesk(site);
      return async () => {
        for (let n = 0; n < 20; n += 1) {
          const socket = await owner.ask("/export");
          // Every other one while it is still being written.
          await (n % 2 ? setTimeout(200) : once(socket, "data"));
          socket.destroy();
        }
      };
    },
  },

  "four exports stalled": {
    async prepare(site) {
      const [owner, other] = [await fullDesk(site), await site.owner()];
      return async () => {
        const sockets = await all(times(4, String), () => owner.ask("/export"));
        await setTimeout(5_000);
        const [time] = await timed(() => other.get("/export"));
        sockets.forEach((socket) => socket.destroy());
        return `another's took ${time.toFixed(0)} ms, after ${other.turnedAway} refusals`;
      };
    },
  },

  "pages beside 1,000 questions": {
    async prepare(site) {
      const [owner] = await site.owners(1, (owner) => askQuestions(owner, 1000));
      return async () => {
        const took = [];
        for (let n = 0; n < 100; n += 1) took.push((await timed(() => owner.get("/workshop")))[0]);
        return spread(took);
      };
    },
  },
};
