//! The schema's changes, in a form that Citus can pass on.
//!
//! Citus sends a worker the whole text that a statement came in, so a file of several would fail.
//! Under `EXECUTE`, each statement has a text of its own. The checksums stay those of the files.

use sqlx::migrate::{MigrateError, Migration, Migrator};
use sqlx::{AssertSqlSafe, Executor, PgConnection, SqlSafeStr};

static FILES: Migrator = sqlx::migrate!("./migrations");

pub async fn run(connection: &mut PgConnection) -> Result<(), MigrateError> {
    // Or a migration that has changed a distributed table could not go on to make a schema.
    connection.execute("SET citus.multi_shard_modify_mode = sequential").await?;
    migrator().run(connection).await
}

fn migrator() -> Migrator {
    let one_by_one = |file: &Migration| {
        let each = statements(file.sql.as_str()).map(|statement| {
            format!("DO $each$ BEGIN EXECUTE $text${statement}$text$; END $each$;")
        });
        Migration { sql: AssertSqlSafe(each.collect::<String>()).into_sql_str(), ..file.clone() }
    };
    Migrator::with_migrations(FILES.iter().map(one_by_one).collect())
}

/// In our files a statement ends with a line that ends in a semicolon, outside any `$$`.
fn statements(file: &str) -> impl Iterator<Item = String> {
    let mut pieces = file.split_inclusive(";\n");
    std::iter::from_fn(move || {
        let mut statement = pieces.next()?.to_owned();
        while statement.matches("$$").count() % 2 == 1
            && let Some(rest) = pieces.next()
        {
            statement.push_str(rest);
        }
        Some(statement)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_body_between_dollar_signs_stays_whole() {
        let body = "DO $$\nBEGIN\n    a;\n    b;\nEND\n$$;\n";
        let found: Vec<_> = statements(&format!("-- One.\nSELECT 1;\n{body}SELECT 2")).collect();
        assert_eq!(found, ["-- One.\nSELECT 1;\n", body, "SELECT 2"]);
    }
}
