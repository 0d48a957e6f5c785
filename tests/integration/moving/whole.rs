use std::collections::BTreeSet;

use carryover::domains::DOMAINS;
use carryover::workspace::archive::ARCHIVES;
use carryover_pursuits::verify_receipt;
use serde_json::json;

use super::{Busy, content, export, import};
use crate::furnished::{Furnished, rows_of};
use crate::goals::{Model, RECOVERY_SECONDS};
use crate::household::Family;
use crate::pursuits::{Team, code};
use crate::support::{App, Client, TestDatabase, assert_says, each, merged};

/// Each table or column that is neither exported nor said to be left out.
async fn unclassified(database: &TestDatabase) -> Vec<String> {
    let tables = || ARCHIVES.iter().flat_map(|archive| &archive.tables);
    let left_out: Vec<_> =
        ARCHIVES.iter().flat_map(|archive| archive.left_out).map(|(name, _)| *name).collect();
    let known: BTreeSet<_> = tables()
        .flat_map(|table| table.column_names().map(|column| format!("{}.{column}", table.name)))
        .collect();
    let columns = "SELECT table_name || '.' || column_name FROM information_schema.columns
                   WHERE table_schema = 'public' AND table_name !~ '^(_sqlx|citus)_' AND column_name <> 'workspace_id' ORDER BY 1";
    let mut columns = database.texts(columns).await;
    columns.retain(|column| {
        !known.contains(column) && !left_out.contains(&column.split('.').next().unwrap())
    });
    columns
}

#[tokio::test]
async fn every_table_and_column_is_exported_or_listed_as_left_out() {
    let app = App::start().await;
    assert_eq!(unclassified(&app.database).await, [""; 0]);
    let planted = "CREATE TABLE forgotten (workspace_id uuid, note text); ALTER TABLE goals ADD COLUMN colour text";
    app.database.alter(planted).await;
    assert_eq!(unclassified(&app.database).await, ["forgotten.note", "goals.colour"]);
}

/// Otherwise a domain could hold rows there and still count as empty.
#[tokio::test]
async fn a_dependent_table_has_a_foreign_key_that_no_row_can_leave_out() {
    let app = App::start().await;
    let children = "SELECT conrelid::regclass::text FROM pg_constraint
                    WHERE contype = 'f' AND confrelid NOT IN ('workspaces'::regclass, conrelid) AND NOT EXISTS
                        (SELECT FROM pg_attribute WHERE attrelid = conrelid AND attnum = ANY (conkey) AND NOT attnotnull)";
    let children = app.database.texts(children).await;
    let dependent =
        ARCHIVES.iter().flat_map(|archive| &archive.tables).filter(|it| it.is_dependent);
    let (kept, loose): (Vec<_>, Vec<_>) =
        dependent.map(|table| table.name.to_owned()).partition(|name| children.contains(name));
    assert!(kept.contains(&"workshop_parts".into()));
    assert_eq!(loose, [""; 0]);
}

#[tokio::test]
async fn a_workspace_moves_to_another_server_whole_and_its_approvals_leases_and_peers_do_not() {
    let (old, new) = (App::start().await, App::start().await);
    let busy = Busy::new(&old).await;
    let (file, owner) = (export(&busy.owner).await, new.owner().await);
    for (table, rows) in content(&file)["tables"].as_object().unwrap() {
        assert_ne!(*rows, json!([]), "this test puts nothing in {table}");
    }
    for workspace in [&busy.owner, &busy.parks.0].map(|each| each.key().workspace().uuid()) {
        assert!(
            !file.contains(&workspace.simple().to_string())
                && !file.contains(&workspace.to_string())
        );
    }
    assert!(!file.contains("private-9f8e") && !file.contains("token_hash"));

    let imported = import(&owner, file.clone()).await;
    assert_eq!(
        each(&imported["to_do"], "task"),
        [
            "Pair with “The Parks” again.",
            "Subscribe to “Work” again.",
            "Review the bid for “Parking permits portal” here: no approval came along."
        ]
    );
    new.catch_up().await;
    assert_eq!(content(&export(&owner).await), content(&file));
    for read in ["list_projects", "get_resume_briefing", "find_parts"] {
        let input = if read == "find_parts" { json!({ "query": "NUT" }) } else { json!({}) };
        assert_eq!(owner.ok(read, input.clone()).await, busy.owner.ok(read, input).await);
    }

    assert_eq!(
        busy.confirmed.by(&owner).download().await.text,
        busy.confirmed.download().await.text
    );
    let (leased, lease) = (busy.leased.0.by(&owner), busy.leased.1);
    assert_eq!(owner.refused("check_next_source", leased.input(lease).await).await, "old_runner");
    leased.draft().await;

    let model = Model { client: owner.clone(), ..busy.model };
    assert_eq!(model.state().await["wake"]["state"], "pending");
    new.pass(RECOVERY_SECONDS + 1).await;
    assert_eq!(model.state().await["status"], "needs_attention");

    let team = Team::of(&owner);
    let receipt = format!("/pursuits/permits/{}/receipt.json", busy.permit["id"].as_str().unwrap());
    let old_key = Team::of(&busy.owner).ledger().await["public_key"].take();
    verify_receipt(&owner.get(&receipt).await.text, old_key.as_str()).unwrap();
    assert_eq!(code(team.issue(&busy.approved).await), "approval_required");
    team.approve(&busy.approved).await.unwrap();
    team.issue(&busy.approved).await.unwrap();
    let ledger = team.ledger().await;
    assert!(ledger["intact"] == true && ledger["public_key"] != old_key);

    let card = async |family: &Client| family.ok("get_peer_card", json!({})).await;
    for field in ["id", "public_key"] {
        assert_ne!(card(&owner).await[field], card(&busy.owner).await[field]);
    }
    let ahmads = Family(owner.clone());
    assert_eq!(ahmads.calendar().await[0], "Maya's soccer < The Parks");
    assert_eq!(owner.ok("ledger", json!({})).await["balances"], json!([]));
    assert_eq!(owner.get("/household/families").await.text_of("#pair-again strong"), "The Parks");

    Family::named(new.owner().await, "the parks").await.accept(&ahmads).await;
    assert_eq!(ahmads.ledger().await, (-1, vec![-1]));
    assert_eq!(owner.get("/household/families").await.text_of("#pair-again"), "");
    let agreed = json!({ "negotiation_id": ahmads.status().await["negotiation_id"] });
    assert_eq!(owner.refused("cancel_cover", agreed).await, "contact_family");
}

#[tokio::test]
async fn every_domains_sample_moves_with_all_its_rows() {
    let app = App::start().await;
    let (file, mover) = (export(&Furnished::at_rest(&app).await.owner).await, app.owner().await);
    import(&mover, file.clone()).await;
    let [old, new] = [file, export(&mover).await].map(|file| content(&file)["tables"].take());
    for domain in DOMAINS {
        let sizes = |tables: &serde_json::Value| -> Vec<_> {
            let own = (domain.archive)().tables.into_iter();
            own.map(|table| tables[table.name].as_array().map_or(0, Vec::len)).collect()
        };
        assert!(sizes(&old).iter().sum::<usize>() > 0, "nothing of {} is exported", domain.name);
        assert_eq!(sizes(&new), sizes(&old), "{}", domain.name);
    }
}

#[tokio::test]
async fn a_sheets_columns_details_and_cells_move_with_its_tenders() {
    let app = App::start().await;
    let (old, new) = (Team::new(&app).await, Team::new(&app).await);
    let sheet = json!({ "name": "ours.csv", "content": "Job,Who,Hours\nRoof,Priya,8" });
    let answered = merged(sheet.clone(), json!({ "columns": { "title": "Job" } }));
    old.owner.ok("import_opportunities", answered).await;
    let edit = json!({ "opportunity_id": old.id("Roof").await, "gates": [], "effort_hours": 30 });
    old.edit("assess_opportunity", edit).await;

    import(&new.owner, export(&old.owner).await).await;

    assert_eq!(new.owner.ok("import_opportunities", sheet).await["unchanged"], 1);
    assert_eq!(new.find("Roof").await["details"], json!({ "Who": "Priya" }));
}

#[tokio::test]
async fn an_export_is_one_snapshot_whatever_is_written_meanwhile() {
    let app = App::start().await;
    let owner = app.owner().await;
    owner.project(&["a"]).await;
    let mut rival = app.database.connect().await;
    sqlx::raw_sql("BEGIN; LOCK goals").execute(&mut rival).await.unwrap();
    let (file, ()) = tokio::join!(export(&owner), async {
        app.database.until_waiting(1).await;
        owner.project(&["b"]).await;
        sqlx::raw_sql("COMMIT").execute(&mut rival).await.unwrap();
    });
    let tables = content(&file)["tables"].take();
    assert_eq!(
        ["workshop_projects", "history"].map(|table| tables[table].as_array().unwrap().len()),
        [1, 1]
    );
}

#[tokio::test]
async fn an_imported_sample_on_the_same_server_reaches_none_of_the_originals_workspaces() {
    let app = App::start().await;
    let (original, owner) = (Furnished::at_rest(&app).await.owner, app.owner().await);
    for domain in DOMAINS {
        owner.ok("load_sample", json!({ "domain": domain.name })).await;
        owner.ok("remove_sample", json!({ "domain": domain.name })).await;
    }
    let others = format!("NOT {}", rows_of(&owner));
    let before = app.database.dump(&others).await;
    assert_says(
        &import(&owner, export(&original).await).await["to_do"].to_string(),
        "Household sample",
    );
    for path in [
        "/",
        "/household",
        "/household/sample",
        "/household/families",
        "/household/ledger",
        "/pursuits",
    ] {
        assert_eq!(owner.get(path).await.status, 200, "{path}");
    }
    owner.ok("remove_sample", json!({ "domain": "household" })).await;
    owner.ok("delete_workspace", json!({ "confirm": "My workspace" })).await;
    assert_eq!(app.database.dump(&others).await, before);
}

#[tokio::test]
async fn the_first_format_keeps_opening() {
    let app = App::start_at("2026-12-25T20:00:00Z").await;
    let (file, owner) = (include_str!("../releases/export-1.json"), app.owner().await);
    import(&owner, file).await;
    let mut again = content(&export(&owner).await);
    // The file is older than notices, so it gets those that its evidence calls for.
    let notices = again["tables"].as_object_mut().unwrap().shift_remove("notices").unwrap();
    assert_eq!(again, content(file));
    assert_eq!(notices[0]["kind"], "evidence_expiring");
}
