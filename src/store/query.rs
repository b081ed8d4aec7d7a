//! A statement and its parameters, run on either database.

use std::borrow::Cow;

use futures_util::future::BoxFuture;
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, FromRow, Row as _};

use super::writer::until_unlocked;
use super::{Bind, Db, Param, Tx};
use crate::error::Result;

const MANY_PARAMETERS: usize = 64;

/// `sql!("SELECT name FROM company WHERE slug = $1", slug)`. The text is ours; whatever a user gave
/// goes in as a parameter.
macro_rules! sql {
    ($text:expr $(, $param:expr)* $(,)?) => {
        $crate::store::Query::new($text, vec![$($crate::store::Bind::into_param($param)),*])
    };
}
pub(crate) use sql;

/// A row of either database: a tuple, or a struct that derives `sqlx::FromRow`.
pub trait Row: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> {}

impl<T: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow>> Row for T {}

/// Where a query runs: `&Db`, or `&mut Tx`.
pub enum Executor<'a> {
    Pool(&'a Db),
    Tx(&'a mut Tx),
}

impl Executor<'_> {
    /// For a function that runs several queries.
    pub fn reborrow(&mut self) -> Executor<'_> {
        match self {
            Self::Pool(db) => Executor::Pool(db),
            Self::Tx(tx) => Executor::Tx(tx),
        }
    }
}

impl<'a> From<&'a Db> for Executor<'a> {
    fn from(db: &'a Db) -> Self {
        Self::Pool(db)
    }
}

impl<'a> From<&'a mut Tx> for Executor<'a> {
    fn from(tx: &'a mut Tx) -> Self {
        Self::Tx(tx)
    }
}

#[derive(Clone, Default)]
#[must_use = "a query does nothing until it is run"]
pub struct Query {
    text: Cow<'static, str>,
    params: Vec<Param>,
}

pub(super) enum Rows {
    Sqlite(Vec<SqliteRow>),
    Postgres(Vec<PgRow>),
}

impl Rows {
    /// The row whose last column is `key`.
    pub(super) fn ending_in<T: Row>(&self, key: &str) -> Result<Option<T>> {
        macro_rules! find {
            ($rows:ident) => {
                $rows.iter().find(|row| row.get::<&str, _>(row.len() - 1) == key).map(T::from_row)
            };
        }
        let found = match self {
            Self::Sqlite(rows) => find!(rows),
            Self::Postgres(rows) => find!(rows),
        };
        Ok(found.transpose()?)
    }
}

/// Runs `$method` on whichever database is behind `$on`. A macro, as the two share no useful trait.
macro_rules! run {
    ($query:ident, $on:ident, $method:ident, $from_sqlite:expr, $from_postgres:expr) => {
        match $on {
            Executor::Pool(Db::Sqlite { writer, .. }) => {
                let attempt = || {
                    let copy = $query.clone().unnumbered();
                    prepare!(copy).$method(writer)
                };
                until_unlocked(attempt).await.map($from_sqlite)
            }
            Executor::Tx(Tx::Sqlite(tx)) => {
                let query = $query.unnumbered();
                prepare!(query).$method(&mut **tx).await.map($from_sqlite)
            }
            Executor::Pool(Db::Postgres(pool)) => {
                prepare!($query).$method(pool).await.map($from_postgres)
            }
            Executor::Tx(Tx::Postgres(tx)) => {
                prepare!($query).$method(&mut **tx).await.map($from_postgres)
            }
        }
    };
}

macro_rules! prepare {
    ($query:ident) => {{
        let statement = sqlx::query(AssertSqlSafe($query.text.into_owned()));
        $query.params.into_iter().fold(statement, |statement, param| match param {
            Param::Integer(value) => statement.bind(value),
            Param::Float(value) => statement.bind(value),
            Param::Boolean(value) => statement.bind(value),
            // PostgreSQL refuses NUL, and both databases must hold the same.
            Param::Text(Some(text)) if text.contains('\0') => {
                statement.bind(text.replace('\0', ""))
            }
            Param::Text(value) => statement.bind(value),
            Param::Bytes(value) => statement.bind(value),
        })
    }};
}

impl Query {
    pub fn new(text: impl Into<Cow<'static, str>>, params: Vec<Param>) -> Self {
        Self { text: String::new().into(), params }.with_text(text)
    }

    /// For a statement built in parts: adds a parameter, and gives the `$N` that stands for it.
    pub fn param(&mut self, value: impl Bind) -> String {
        self.params.push(value.into_param());
        format!("${}", self.params.len())
    }

    /// Adds rows of parameters, and gives the `($1, $2), ($3, $4)` that stands for them.
    pub fn rows(
        &mut self,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = Param>>,
    ) -> String {
        let rows = rows.into_iter().map(|row| {
            let first = self.params.len() + 1;
            self.params.extend(row);
            let marks: Vec<_> = (first..=self.params.len()).map(|n| format!("${n}")).collect();
            format!("({})", marks.join(", "))
        });
        rows.collect::<Vec<_>>().join(", ")
    }

    pub fn with_text(self, text: impl Into<Cow<'static, str>>) -> Self {
        let text = text.into();
        // SQLite would take a missing parameter as NULL, without a word.
        debug_assert_eq!(highest_parameter(&text), self.params.len(), "parameters of {text}");
        Self { text, ..self }
    }

    /// Makes a statement of a condition, by putting `start` before it.
    pub fn after(self, start: &str) -> Self {
        let text = format!("{start} {}", self.text);
        self.with_text(text)
    }

    /// The number of rows that it changed.
    pub fn execute<'a>(self, on: impl Into<Executor<'a>>) -> BoxFuture<'a, Result<u64>> {
        self.execute_on(on.into())
    }

    pub async fn all<'a, T: Row>(self, on: impl Into<Executor<'a>>) -> Result<Vec<T>> {
        let rows: sqlx::Result<Vec<T>> = match self.fetch(on.into()).await? {
            Rows::Sqlite(rows) => rows.iter().map(T::from_row).collect(),
            Rows::Postgres(rows) => rows.iter().map(T::from_row).collect(),
        };
        Ok(rows?)
    }

    pub async fn optional<'a, T: Row>(self, on: impl Into<Executor<'a>>) -> Result<Option<T>> {
        Ok(self.all(on).await?.into_iter().next())
    }

    pub async fn one<'a, T: Row>(self, on: impl Into<Executor<'a>>) -> Result<T> {
        Ok(self.optional(on).await?.ok_or(sqlx::Error::RowNotFound)?)
    }

    /// The first column of every row.
    pub async fn column<'a, T>(self, on: impl Into<Executor<'a>>) -> Result<Vec<T>>
    where
        (T,): Row,
    {
        Ok(self.all::<(T,)>(on).await?.into_iter().map(|(value,)| value).collect())
    }

    // These two are boxed and not generic, so that the drivers are compiled once, not per query.
    fn execute_on(self, on: Executor<'_>) -> BoxFuture<'_, Result<u64>> {
        Box::pin(async move {
            Ok(run!(self, on, execute, |done| done.rows_affected(), |done| done.rows_affected())?)
        })
    }

    pub(super) fn fetch(self, on: Executor<'_>) -> BoxFuture<'_, Result<Rows>> {
        Box::pin(async move {
            Ok(match on {
                Executor::Pool(Db::Sqlite { readers, .. }) if self.only_reads() => {
                    Rows::Sqlite(readers.fetch_all(prepare!(self)).await?)
                }
                on => run!(self, on, fetch_all, Rows::Sqlite, Rows::Postgres)?,
            })
        })
    }

    /// With `?` for each `$N`, where they are many and stand in order. SQLite finds each name by
    /// reading through all, which for a batch of rows costs as much as storing them.
    fn unnumbered(self) -> Self {
        if self.params.len() < MANY_PARAMETERS {
            return self;
        }
        let mut parts = self.text.split('$');
        let start = parts.next().unwrap_or_default().to_owned();
        let text = parts.zip(1..).try_fold(start, |text, (part, number)| {
            let rest = part.trim_start_matches(|c: char| c.is_ascii_digit());
            (part[..part.len() - rest.len()].parse() == Ok(number)).then(|| text + "?" + rest)
        });
        Self { text: text.map_or(self.text, Cow::Owned), ..self }
    }

    fn only_reads(&self) -> bool {
        ["SELECT", "WITH"].iter().any(|verb| self.text.trim_start().starts_with(verb))
    }
}

fn highest_parameter(text: &str) -> usize {
    let numbers = text.split('$').skip(1).filter_map(|rest| {
        rest.split(|c: char| !c.is_ascii_digit()).next().and_then(|digits| digits.parse().ok())
    });
    numbers.max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_parameters_that_stand_in_order_lose_their_numbers() {
        let mut query = Query::default();
        let rows = query.rows((0..MANY_PARAMETERS as i64).map(|number| [number.into_param()]));
        let text_of = |text: String| query.clone().with_text(text).unnumbered().text;
        assert_eq!(text_of(rows.clone()), ["(?)"; MANY_PARAMETERS].join(", "));
        for text in [format!("{rows} WHERE $1"), format!("$2, {rows}")] {
            assert_eq!(text_of(text.clone()), text);
        }
    }
}
