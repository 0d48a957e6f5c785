//! How a table travels in an export. One declaration serves both ways, so whatever an export
//! leaves behind, an import also drops from a file that was edited.
//!
//! Table and column names are the file's format: a migration that changes one must still read it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use futures_util::future::BoxFuture;
use futures_util::{Stream, StreamExt};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use sqlx::Row as _;

use crate::text::{excerpt, quoted};
use crate::{Call, Refusal, Result, Sql, Tx};

/// A domain's part of an export.
pub struct Archive {
    /// Each after those that it refers to.
    pub tables: Vec<Table>,
    /// Its other tables, each with the reason.
    pub left_out: &'static [(&'static str, &'static str)],
    /// Runs once all the rows are in, to make the keys and timers that did not come with them.
    pub settle: fn(&mut Call) -> BoxFuture<'_, Result<Vec<LooseEnd>>>,
}

/// Something that the owner must do before all works as it did.
#[derive(Serialize, Deserialize)]
pub struct LooseEnd {
    pub task: String,
    /// The page to do it on.
    pub path: String,
}

impl Archive {
    pub fn of(tables: Vec<Table>) -> Self {
        Self { tables, left_out: &[], settle: |_| Box::pin(async { Ok(Vec::new()) }) }
    }
}

/// `table!(name by key, … { column: Type, … })`. An import checks each value against its type.
#[macro_export]
macro_rules! table {
    ($name:ident by $($key:ident),+ { $($column:ident: $type:ty),+ $(,)? }) => {
        $crate::archive::Table::new(stringify!($name), stringify!($($key),+))
            $(.column::<$type>(stringify!($column)))+
    };
}
pub use table;

/// Each value is kept as it was written, so no number is rounded on the way.
pub type Row = BTreeMap<String, Box<RawValue>>;

type Clean = Box<dyn Fn(&RawValue) -> Result<Box<RawValue>, String> + Send + Sync>;

#[must_use]
pub struct Table {
    pub name: &'static str,
    /// An older file lacks it, and a file has it only if it has rows.
    pub is_optional: bool,
    pub is_dependent: bool,
    order: &'static str,
    columns: Vec<Column>,
    /// Columns, and the SQL for what an import puts in them.
    withheld: Vec<(&'static str, &'static str)>,
    only: &'static str,
    vacant: Option<&'static str>,
    real: Option<&'static str>,
    merges: bool,
}

struct Column {
    name: &'static str,
    /// The SQL for what is exported.
    source: Cow<'static, str>,
    /// The SQL for what is stored, in which its name stands for what was read.
    stored: Cow<'static, str>,
    check: fn(&str) -> serde_json::Result<()>,
    clean: Option<Clean>,
    is_optional: bool,
}

impl Column {
    fn of<T: DeserializeOwned>(name: &'static str) -> Self {
        let check = |json: &str| serde_json::from_str::<T>(json).map(drop);
        let (source, stored) = (name.into(), name.into());
        Self { name, source, stored, check, clean: None, is_optional: false }
    }
}

impl Table {
    pub fn new(name: &'static str, order: &'static str) -> Self {
        let (columns, withheld) = (Vec::new(), Vec::new());
        Self {
            name,
            is_optional: false,
            order,
            columns,
            withheld,
            only: "true",
            vacant: None,
            real: None,
            merges: false,
            is_dependent: false,
        }
    }

    pub fn column<T: DeserializeOwned>(self, name: &'static str) -> Self {
        self.computed::<T>(name, name)
    }

    /// A column that is exported as the result of some SQL.
    pub fn computed<T: DeserializeOwned>(
        mut self,
        name: &'static str,
        source: &'static str,
    ) -> Self {
        self.columns.push(Column { source: source.into(), ..Column::of::<T>(name) });
        self
    }

    /// A `bytea` column, as base64. Postgres's own hexadecimal would double its size.
    pub fn binary(mut self, name: &'static str) -> Self {
        let source = format!(r"replace(encode({name}, 'base64'), E'\n', '')").into();
        let stored = format!("decode(encode({name}, 'escape'), 'base64')").into();
        self.columns.push(Column { source, stored, ..Column::of::<String>(name) });
        self
    }

    /// A JSON column of which a part stays behind. `clean` may also say why the value cannot travel.
    pub fn cleaned<T>(mut self, name: &'static str, clean: fn(T) -> Result<T, &'static str>) -> Self
    where
        T: Serialize + DeserializeOwned + 'static,
    {
        let clean: Clean = Box::new(move |json| {
            let value = clean(serde_json::from_str(json.get()).map_err(without_position)?)?;
            to_raw_value(&value).map_err(without_position)
        });
        let (check, clean) = (|_: &str| Ok(()), Some(clean));
        self.columns.push(Column { check, clean, ..Column::of::<T>(name) });
        self
    }

    /// A column that an older file lacks. A file has it only where it is not null.
    pub fn optional<T: DeserializeOwned>(self, name: &'static str) -> Self {
        let mut table = self.column::<T>(name);
        table.columns.last_mut().into_iter().for_each(|column| column.is_optional = true);
        table
    }

    /// For a table that was added after the format was released.
    pub fn optional_table(self) -> Self {
        Self { is_optional: true, ..self }
    }

    pub fn withholding(mut self, column: &'static str, on_import: &'static str) -> Self {
        self.withheld.push((column, on_import));
        self
    }

    /// Rows that fail this test stay behind.
    pub fn only(self, only: &'static str) -> Self {
        Self { only, ..self }
    }

    /// A row that passes this test holds nothing, and an import may replace it.
    pub fn vacant_if(self, vacant: &'static str) -> Self {
        Self { vacant: Some(vacant), ..self }
    }

    /// A row that passes this test is work that someone would miss.
    pub fn real_if(self, real: &'static str) -> Self {
        Self { real: Some(real), ..self }
    }

    /// For a table that even an empty workspace has rows in.
    pub fn merging(self) -> Self {
        Self { merges: true, ..self }
    }

    /// For a table whose rows each belong to a row of an earlier one. Most pages ask which domains
    /// hold work, and that then need not open it.
    pub fn dependent(self) -> Self {
        Self { is_dependent: true, ..self }
    }

    /// Those that are exported, and those that are withheld.
    pub fn column_names(&self) -> impl Iterator<Item = &'static str> {
        let exported = self.columns.iter().map(|column| column.name);
        exported.chain(self.withheld.iter().map(|(name, _)| *name))
    }

    /// Its rows as JSON objects, in a fixed order.
    pub fn export<'a>(&'a self, tx: &'a mut Tx) -> Result<impl Stream<Item = Result<String>> + 'a> {
        let Self { name, only, order, .. } = self;
        let sources =
            joined(self.columns.iter().map(|each| format!("{} AS {}", each.source, each.name)));
        let query = format!(
            "SELECT row_to_json(r)::text FROM
             (SELECT {sources} FROM {name} WHERE workspace_id = $1 AND {only} ORDER BY {order}) AS r"
        );
        let needs_cleaning =
            self.columns.iter().any(|column| column.clean.is_some() || column.is_optional);
        Ok(tx.stream(Sql::composed(query))?.map(move |row| {
            let json: String = row?.try_get(0)?;
            if !needs_cleaning {
                return Ok(json);
            }
            let mut tidied = String::new();
            let row = serde_json::from_str(&json).map_err(Refusal::internal)?;
            self.tidy(row, &mut tidied).map_err(Refusal::internal).map(|()| tidied)
        }))
    }

    /// Checks and cleans a row, and appends it to `json`. The error says what is wrong with it.
    pub fn tidy(&self, mut row: Row, json: &mut String) -> Result<(), String> {
        for (index, Column { name, check, clean, is_optional, .. }) in
            self.columns.iter().enumerate()
        {
            let wrong = |problem: String| format!("has a wrong {name}: {}", excerpt(&problem, 200));
            let value = row.remove(*name);
            if *is_optional && value.as_ref().is_none_or(|value| value.get() == "null") {
                continue;
            }
            let mut value = value.ok_or_else(|| format!("has no {name}"))?;
            check(value.get()).map_err(without_position).map_err(wrong)?;
            if let Some(clean) = clean {
                value = clean(&value).map_err(wrong)?;
            }
            json.extend([if index == 0 { "{\"" } else { ",\"" }, name, "\":", value.get()]);
        }
        json.push('}');
        row.keys()
            .next()
            .map_or(Ok(()), |extra| Err(format!("has the unknown field {}", quoted(extra))))
    }

    /// `rows` is a JSON list of tidied rows. The inner error says what Postgres found wrong with them.
    pub async fn import(&self, tx: &mut Tx, rows: String) -> Result<Result<(), String>> {
        let Self { name, only, .. } = self;
        let given = self.columns.iter().map(|column| &*column.stored);
        let values = joined(given.chain(self.withheld.iter().map(|(_, value)| *value)));
        let columns = joined(self.column_names());
        let on_conflict = if self.merges { "ON CONFLICT DO NOTHING" } else { "" };
        let insert = format!(
            "INSERT INTO {name} (workspace_id, {columns}) SELECT $1, {values}
             FROM json_populate_recordset(NULL::{name}, $2::json) WHERE {only} {on_conflict}
             RETURNING workspace_id"
        );
        let Err(error) = tx.attempt(Sql::composed(insert).bind(rows)).await? else {
            return Ok(Ok(()));
        };
        let state = error.as_database_error().and_then(|error| error.code()).unwrap_or_default();
        Ok(Err(match (&*state, error.as_database_error()) {
            ("23505", _) => "two rows are for the same record".into(),
            ("23503", _) => "a row belongs to a record that is not in the file".into(),
            // Data, constraints, and values too large to index.
            (_, Some(cause)) if ["22", "23", "54"].iter().any(|class| state.starts_with(class)) => {
                format!("a value is not allowed ({})", excerpt(cause.message(), 200))
            }
            _ => return Err(error.into()),
        }))
    }

    pub fn clear_vacant(&self, tx: &mut Tx) {
        if let Self { name, vacant: Some(vacant), .. } = self {
            let delete = format!("DELETE FROM {name} WHERE workspace_id = $1 AND {vacant}");
            tx.stage(Sql::composed(delete));
        }
    }
}

/// Whether any of the tables holds something that an import or a sample would collide with.
pub async fn are_occupied(tables: Vec<&Table>, tx: &mut Tx) -> Result<bool> {
    holds(occupied(tables.into_iter()), tx).await
}

/// [`are_occupied`] for each of several archives, in one round trip.
pub async fn which_are_occupied(archives: Vec<&Archive>, tx: &mut Tx) -> Result<Vec<bool>> {
    let each = joined(archives.iter().map(|archive| occupied(archive.tables.iter())));
    let query = Sql::composed(format!("SELECT ARRAY[{each}]"));
    tx.value(query).await.map(Option::unwrap_or_default)
}

pub async fn hold_real_work(tables: Vec<&Table>, tx: &mut Tx) -> Result<bool> {
    let tests = tables.into_iter().filter_map(|table| Some((table, table.real?.into())));
    holds(any_row(tests), tx).await
}

async fn holds(condition: String, tx: &mut Tx) -> Result<bool> {
    tx.value(Sql::composed(format!("SELECT {condition}"))).await.map(Option::unwrap_or_default)
}

fn occupied<'a>(tables: impl Iterator<Item = &'a Table>) -> String {
    let test = |table: &Table| table.vacant.map_or("true".into(), |it| format!("NOT ({it})"));
    let telling = tables.filter(|table| !table.merges && !table.is_dependent);
    any_row(telling.map(|table| (table, test(table))))
}

fn any_row<'a>(tests: impl Iterator<Item = (&'a Table, String)>) -> String {
    let exists = |(Table { name, .. }, test): (&Table, String)| {
        format!(" OR EXISTS (SELECT FROM {name} WHERE workspace_id = $1 AND {test})")
    };
    format!("false{}", tests.map(exists).collect::<String>())
}

fn joined(parts: impl Iterator<Item = impl Into<String>>) -> String {
    parts.map(Into::into).collect::<Vec<_>>().join(", ")
}

/// A position within one value would mislead someone who is looking at the file.
fn without_position(error: serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause).into()
}
