//! The browser extension's download.

use std::io::{Cursor, Write};

use axum::Router;
use axum::extract::State;
use axum::routing::get;
use serde_json::{Value, json};
use url::Url;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::context::App;
use crate::error::{Error, Result};
use crate::profile::downloads::File;

const MANIFEST: &str = include_str!("../../extension/manifest.json");
const FILES: [(&str, &[u8]); 5] = [
    ("icon.png", include_bytes!("../../extension/icon.png")),
    ("popup.css", include_bytes!("../../extension/popup.css")),
    ("popup.html", include_bytes!("../../extension/popup.html")),
    ("popup.js", include_bytes!("../../extension/popup.js")),
    ("read-page.js", include_bytes!("../../extension/read-page.js")),
];

pub fn routes() -> Router<App> {
    Router::new().route("/capture/extension.zip", get(extension))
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
