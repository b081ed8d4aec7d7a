//! The browser extension: its download, and the route that it saves postings through.

use std::io::{Cursor, Write};

use axum::extract::{FromRequestParts, State};
use axum::http::header::WWW_AUTHENTICATE;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use jobwire_postings::formats::captured::Capture;
use jobwire_protocol::{ErrorCode, SavePostingOutput};
use serde_json::{Value, json};
use url::Url;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::api::{Body, change};
use super::request;
use crate::auth::keys;
use crate::context::{App, Call, Caller};
use crate::error::{Error, Result};
use crate::profile::downloads::File;
use crate::workspace::capture;

const MANIFEST: &str = include_str!("../../extension/manifest.json");
const FILES: [(&str, &[u8]); 5] = [
    ("icon.png", include_bytes!("../../extension/icon.png")),
    ("popup.css", include_bytes!("../../extension/popup.css")),
    ("popup.html", include_bytes!("../../extension/popup.html")),
    ("popup.js", include_bytes!("../../extension/popup.js")),
    ("read-page.js", include_bytes!("../../extension/read-page.js")),
];

pub fn routes() -> Router<App> {
    Router::new().route("/api/ingest", post(ingest)).route("/capture/extension.zip", get(extension))
}

/// Whoever sent a key. A cookie or an OAuth token will not do, so the request's origin is no matter.
struct KeyHolder(Caller);

impl FromRequestParts<App> for KeyHolder {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Response> {
        let secret = request::bearer(&parts.headers).unwrap_or_default();
        let caller = keys::authenticate(app, secret, false).await.map_err(Error::into_response)?;
        caller.map(Self).ok_or_else(|| {
            let page = app.url("/capture");
            let message = format!("The key is missing, expired or revoked. Make one at {page}.");
            ([(WWW_AUTHENTICATE, "Bearer")], Error::new(ErrorCode::Unauthorized, message))
                .into_response()
        })
    }
}

async fn ingest(
    State(app): State<App>,
    KeyHolder(caller): KeyHolder,
    Body(page): Body<Capture>,
) -> Result<Json<SavePostingOutput>> {
    change(&app, &caller, "ingest", async move |call: Call| capture::ingest(&call, page).await)
        .await
}

async fn extension(State(app): State<App>) -> Result<File> {
    let bytes = pack(&app.base_url).map_err(Error::internal)?;
    Ok(File {
        file_name: "jobwire-extension.zip".to_owned(),
        mime: "application/zip".to_owned(),
        bytes,
    })
}

/// It knows this server's address, and may reach no other host.
fn pack(server: &str) -> anyhow::Result<Vec<u8>> {
    let url = Url::parse(server)?;
    let mut manifest: Value = serde_json::from_str(MANIFEST)?;
    manifest["homepage_url"] = json!(server);
    let host = url.host_str().unwrap_or_default();
    manifest["host_permissions"] = json!([format!("{}://{host}/*", url.scheme())]);
    let manifest = serde_json::to_vec_pretty(&manifest)?;
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in [("manifest.json", &manifest[..])].into_iter().chain(FILES) {
        archive.start_file(name, SimpleFileOptions::default())?;
        archive.write_all(content)?;
    }
    Ok(archive.finish()?.into_inner())
}
