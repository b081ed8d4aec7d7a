//! A row of any table as a JSON object, for an export.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value};
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{Column, FromRow, Row, TypeInfo};

/// JSON columns are unpacked, and bytes are in base64.
pub struct Record(pub Map<String, Value>);

macro_rules! record_from {
    ($($row:ty),*) => {$(
        impl FromRow<'_, $row> for Record {
            fn from_row(row: &$row) -> sqlx::Result<Self> {
                let fields = row.columns().iter().map(|column| {
                    let at = column.ordinal();
                    // SQLite keeps a boolean as a number, so only its column can tell.
                    let value = match column.type_info().name().starts_with("BOOL") {
                        true => row.try_get::<Option<bool>, _>(at).map(Value::from),
                        false => (row.try_get::<Option<String>, _>(at).map(unpacked))
                            .or_else(|_| row.try_get::<i64, _>(at).map(Value::from))
                            .or_else(|_| row.try_get::<f64, _>(at).map(Value::from))
                            .or_else(|_| row.try_get::<Vec<u8>, _>(at).map(encoded)),
                    };
                    Ok((column.name().to_owned(), value?))
                });
                fields.collect::<sqlx::Result<_>>().map(Self)
            }
        }
    )*};
}

record_from!(SqliteRow, PgRow);

fn unpacked(text: Option<String>) -> Value {
    let json = text.as_deref().filter(|text| text.starts_with(['{', '[']));
    json.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_else(|| text.into())
}

fn encoded(bytes: Vec<u8>) -> Value {
    BASE64_STANDARD.encode(bytes).into()
}
