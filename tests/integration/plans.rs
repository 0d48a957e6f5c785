//! A kept plan compares each row with every item of a list, which for a long one takes minutes.

use carryover_kernel::Sql;

use crate::support::App;

#[tokio::test]
async fn a_long_list_never_gets_the_plan_that_was_kept_for_short_ones() {
    const QUERY: &str = "SELECT FROM workspaces WHERE workspace_id = $1 AND name = ANY ($2)";
    const USES: &str = "SELECT coalesce(sum(generic_plans + custom_plans), 0)::bigint FROM pg_prepared_statements
                        WHERE $1::uuid IS NOT NULL AND statement LIKE 'SELECT FROM workspaces%ANY%'";
    let app = App::start().await;
    let mut tx = app.call_by(&app.owner().await).await.tx;
    for length in [1, 1, 1_000] {
        tx.execute(Sql::new(QUERY).bind_many(vec![String::new(); length])).await.unwrap();
    }
    // Through PgBouncer, no plan is kept at all.
    let short_ones = if app.database.pooler().is_some() { 0 } else { 2 };
    assert_eq!(tx.count(Sql::new(USES)).await.unwrap(), short_ones);
}
