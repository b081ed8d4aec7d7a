//! Copies every table from one database to another, of either kind.

use std::collections::BTreeSet;

use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use sqlx::{AssertSqlSafe, Row};

use super::{Db, Param, Query, Tx, sql};
use crate::error::Result;

/// Below SQLite's limit on a statement's parameters, and small enough for rows that hold files.
const ROWS_AT_ONCE: usize = 50;

pub struct Table {
    name: String,
    /// Each one's name and declared type.
    columns: Vec<(String, String)>,
}

/// The tables of a SQLite database, each after those that it refers to. The search index is left
/// out: it is each database's own.
pub async fn tables(sqlite: &Db) -> Result<Vec<Table>> {
    let text = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'
        AND name NOT GLOB '_sqlx_*' AND name NOT GLOB 'job_search*' ORDER BY name";
    let mut waiting: Vec<(String, BTreeSet<String>)> = Vec::new();
    for name in sql!(text).column::<String>(sqlite).await? {
        let parents =
            sql!("SELECT \"table\" FROM pragma_foreign_key_list($1) WHERE \"table\" <> $1", &name);
        waiting.push((name, parents.column(sqlite).await?.into_iter().collect()));
    }
    let mut tables = Vec::new();
    while !waiting.is_empty() {
        let ready = waiting.iter().position(|(_, parents)| parents.is_empty());
        let (name, _) = waiting.remove(ready.unwrap_or_default());
        waiting.iter_mut().for_each(|(_, parents)| _ = parents.remove(&name));
        let columns =
            sql!("SELECT name, type FROM pragma_table_info($1)", &name).all(sqlite).await?;
        tables.push(Table { name, columns });
    }
    Ok(tables)
}

/// Replaces the rows of `to` with those of one moment of `from`. Gives their number.
pub async fn copy(tables: &[Table], from: &Db, to: &mut Tx) -> Result<u64> {
    let mut from = from.snapshot().await?;
    for table in tables.iter().rev() {
        sql!(format!("DELETE FROM \"{}\"", table.name)).execute(&mut *to).await?;
    }
    let mut copied = 0;
    for table in tables {
        let mut chunks = table.rows(&mut from).try_chunks(ROWS_AT_ONCE);
        while let Some(rows) = chunks.next().await {
            let mut insert = Query::default();
            let rows = insert.rows(rows.map_err(|broken| broken.1)?);
            let text = format!("INSERT INTO \"{}\" ({}) VALUES {rows}", table.name, table.names());
            copied += insert.with_text(text).execute(&mut *to).await?;
        }
    }
    Ok(copied)
}

impl Table {
    fn names(&self) -> String {
        self.columns.iter().map(|(name, _)| format!("\"{name}\"")).collect::<Vec<_>>().join(", ")
    }

    fn rows<'a>(&'a self, from: &'a mut Tx) -> BoxStream<'a, sqlx::Result<Vec<Param>>> {
        let select = AssertSqlSafe(format!("SELECT {} FROM \"{}\"", self.names(), self.name));
        macro_rules! stream {
            ($tx:ident) => {{
                let rows = sqlx::query(select).fetch(&mut **$tx).map(|row| {
                    let row = row?;
                    let value = |(index, (_, declared)): (usize, &(String, String))| match declared
                        .as_str()
                    {
                        "BIGINT" | "INTEGER" => row.try_get(index).map(Param::Integer),
                        "DOUBLE PRECISION" | "REAL" => row.try_get(index).map(Param::Float),
                        "BOOLEAN" => row.try_get(index).map(Param::Boolean),
                        "BLOB" => row.try_get(index).map(Param::Bytes),
                        _ => row.try_get(index).map(Param::Text),
                    };
                    self.columns.iter().enumerate().map(value).collect()
                });
                rows.boxed()
            }};
        }
        match from {
            Tx::Sqlite(tx) => stream!(tx),
            Tx::Postgres(tx) => stream!(tx),
        }
    }
}
