//! Full-text search of one workspace.
//!
//! There is no index: under row-level security Postgres would not use one for `@@`, and every write
//! would pay for it. A cheap test for the words' beginnings picks out the few texts worth parsing.

use crate::{Result, Sql, Tx, containing};

/// Of one corpus. A word that is in more than these ranks only the first that are found.
const MOST_RANKED: u16 = 300;

/// One kind of text that can be found.
pub struct Corpus {
    /// SQL for the `id` (as text), `title`, `path` and `sample` of a record, and a `text` of it to search.
    pub rows: &'static str,
    /// Whether people outside the workspace wrote it.
    pub is_from_strangers: bool,
}

#[derive(sqlx::FromRow)]
pub struct Hit {
    pub id: String,
    pub title: String,
    pub path: String,
    pub sample: bool,
    pub passage: String,
    pub rank: f32,
}

/// The stems of a query's words, by English rules and without the commonest words.
pub struct Terms(Vec<String>);

impl Terms {
    /// `None` if it has no word to search for.
    pub async fn of(tx: &mut Tx, query: &str) -> Result<Option<Self>> {
        let stems =
            "SELECT tsvector_to_array(to_tsvector('english', translate($2, '-/_<>', '     ')))";
        let stems: Option<Vec<String>> = tx.value(Sql::new(stems).bind(query.to_owned())).await?;
        Ok(stems.filter(|stems| !stems.is_empty()).map(Self))
    }

    /// Every stem must begin some word.
    fn query(&self) -> String {
        let term = |stem: &String| format!("'{}':*", stem.replace('\\', r"\\").replace('\'', "''"));
        self.0.iter().map(term).collect::<Vec<_>>().join(" & ")
    }

    /// Stemming may change a last letter, as "battery" becomes "batteri".
    fn patterns(&self) -> Vec<String> {
        let sure = |stem: &String| containing(stem.trim_end_matches(['e', 'i']));
        self.0.iter().filter(|stem| stem.is_ascii()).map(sure).collect()
    }
}

impl Corpus {
    pub const fn of(rows: &'static str) -> Self {
        Self { rows, is_from_strangers: false }
    }

    /// The best first. A long text is searched in overlapping pieces, since a `tsvector` holds only 1 MB.
    pub async fn find(&self, tx: &mut Tx, terms: &Terms, most: i64) -> Result<Vec<Hit>> {
        let query = format!(
            r#"SELECT id, title, path, sample, rank,
                      CASE WHEN length(piece) <= 200 THEN piece ELSE
                      ts_headline('english', translate(piece, '<>', '‹›'), $2::tsquery,
                                  'StartSel="", StopSel="", MaxFragments=2, MaxWords=24, MinWords=12, ShortWord=0, FragmentDelimiter=" … "')
                      END AS passage
               FROM (SELECT * FROM (
                   SELECT id, title, path, sample, piece, ts_rank(words, $2::tsquery, 1) AS rank
                   FROM ({}) AS record,
                        generate_series(1, length(text), 50000) AS start,
                        LATERAL (SELECT substr(text, start, 51000) AS piece OFFSET 0) AS cut,
                        LATERAL (SELECT to_tsvector('english', translate(piece, '-/_<>', '     ')) AS words
                                 WHERE lower(piece COLLATE "C") LIKE ALL ($3) OFFSET 0) AS parsed
                   WHERE lower(text COLLATE "C") LIKE ALL ($3) AND words @@ $2::tsquery
                   LIMIT {MOST_RANKED}
               ) AS found ORDER BY rank DESC LIMIT $4) AS best"#,
            self.rows
        );
        tx.all(Sql::composed(query).bind(terms.query()).bind(terms.patterns()).bind(most)).await
    }
}
