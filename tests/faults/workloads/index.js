// A workload has `round(client, workspace, number)`, which may run `mostRounds` times in one workspace, one at a time.
// Its `effects` say where each kind of effect lies: a query with a row `(workspace_id, mark)` for each time that it happened.
// Its `uses` are effects that only an approval may have.

import * as briefings from "./briefings.js";
import * as goals from "./goals.js";
import * as household from "./household.js";
import * as pursuits from "./pursuits.js";
import * as workshop from "./workshop.js";

export const WORKLOADS = { workshop, briefings, goals, household, pursuits };
