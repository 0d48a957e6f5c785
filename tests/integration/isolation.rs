//! One workspace never sees another. These tests follow the catalogues, so they cover any
//! operation or table as soon as it exists.

use std::collections::HashMap;

use carryover::catalogue::Listed;
use carryover::domains::DOMAINS;
use carryover_kernel::Sql;

use crate::furnished::{Furnished, input, is_id, outcome, rows_of};
use crate::support::{App, CATALOGUE, TestDatabase, Via};

const MADE_UP_BY_THE_CALLER: [&str; 2] = ["request_id", "controller_id"];

#[tokio::test]
async fn every_operation_given_another_workspaces_ids_answers_not_found() {
    let app = App::start().await;
    let mut others = HashMap::new();
    for domain in DOMAINS.iter().map(Some).chain([None]) {
        // A domain reads no other's tables, so only the ids of its own could open anything.
        let theirs = match domain {
            Some(_) => Furnished::only_for(&app, domain).await,
            None => Furnished::new(&app).await,
        };
        others.insert(domain.map(|domain| domain.name), theirs);
    }
    app.pass(60).await;
    let their_rows: Vec<_> = others.values().map(|theirs| rows_of(&theirs.owner)).collect();
    let their_rows = format!("({})", their_rows.join(" OR "));
    let before = app.database.dump(&their_rows).await;
    let catalogue = &CATALOGUE;
    let mut fields_tried = 0;

    for Listed { domain, operation } in &catalogue.operations {
        let theirs = &others[&domain.map(|domain| domain.name)];
        let name = operation.about.name;
        let fields = operation.input_schema["properties"].as_object().unwrap();
        for (field, schema) in fields {
            assert!(
                is_id(schema)
                    || !field.ends_with("_id")
                    || MADE_UP_BY_THE_CALLER.contains(&&**field),
                "{name}.{field} is not typed as an id"
            );
        }
        for field in fields.iter().filter(|(_, schema)| is_id(schema)).map(|(field, _)| field) {
            // The call must first be seen to work with ids of the caller's own, or a `not_found`
            // would prove nothing. That also finds the own id to send beside the foreign one.
            let scout = Furnished::only_for(&app, *domain).await;
            let mut companion = None;
            'search: for other_id in &scout.ids {
                for id in &scout.ids {
                    let code =
                        outcome(&scout.owner, operation, input(operation, field, id, other_id))
                            .await;
                    if code != "not_found" {
                        companion = Some(other_id.clone());
                        break 'search;
                    }
                }
            }
            let own_id =
                companion.unwrap_or_else(|| panic!("no sample has an id that fits {name}.{field}"));

            let has_companion = input(operation, field, "", &own_id).to_string().contains(&own_id);
            let is_tool = catalogue.tools(None).any(|tool| tool.about.name == name);
            for caller in [Some(scout.owner.clone()), is_tool.then(|| scout.owner.via(Via::Mcp))]
                .iter()
                .flatten()
            {
                // Every sample has the same readable ids, so those are tried from an empty workspace.
                let empty = app.owner().await.via(caller.via);
                for foreign in &theirs.ids {
                    let furnished = [(caller, &own_id), (caller, foreign)]
                        .into_iter()
                        // With no second id in the input, those two calls would be the same.
                        .take(1 + usize::from(has_companion))
                        .filter(|_| !scout.ids.contains(foreign));
                    for (caller, other_id) in furnished.chain([(&empty, foreign)]) {
                        let code =
                            outcome(caller, operation, input(operation, field, foreign, other_id))
                                .await;
                        // A goal answers for any wake but its own, one that never existed included.
                        let expected = match (&**field, *other_id == own_id) {
                            ("wake_id", true) if operation.takes("controller_id") => {
                                "stale_controller"
                            }
                            ("wake_id", true) => "stale_wake",
                            // It names a step that is gone, and only within the caller's project.
                            ("step_id", true) if name == "restore_step" => "ok",
                            _ => "not_found",
                        };
                        assert_eq!(code, expected, "{name} with another workspace's {field}");
                    }
                }
            }
            fields_tried += 1;
        }
    }
    assert!(fields_tried >= 30, "only {fields_tried} id fields were found");
    assert_eq!(app.database.dump(&their_rows).await, before);
}

#[tokio::test]
async fn every_page_given_another_workspaces_ids_is_not_found() {
    let app = App::start().await;
    let (theirs, mine) = (Furnished::new(&app).await, app.owner().await);
    for path in CATALOGUE.pages.iter().map(|page| page.path).filter(|path| path.contains("{id}")) {
        let mut opens_for_its_owner = false;
        for id in &theirs.ids {
            let path = path.replace("{id}", id);
            opens_for_its_owner |= theirs.owner.get(&path).await.status != 404;
            assert_eq!(mine.get(&path).await.status, 404, "{path}");
        }
        assert!(opens_for_its_owner, "no sample has an id that fits {path}");
    }
}

#[tokio::test]
async fn a_query_that_forgets_its_filter_still_sees_one_tenant() {
    let app = App::start().await;
    let (mine, theirs) = (Furnished::new(&app).await.owner, Furnished::at_rest(&app).await.owner);
    let before = app.database.dump(&rows_of(&theirs)).await;
    let mut tx = app.call_by(&mine).await.tx;

    for table in app.database.tables().await {
        let query = format!("SELECT count(*) FROM {table} WHERE workspace_id <> $1").leak();
        assert_eq!(tx.count(Sql::new(query)).await.unwrap(), 0, "{table}");
    }
    assert_eq!(tx.count(Sql::new("SELECT count(*) FROM workshop_projects")).await.unwrap(), 1);
    tx.stage(Sql::new("DELETE FROM workshop_projects"));
    tx.commit().await.unwrap();
    assert_eq!(app.database.dump(&rows_of(&theirs)).await, before);

    let mut tx = app.call_by(&mine).await.tx;
    let planted = Sql::new("INSERT INTO claim_links (workspace_id, key_hash) VALUES ($2, 'x')");
    assert!(tx.execute(planted.bind(theirs.key().workspace())).await.is_err());
}

#[tokio::test]
async fn with_no_tenant_set_the_service_role_sees_nothing_and_the_worker_no_content() {
    let app = App::start().await;
    Furnished::new(&app).await;
    let mut connection = app.database.connect().await;
    let opening = "BEGIN; SET LOCAL carryover.workspace = 'x'; COMMIT; SET ROLE carryover_app";
    sqlx::raw_sql(opening).execute(&mut connection).await.unwrap();
    let seen: i64 = sqlx::query_scalar("SELECT count(*) FROM workspaces")
        .fetch_one(&mut connection)
        .await
        .unwrap();
    assert_eq!(seen, 0);

    // A job's kind is one of the code's own names.
    let readable = "SELECT DISTINCT data_type::text FROM information_schema.column_privileges
                    JOIN information_schema.columns USING (table_schema, table_name, column_name)
                    WHERE grantee = 'carryover_worker' AND (table_name, column_name) <> ('jobs', 'kind') ORDER BY 1";
    assert_eq!(app.database.texts(readable).await, ["boolean", "timestamp with time zone", "uuid"]);
}

/// Each way in which the schema breaks the rules for tenant tables.
async fn breaches(database: &TestDatabase) -> Vec<String> {
    database.texts(include_str!("tenant_rules.sql")).await
}

#[tokio::test]
async fn every_table_in_the_catalogue_follows_the_tenant_rules() {
    let app = App::start().await;
    assert_eq!(breaches(&app.database).await, [""; 0]);

    let planted = "CREATE TABLE careless (id uuid PRIMARY KEY, workspace_id uuid NOT NULL, parent uuid REFERENCES careless);
                   CREATE VIEW peephole AS SELECT * FROM history;
                   CREATE POLICY wide_open ON history TO carryover_app USING (true)";
    app.database.alter(planted).await;
    assert_eq!(
        breaches(&app.database).await,
        [
            "careless does not force row-level security",
            "careless is not deleted with its workspace",
            "careless_parent_fkey does not start with workspace_id",
            "careless_pkey does not start with workspace_id",
            "history has the policy wide_open",
            "peephole is a view without security_invoker",
        ]
    );
}
