// What Citus asks of a statement, checked on the tree that Postgres's own parser makes of it.

import { parse } from "libpg-query";

const CHANGES = ["InsertStmt", "UpdateStmt", "DeleteStmt"];

/** Resolves to a sentence for each rule that the SQL breaks. */
export async function breaches(sql) {
  const { stmts } = await parse(sql);
  const names = new Set(all(stmts, "CommonTableExpr").map(({ ctename }) => ctename));
  const isTenants = ({ schemaname, relname }) => !schemaname && !relname.startsWith("pg_") && !names.has(relname);
  return RULES.flatMap((rule) => rule(stmts, isTenants));
}

const RULES = [
  function filtersOnWorkspace(tree, isTenants) {
    return ["SelectStmt", "UpdateStmt", "DeleteStmt"]
      .flatMap((kind) => all(tree, kind))
      .flatMap(branches)
      .flatMap((query) => unfiltered(query, isTenants))
      .map((table) => `${table} is neither filtered nor joined on workspace_id`);
  },

  function returnsNoRecord(tree) {
    const arrays = all(tree, "SubLink").filter(({ subLinkType }) => subLinkType === "ARRAY_SUBLINK").map(({ subselect }) => subselect.SelectStmt);
    const returned = [...arrays, ...tree.map(({ stmt }) => stmt.SelectStmt ?? {})].flatMap(({ targetList = [] }) => targetList.map(({ ResTarget }) => ResTarget.val));
    const aggregated = calls(tree, "array_agg").flatMap(({ args }) => args);
    return [...returned, ...aggregated].filter(({ RowExpr }) => RowExpr).map(() => "a record with no named type cannot travel from a worker");
  },

  /** With neither clause the rows would reach a worker by COPY, which row-level security forbids. */
  function insertedQueriesReturn(tree, isTenants) {
    return insertedQueries(tree, isTenants)
      .filter(({ returningClause, onConflictClause }) => !returningClause && !onConflictClause)
      .map(({ relation }) => `INSERT INTO ${relation.relname} … SELECT needs RETURNING`);
  },

  function insertedQueriesUpdateFromExcluded(tree, isTenants) {
    return insertedQueries(tree, isTenants)
      .filter(({ onConflictClause }) => all(onConflictClause, "ParamRef").length > 0)
      .map(({ relation }) => `INSERT INTO ${relation.relname} … SELECT takes no placeholder to a worker, so use excluded`);
  },

  function mergedChangesCanMatch(tree) {
    return merged(tree)
      .filter(({ whereClause }) => conjuncts(whereClause).some(({ A_Const }) => A_Const?.boolval && !A_Const.boolval.boolval))
      .map(({ relation }) => `a change to ${relation.relname} that is filtered on false reaches no shard`);
  },

  function settingsAndNewsGoAlone(tree) {
    return ["set_config", "pg_notify"].filter((name) => calls(tree, name).length > 0).map((name) => `${name} must be a statement of its own`);
  },

  function constraintsAreAddedAlone(tree) {
    return all(tree, "AlterTableStmt")
      .filter(({ cmds }) => cmds.length > 1 && all(cmds, "subtype").includes("AT_AddConstraint"))
      .map(({ relation }) => `a constraint on ${relation.relname} needs an ALTER TABLE of its own`);
  },

  function columnsAreAddedBare(tree) {
    const named = ["CONSTR_CHECK", "CONSTR_UNIQUE", "CONSTR_PRIMARY", "CONSTR_FOREIGN"];
    return all(tree, "AlterTableCmd")
      .filter(({ subtype, def }) => subtype === "AT_AddColumn" && all(def, "Constraint").some(({ contype }) => named.includes(contype)))
      .map(({ def }) => `${def.ColumnDef.colname} needs its constraint added apart, with a name`);
  },
];

/** Every node of one kind, however deep. */
function all(tree, kind) {
  if (typeof tree !== "object") return [];
  return Object.entries(tree).flatMap(([key, node]) => [...(key === kind ? [node] : []), ...all(node, kind)]);
}

const words = (nodes) => nodes.map((node) => node.String?.sval);
const calls = (tree, name) => all(tree, "FuncCall").filter(({ funcname }) => words(funcname).at(-1) === name);
const merged = (tree) => all(tree, "CommonTableExpr").flatMap(({ ctequery }) => CHANGES.flatMap((kind) => ctequery[kind] ?? []));
const insertedQueries = (tree, isTenants) => all(tree, "InsertStmt").filter(({ relation, selectStmt }) => isTenants(relation) && !selectStmt.SelectStmt.valuesLists);
/** Of a UNION. */
const branches = (query) => (query.larg ? [query.larg, query.rarg].flatMap(branches) : [query]);
const conjuncts = (node) => (node?.BoolExpr?.boolop === "AND_EXPR" ? node.BoolExpr.args.flatMap(conjuncts) : node ? [node] : []);
const withJoined = (item) => [item, ...(item.JoinExpr ? [item.JoinExpr.larg, item.JoinExpr.rarg].flatMap(withJoined) : [])];
const nameOf = ({ alias, relname }) => alias?.aliasname ?? relname;

/** The query's own tables whose `workspace_id` no chain of equalities leads to `$1`, or to an outer query's. */
function unfiltered({ relation, fromClause = [], usingClause = [], whereClause }, isTenants) {
  const items = [...fromClause, ...usingClause].flatMap(withJoined);
  const joins = items.flatMap(({ JoinExpr }) => JoinExpr ?? []);
  const loose = new Set([relation, ...items.map(({ RangeVar }) => RangeVar)].filter((table) => table && isTenants(table)).map(nameOf));
  const [first] = loose;

  const sideOf = ({ ParamRef, ColumnRef }) => {
    const [column, table = first] = words(ColumnRef?.fields ?? []).toReversed();
    return ParamRef?.number === 1 ? "$1" : column === "workspace_id" ? table : undefined;
  };
  const equalities = [whereClause, ...joins.map(({ quals }) => quals)]
    .flatMap(conjuncts)
    .filter(({ A_Expr }) => A_Expr?.kind === "AEXPR_OP" && words(A_Expr.name)[0] === "=")
    .map(({ A_Expr }) => [A_Expr.lexpr, A_Expr.rexpr].map(sideOf))
    .filter((sides) => sides.every(Boolean));
  const shared = joins.filter(({ usingClause = [] }) => words(usingClause).includes("workspace_id")).map((join) => all(join, "RangeVar").map(nameOf));

  for (let rounds = loose.size; rounds > 0; rounds -= 1) {
    for (const linked of [...equalities, ...shared]) {
      if (linked.some((table) => !loose.has(table))) linked.forEach((table) => loose.delete(table));
    }
  }
  return [...loose];
}
