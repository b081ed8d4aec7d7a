//! A model that a user brings. Its key is encrypted at rest, and never shown again.

use jobwire_protocol::{ActivityKind, ModelProvider, SetModelInput};
use serde::{Deserialize, Serialize};
use url::Url;

use super::{Connection, Provider};
use crate::activity::Change;
use crate::context::{App, Call};
use crate::error::{Error, Result};
use crate::outbound::model::Endpoint;
use crate::store::{Json, sql};

const KEY_PURPOSE: &str = "model key";
const LONGEST_SETTING: usize = 2000;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OwnModel {
    pub provider: Provider,
    /// By default, the provider's own address.
    pub url: Option<Url>,
    pub fast_model: String,
    /// By default, the fast model.
    pub smart_model: Option<String>,
}

impl OwnModel {
    fn url(&self) -> Url {
        self.url.clone().unwrap_or_else(|| self.provider.usual_url())
    }
}

impl TryFrom<&SetModelInput> for OwnModel {
    type Error = Error;

    fn try_from(given: &SetModelInput) -> Result<Self> {
        let url = given.url.as_deref().map(Url::parse).transpose().map_err(|fault| {
            Error::invalid(format!("This is no address: {fault}.")).with_field("url")
        })?;
        let provider = match given.provider {
            ModelProvider::Anthropic => Provider::Anthropic,
            ModelProvider::Openai => Provider::Openai,
        };
        let (fast_model, smart_model) = (given.fast_model.clone(), given.smart_model.clone());
        Ok(Self { provider, url, fast_model, smart_model })
    }
}

/// Replaces the whole choice, so that a stored key is never sent to a new address.
pub async fn set(call: &Call, choice: OwnModel, key: Option<&str>) -> Result<()> {
    let (app, url) = (&call.app, choice.url());
    let key = key.map(str::trim).filter(|key| !key.is_empty());
    let settings = [
        ("url", Some(url.as_str())),
        ("fastModel", Some(choice.fast_model.as_str())),
        ("smartModel", choice.smart_model.as_deref()),
        ("key", key),
    ];
    if let Some((field, _)) = settings.iter().find(|(_, text)| !text.is_none_or(is_one_word)) {
        let rule =
            format!("{field} must be 1 to {LONGEST_SETTING} ASCII characters, without spaces.");
        return Err(Error::invalid(rule).with_field(field));
    }
    if let Err(refusal) = app.http.check(&url) {
        let message = format!("This address cannot be used: {refusal}.");
        return Err(Error::invalid(message).with_field("url"));
    }
    if key.is_none() && choice.url.is_none() {
        return Err(Error::invalid("This provider needs an API key.").with_field("key"));
    }
    let mut tx = call.begin().await?;
    sql!(
        "INSERT INTO own_model (account_id, choice, sealed_key) VALUES ($1, $2, $3)
         ON CONFLICT (account_id) DO UPDATE SET choice = $2, sealed_key = $3",
        call.account_id(),
        Json(&choice),
        key.map(|key| app.secret_key.seal(KEY_PURPOSE, key)),
    )
    .execute(&mut tx)
    .await?;
    let summary = format!("Set a model of your own at {}", url.host_str().unwrap_or_default());
    call.commit(tx, Change::new(ActivityKind::Settings, summary)).await
}

pub async fn remove(call: &Call) -> Result<()> {
    let mut tx = call.begin().await?;
    let delete = sql!("DELETE FROM own_model WHERE account_id = $1", call.account_id());
    if delete.execute(&mut tx).await? == 0 {
        return Err(Error::not_found("This account has no model of its own."));
    }
    call.commit(tx, Change::new(ActivityKind::Settings, "Removed your own model")).await
}

pub async fn describe(app: &App, account_id: &str) -> Result<Option<OwnModel>> {
    Ok(stored(app, account_id).await?.map(|(Json(choice), _)| choice))
}

/// An unreadable key is an error: the resume must not go to the operator's model instead.
pub(super) async fn connection(app: &App, account_id: &str) -> Result<Option<Connection>> {
    let Some((Json(choice), sealed)) = stored(app, account_id).await? else { return Ok(None) };
    let unreadable =
        || Error::invalid("The server's secret key has changed. Enter the model's key again.");
    let key = sealed.map(|key| app.secret_key.open(KEY_PURPOSE, &key).ok_or_else(unreadable));
    let endpoint = Endpoint {
        provider: choice.provider,
        url: choice.url(),
        key: key.transpose()?,
        is_operators: false,
        timeout: super::timeout(app),
    };
    let OwnModel { fast_model, smart_model, .. } = choice;
    Ok(Some(Connection { endpoint, fast_model, smart_model }))
}

async fn stored(app: &App, account_id: &str) -> Result<Option<(Json<OwnModel>, Option<String>)>> {
    let query = sql!("SELECT choice, sealed_key FROM own_model WHERE account_id = $1", account_id);
    query.optional(&app.db).await
}

fn is_one_word(text: &str) -> bool {
    (1..=LONGEST_SETTING).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_graphic())
}
