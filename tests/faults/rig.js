// Two replicas on one Postgres. The first reaches it through a proxy, and clients reach the second through another.
// So a dead Postgres hangs up on one replica and refuses the other, and each has a neighbour that a cut spares.

import pg from "pg";
import { Postgres } from "../support/postgres.js";
import { Server } from "../support/server.js";
import { Proxy } from "./proxy.js";
import { PUBLIC_URL } from "./wire.js";

export function startReplica(DATABASE_URL) {
  return Server.start({ DATABASE_URL, CARRYOVER_SECRET: "the fault suite's secret", CARRYOVER_PUBLIC_URL: PUBLIC_URL, RUST_LOG: "error" });
}

/** Runs `work` with a connection of its own. */
export async function connected(url, work) {
  const database = new pg.Client(url);
  await database.connect();
  try {
    return await work(database);
  } finally {
    await database.end();
  }
}

/** Returns a function that takes something to `stop` when the test ends. The last taken is stopped first. */
export function keeper(t) {
  const kept = [];
  t.after(async () => {
    for (const each of kept.toReversed()) await each.stop();
  });
  return (each) => {
    kept.push(each);
    return each;
  };
}

/** `startPostgres` resolves to something with a `url` and a `port` on 127.0.0.1, which can `stop`. */
export async function startRig(t, startPostgres = () => Postgres.start()) {
  const keep = keeper(t);
  const postgres = keep(await startPostgres());
  const databaseProxy = keep(await Proxy.start(postgres.port));
  const proxied = Object.assign(new URL(postgres.url), { port: databaseProxy.port });
  const replicas = [keep(await startReplica(proxied.href)), keep(await startReplica(postgres.url))];
  const clientProxy = keep(await Proxy.start(replicas[1].port));
  return { postgres, replicas, databaseProxy, clientProxy, ports: [replicas[0].port, clientProxy.port] };
}
