//! Statements as values, so that several can travel to Postgres as one.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt::Write;

use sqlx::encode::IsNull;
use sqlx::error::BoxDynError;
use sqlx::postgres::{PgArgumentBuffer, PgArguments, PgTypeInfo};
use sqlx::query::Query;
use sqlx::{Arguments, AssertSqlSafe, Encode, Postgres, Type};

use crate::{Refusal, Result, WorkspaceId};

pub(crate) type Statement = Query<'static, Postgres, PgArguments>;
type Binding = Box<dyn FnOnce(&mut PgArguments, &Cell<usize>) -> Result<(), BoxDynError> + Send>;

/// A statement and its values. **`$1` is always the workspace**, which the transaction supplies;
/// [`Sql::bind`] gives `$2` and onwards.
///
/// The text can only be a literal, so nothing that a user typed can become SQL. Write `$` in it
/// only for placeholders.
#[must_use]
pub struct Sql {
    text: Cow<'static, str>,
    bindings: Vec<Binding>,
    is_planned_afresh: bool,
}

impl Sql {
    pub fn new(text: &'static str) -> Self {
        Self { text: text.into(), bindings: Vec::new(), is_planned_afresh: false }
    }

    /// For the kernel's statements that are put together from literals.
    pub(crate) fn composed(text: String) -> Self {
        Self { text: text.into(), ..Self::new("") }
    }

    pub fn bind<T>(mut self, value: T) -> Self
    where
        T: Encode<'static, Postgres> + Type<Postgres> + Send + 'static,
    {
        self.bindings.push(Box::new(|arguments, bytes| arguments.add(Weighed { value, bytes })));
        self
    }

    /// For a list that may be long, and that rows are compared with. Postgres hashes such a list only
    /// if it sees it while planning; a kept plan would go through all of it for each row.
    pub fn bind_many<T>(mut self, values: Vec<T>) -> Self
    where
        Vec<T>: Encode<'static, Postgres> + Type<Postgres> + Send + 'static,
    {
        const MANY: usize = 100;
        self.is_planned_afresh |= values.len() > MANY;
        self.bind(values)
    }

    /// Appends `other`, renumbering its placeholders to follow this statement's.
    pub(crate) fn then(mut self, other: Self) -> Self {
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
        self.is_planned_afresh |= other.is_planned_afresh;
        self
    }

    /// Makes one statement of several writes. They share a snapshot and run in no set order, so
    /// no two of them may change the same row.
    pub(crate) fn together(writes: Vec<Self>) -> Self {
        let mut all = Self::new("");
        for (index, write) in writes.into_iter().enumerate() {
            let lead = if index == 0 { "WITH" } else { "," };
            let _ = write!(all.text.to_mut(), "{lead} write_{index} AS (");
            all = all.then(write).then(Self::new(")"));
        }
        all.then(Self::new(" SELECT"))
    }

    /// Also says how many bytes its values take.
    pub(crate) fn into_statement(self, workspace: WorkspaceId) -> Result<(Statement, usize)> {
        let (mut arguments, bytes) = (PgArguments::default(), Cell::new(0));
        arguments.reserve(self.bindings.len() + 1, 32 * (self.bindings.len() + 1));
        arguments.add(workspace).map_err(Refusal::internal)?;
        for binding in self.bindings {
            binding(&mut arguments, &bytes).map_err(Refusal::internal)?;
        }
        tracing::trace!(target: "statement", text = &*self.text);
        // sqlx finds a kept statement by its text, even for a query that is not to be kept itself.
        let text = if self.is_planned_afresh {
            format!("{} /* afresh */", self.text).into()
        } else {
            self.text
        };
        let statement = sqlx::query_with(AssertSqlSafe(text), arguments);
        Ok((statement.persistent(!self.is_planned_afresh), bytes.get()))
    }
}

/// Notes how full the buffer is after this value, which sqlx shows only to an encoder.
struct Weighed<'a, T> {
    value: T,
    bytes: &'a Cell<usize>,
}

impl<T: Type<Postgres>> Type<Postgres> for Weighed<'_, T> {
    fn type_info() -> PgTypeInfo {
        T::type_info()
    }
}

impl<T: Encode<'static, Postgres>> Encode<'static, Postgres> for Weighed<'_, T> {
    fn encode_by_ref(&self, buffer: &mut PgArgumentBuffer) -> Result<IsNull, BoxDynError> {
        self.value.encode_by_ref(buffer).inspect(|_| self.bytes.set(buffer.len()))
    }

    fn produces(&self) -> Option<PgTypeInfo> {
        self.value.produces()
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
