//! Statements as values, so that several can travel to Postgres as one.

use std::borrow::Cow;
use std::fmt::Write;

use sqlx::error::BoxDynError;
use sqlx::postgres::PgArguments;
use sqlx::query::Query;
use sqlx::{Arguments, AssertSqlSafe, Encode, Postgres, Type};

use super::{Refusal, Result, WorkspaceId};

type Binding = Box<dyn FnOnce(&mut PgArguments) -> Result<(), BoxDynError> + Send>;

/// A statement and its values. **`$1` is always the workspace**, which the transaction supplies;
/// [`Sql::bind`] gives `$2` and onwards.
///
/// The text can only be a literal, so nothing that a user typed can become SQL. Write `$` in it
/// only for placeholders.
#[must_use]
pub struct Sql {
    text: Cow<'static, str>,
    bindings: Vec<Binding>,
}

impl Sql {
    pub fn new(text: &'static str) -> Self {
        Self { text: text.into(), bindings: Vec::new() }
    }

    /// For the kernel's statements that are put together from literals.
    pub(super) fn composed(text: String) -> Self {
        Self { text: text.into(), bindings: Vec::new() }
    }

    pub fn bind<T>(mut self, value: T) -> Self
    where
        T: Encode<'static, Postgres> + Type<Postgres> + Send + 'static,
    {
        self.bindings.push(Box::new(|arguments| arguments.add(value)));
        self
    }

    /// Appends `other`, renumbering its placeholders to follow this statement's.
    pub(super) fn then(mut self, other: Self) -> Self {
        let shift = self.bindings.len();
        let text = self.text.to_mut();
        let mut pieces = other.text.split('$');
        text.push_str(pieces.next().unwrap_or_default());
        for piece in pieces {
            let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
            let _ = match piece.strip_suffix(rest).and_then(|digits| digits.parse::<usize>().ok()) {
                Some(number @ 2..) => write!(text, "${}{rest}", number + shift),
                _ => write!(text, "${piece}"),
            };
        }
        self.bindings.extend(other.bindings);
        self
    }

    /// Makes one statement of several writes. They share a snapshot and run in no set order, so
    /// no two of them may change the same row.
    pub(super) fn together(writes: Vec<Self>) -> Self {
        let mut all = Self::new("");
        for (index, write) in writes.into_iter().enumerate() {
            let lead = if index == 0 { "WITH" } else { "," };
            let _ = write!(all.text.to_mut(), "{lead} write_{index} AS (");
            all = all.then(write).then(Self::new(")"));
        }
        all.then(Self::new(" SELECT"))
    }

    pub(super) fn into_query(
        self,
        workspace: WorkspaceId,
    ) -> Result<Query<'static, Postgres, PgArguments>> {
        let mut arguments = PgArguments::default();
        arguments.add(workspace).map_err(Refusal::internal)?;
        for binding in self.bindings {
            binding(&mut arguments).map_err(Refusal::internal)?;
        }
        Ok(sqlx::query_with(AssertSqlSafe(self.text), arguments))
    }
}

/// The `LIKE` pattern for any text that holds `piece`, whatever characters that has.
pub fn containing(piece: &str) -> String {
    format!("%{}%", piece.replace('\\', r"\\").replace('%', r"\%").replace('_', r"\_"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joined_statements_share_the_workspace_and_keep_their_own_values() {
        let first = Sql::new("UPDATE a SET x = $3 WHERE w = $1 AND id = $2").bind(1).bind(2);
        let second = Sql::new("INSERT INTO b VALUES ($1, $2::int, $10)").bind(3);
        assert_eq!(
            Sql::together(vec![first, second]).text,
            "WITH write_0 AS (UPDATE a SET x = $3 WHERE w = $1 AND id = $2), \
             write_1 AS (INSERT INTO b VALUES ($1, $4::int, $12)) SELECT"
        );
    }
}
