//! Makes and revokes keys and connector URLs.

use std::num::NonZeroU32;

use axum::extract::{Path, State};
use axum::routing::{delete, post};
use axum::{Json, Router};
use jobwire_protocol::Scope;
use serde::{Deserialize, Serialize};

use super::{Body, change};
use crate::auth::keys::{self, NewKey};
use crate::clock::{DAY, Millis};
use crate::context::{App, Call};
use crate::error::{Error, Result};
use crate::web::session::Owner;

pub fn routes() -> Router<App> {
    Router::new().route("/api/keys", post(create)).route("/api/keys/{id}", delete(revoke))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Wanted {
    name: Option<String>,
    #[serde(default)]
    is_url: bool,
    scopes: Vec<Scope>,
    days: Option<NonZeroU32>,
}

#[derive(Serialize)]
struct Made {
    secret: String,
}

async fn create(
    State(app): State<App>,
    owner: Owner,
    Body(wanted): Body<Wanted>,
) -> Result<Json<Made>> {
    let Wanted { name, is_url, scopes, days } = wanted;
    if scopes.is_empty() {
        return Err(Error::invalid("Give the key at least one scope.").with_field("scopes"));
    }
    let lifetime = days.map(|days| Millis::from(days.get()) * DAY);
    let key = NewKey { name, is_url, scopes, lifetime, org_id: None };
    let create = async move |call: Call| Ok(Made { secret: keys::create(&call, key).await? });
    change(&app, &owner.caller, "create_key", create).await
}

async fn revoke(State(app): State<App>, Path(id): Path<String>, owner: Owner) -> Result<Json<()>> {
    let revoke = async move |call: Call| keys::revoke(&call, &id).await;
    change(&app, &owner.caller, "revoke_key", revoke).await
}
