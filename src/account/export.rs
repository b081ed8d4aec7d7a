//! Everything that is stored of an account, as one JSON document.

use serde_json::{Map, Value, json};

use super::tables::{DEPENDENT, OWNED};
use crate::clock;
use crate::context::App;
use crate::error::Result;
use crate::store::{Record, sql};

const ABOUT: &str = "Each table lists your rows. Times are Unix milliseconds, and files are in \
    base64. Keys, tokens and their hashes are left out.";

pub async fn export(app: &App, account_id: &str) -> Result<Value> {
    app.recorder.flush().await?;
    let mut tables = Map::new();
    let account = rows(app, account_id, "account", "id = $1", &["revision"]).await?;
    tables.insert("account".to_owned(), account);
    for table in OWNED {
        let rows = rows(app, account_id, table.name, "account_id = $1", table.secrets).await?;
        tables.insert(table.name.to_owned(), rows);
    }
    for (name, column, parent) in DEPENDENT {
        let owned = format!("{column} IN (SELECT id FROM {parent} WHERE account_id = $1)");
        tables.insert((*name).to_owned(), rows(app, account_id, name, &owned, &[]).await?);
    }
    Ok(json!({ "about": ABOUT, "exportedAt": clock::iso(app.now()), "tables": tables }))
}

async fn rows(app: &App, owner: &str, table: &str, owned: &str, hidden: &[&str]) -> Result<Value> {
    let query = sql!(format!("SELECT * FROM {table} WHERE {owned}"), owner);
    let shown = |Record(mut fields)| {
        fields.retain(|name, _| name != "account_id" && !hidden.contains(&name.as_str()));
        Value::Object(fields)
    };
    Ok(query.all(&app.db).await?.into_iter().map(shown).collect())
}
