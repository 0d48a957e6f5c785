// Compares the clients' journal with the database, read as a superuser so that no policy hides a row.

import { until } from "./until.js";
import { WORKLOADS } from "./workloads/index.js";

export const LOST = "acknowledged write lost";
export const UNTOLD = "notice missing";
export const TWICE = "write applied twice";
export const APPROVAL_TWICE = "approval used twice";
export const MISPLACED = "in the wrong workspace";
export const UNACKNOWLEDGED = "left by a write that was not acknowledged";
export const LEDGERS_DIFFER = "ledgers disagree";

const gathered = (part) => Object.assign({}, ...Object.values(WORKLOADS).map((workload) => workload[part]));

const USES = {
  approval: "SELECT workspace_id, subject_id FROM approvals",
  "spent approval": "SELECT workspace_id, subject_id FROM approvals WHERE used_at IS NOT NULL",
  ...gathered("uses"),
};

const EFFECTS = {
  receipt: "SELECT workspace_id, request_id FROM receipts",
  token: "SELECT workspace_id, name FROM credentials WHERE kind = 'token'",
  // The next approval mends the notice of a permit's end.
  notice: "SELECT workspace_id, kind || ' ' || subject_id FROM notices WHERE kind <> 'permit_ended'",
  ...gathered("effects"),
  ...USES,
};

/** Two households' ledgers agree only once the offers between them have arrived. */
export function offersCarried(database) {
  return until("every offer has been carried", async () => (await database.query("SELECT FROM jobs WHERE kind = 'household_outbox'")).rowCount === 0);
}

/** Resolves to a list of `{ problem, kind, mark, detail }`, which is empty if all is well. */
export async function check(database, journal) {
  const expected = expectations(journal);
  const findings = answersAmiss(journal);
  for (const [kind, query] of Object.entries(EFFECTS)) {
    const { rows } = await database.query(`SELECT workspace::text, mark::text, count(*)::int AS times FROM (${query}) AS effect (workspace, mark) GROUP BY 1, 2`);
    for (const finding of compare(kind, expected[kind], rows)) findings.push({ kind, ...finding });
  }
  return findings.concat(await ledgersAmiss(database, journal));
}

/** For each kind of effect, each mark's workspace and how often it should be there. */
function expectations({ writes }) {
  const expected = Object.fromEntries(Object.keys(EFFECTS).map((kind) => [kind, new Map()]));
  for (const { workspace, via, input, effects, acknowledged } of writes) {
    const receipts = via.keepsReceipts ? [["receipt", input.request_id]] : [];
    for (const [kind, mark, home = workspace] of [...receipts, ...effects]) {
      const times = (expected[kind].get(mark)?.times ?? 0) + Number(acknowledged);
      expected[kind].set(mark, { workspace: home.id, times });
    }
  }
  return expected;
}

function* compare(kind, expected, rows) {
  const atHome = new Map();
  for (const { workspace, mark, times } of rows) {
    const home = expected.get(mark)?.workspace;
    if (home === workspace) atHome.set(mark, times);
    else if (home) yield { problem: MISPLACED, mark, detail: `is in ${workspace}, and belongs to ${home}` };
    else yield { problem: UNACKNOWLEDGED, mark, detail: `is in ${workspace}, and no client knows of it` };
  }
  for (const [mark, { workspace, times }] of expected) {
    const found = atHome.get(mark) ?? 0;
    if (found === times) continue;
    const surplus = times === 0 ? UNACKNOWLEDGED : kind in USES ? APPROVAL_TWICE : TWICE;
    const shortfall = kind === "notice" ? UNTOLD : LOST;
    yield { problem: found < times ? shortfall : surplus, mark, detail: `${found} in ${workspace}, and ${times} acknowledged` };
  }
}

/** What the answers give away by themselves. */
function answersAmiss({ writes, races, leaks }) {
  const kind = "answer";
  return [
    ...writes.filter(({ via, firsts }) => via.keepsReceipts && firsts > 1).map(({ name, input }) => ({ problem: TWICE, kind, mark: input.request_id, detail: `neither ${name} was a replay` })),
    ...races.filter(({ winners }) => winners > 1).map(({ name, mark }) => ({ problem: APPROVAL_TWICE, kind, mark, detail: `both ${name} calls won` })),
    ...leaks.map(({ mark, shownTo }) => ({ problem: MISPLACED, kind, mark, detail: `was shown to ${shownTo}` })),
  ];
}

async function ledgersAmiss(database, { pairs }) {
  const { rows } = await database.query("SELECT workspace_id, sum(change)::int AS balance FROM household_ledger GROUP BY 1");
  const balances = new Map(rows.map((row) => [row.workspace_id, row.balance]));
  return pairs.flatMap((pair) => {
    const [ours, theirs] = pair.map((id) => balances.get(id) ?? 0);
    return ours + theirs === 0 ? [] : [{ problem: LEDGERS_DIFFER, kind: "balance", mark: pair[0], detail: `${ours} against ${theirs}` }];
  });
}
