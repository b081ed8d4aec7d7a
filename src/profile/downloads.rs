//! Hands a file to an agent without putting it in the model's context: as a link that needs no
//! credential and soon expires, or as a path when the agent runs on this machine.

use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use jobwire_protocol::Download;
use jobwire_text::fingerprint;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tokio::fs;

use crate::clock::{MINUTE, Millis};
use crate::context::{App, Call};
use crate::crypto::sha256;
use crate::error::{Error, Result};
use crate::store::sql;
use crate::worker::{self, Handler, Next};

const LIFETIME: Millis = 15 * MINUTE;
const EXPIRY: &str = "expire_download";
const PURPOSE: &str = "download";

#[derive(sqlx::FromRow)]
pub struct File {
    pub file_name: String,
    pub mime: String,
    pub bytes: Vec<u8>,
}

/// Has a `url` or a `path`.
pub struct Handover {
    pub url: Option<String>,
    pub path: Option<String>,
    pub expires_at: Millis,
}

impl File {
    pub fn escaped_name(&self) -> String {
        const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
        utf8_percent_encode(&self.file_name, ESCAPED).to_string()
    }
}

impl From<File> for Download {
    fn from(File { file_name, mime, bytes }: File) -> Self {
        Self { file_name, mime, base64: BASE64_STANDARD.encode(bytes) }
    }
}

impl TryFrom<Download> for File {
    type Error = Error;

    fn try_from(Download { file_name, mime, base64 }: Download) -> Result<Self> {
        Ok(Self {
            file_name,
            mime,
            bytes: BASE64_STANDARD.decode(base64).map_err(Error::internal)?,
        })
    }
}

pub async fn hand_over(call: &Call, file: &File) -> Result<Handover> {
    let app = &call.app;
    // By content, so that asking again stores no second copy.
    let id = fingerprint(&(call.account_id(), &file.file_name, sha256(&file.bytes)));
    let expires_at = app.now() + LIFETIME;
    let mut tx = call.begin().await?;
    sql!(
        "INSERT INTO download (id, account_id, expires_at, file_name, mime, bytes)
         VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (id) DO UPDATE SET expires_at = $3",
        &id,
        call.account_id(),
        expires_at,
        &file.file_name,
        &file.mime,
        &file.bytes[..],
    )
    .execute(&mut tx)
    .await?;
    worker::schedule(&mut tx, EXPIRY, &id, expires_at).await?;
    tx.commit().await?;
    if call.caller.shares_files {
        let path = folder(app, &id).join(&file.file_name);
        fs::create_dir_all(folder(app, &id)).await?;
        fs::write(&path, &file.bytes).await?;
        let path = std::path::absolute(path)?.display().to_string();
        return Ok(Handover { url: None, path: Some(path), expires_at });
    }
    let claim = format!("{id}-{expires_at}");
    let signature = app.secret_key.sign(PURPOSE, &claim);
    let url = app.url(&format!("/files/{claim}-{signature}/{}", file.escaped_name()));
    Ok(Handover { url: Some(url), path: None, expires_at })
}

pub async fn redeem(app: &App, ticket: &str) -> Result<File> {
    let id = ticket.rsplit_once('-').and_then(|(claim, signature)| {
        let (id, expires_at) = claim.split_once('-')?;
        let is_valid = app.secret_key.verify(PURPOSE, claim, signature);
        (is_valid && app.now() < expires_at.parse().ok()?).then_some(id)
    });
    let text = "SELECT file_name, mime, bytes FROM download WHERE id = $1";
    let file = sql!(text, id).optional(&app.db).await?;
    file.ok_or_else(|| Error::not_found("This link has expired. Ask for a new one."))
}

pub fn handler(app: &App) -> Handler {
    let app = app.clone();
    Handler::new(EXPIRY, move |id| expire(app.clone(), id))
}

async fn expire(app: App, id: String) -> Result<Next> {
    let text = "DELETE FROM download WHERE id = $1 AND expires_at <= $2";
    sql!(text, &id, app.now()).execute(&app.db).await?;
    let renewed = sql!("SELECT expires_at FROM download WHERE id = $1", &id).optional(&app.db);
    if let Some((expires_at,)) = renewed.await? {
        return Ok(Next::AgainAt(expires_at));
    }
    if fs::try_exists(folder(&app, &id)).await? {
        fs::remove_dir_all(folder(&app, &id)).await?;
    }
    Ok(Next::Done)
}

fn folder(app: &App, id: &str) -> PathBuf {
    app.data_dir.join("downloads").join(id)
}
