//! Optional language models: whose model serves a user, and within which limits.
//!
//! A model only ever improves on a result that rules made. So [`ask`] cannot fail: it gives `None`,
//! and the caller keeps what it had. The caller must check what a model says before using it.

mod budget;
pub mod own;
mod turn;

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use tokio::time::Instant;

pub use self::turn::{in_time, in_turn};
use crate::clock::{Millis, SECOND};
use crate::context::{App, Call};
use crate::error::{Error, Result};
use crate::outbound::model::Endpoint;
pub use crate::outbound::model::{Prompt, Provider};

/// What `model` says when the rules' result stands in for a model's.
pub const FALLBACK: &str = "heuristic:fallback";
/// One user's calls that may run at once.
const LANES: [&str; 3] = ["call 1", "call 2", "call 3"];
/// For the work around a call.
const GRACE: Millis = 10 * SECOND;

#[derive(Debug, Clone, Copy)]
pub enum Tier {
    /// Reads and judges.
    Fast,
    /// Writes.
    Smart,
}

/// What a model said, or what was made of it.
pub struct Answer<T> {
    pub value: T,
    /// The model's name.
    pub model: String,
}

struct Connection {
    endpoint: Endpoint,
    fast_model: String,
    smart_model: Option<String>,
}

/// Whether a model would be asked on this account's behalf now.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Availability {
    NoModel,
    BudgetUsedUp,
    Ready,
}

pub async fn availability(app: &App, account_id: &str) -> Result<Availability> {
    Ok(if own::describe(app, account_id).await?.is_some() {
        Availability::Ready
    } else if operators(app).is_none() {
        Availability::NoModel
    } else if budget::has_shared_room(app).await? {
        Availability::Ready
    } else {
        Availability::BudgetUsedUp
    })
}

/// Tells a model that gave no answer from none at all.
pub async fn is_set_up(call: &Call) -> bool {
    !matches!(availability(&call.app, call.account_id()).await, Ok(Availability::NoModel))
}

/// Asks the user's own model, or else the operator's. Never call this inside a transaction.
///
/// `T` needs `#[serde(deny_unknown_fields)]` and no optional field. Its doc comments are sent.
pub async fn ask<T: DeserializeOwned + JsonSchema>(
    call: &Call,
    tier: Tier,
    prompt: impl FnOnce() -> Prompt,
) -> Option<Answer<T>> {
    // Boxed, as nested futures of this size overflow the stack of an unoptimised build.
    Box::pin(try_to_ask(call, tier, prompt)).await.unwrap_or_else(|error| {
        tracing::warn!("falling back from a model: {error}");
        None
    })
}

/// Asks both models a trivial question, and gives their names or the reason that one failed.
pub async fn check(call: &Call) -> Result<Vec<String>> {
    #[derive(Deserialize, JsonSchema)]
    #[serde(deny_unknown_fields)]
    struct Echo {
        #[serde(rename = "word")]
        _word: String,
    }
    let prompt = || Prompt { task: "Repeat the word.", material: json!({ "word": "ready" }) };
    let mut models = Vec::new();
    for tier in [Tier::Fast, Tier::Smart] {
        let answer = try_to_ask::<Echo>(call, tier, prompt).await?;
        models.push(answer.ok_or_else(|| Error::not_found("No model is set up."))?.model);
    }
    models.dedup();
    Ok(models)
}

/// The longest that one [`ask`] takes: waiting for a lane, and then for the model.
pub fn longest_ask(app: &App) -> Millis {
    2 * longest_call(app)
}

async fn try_to_ask<T: DeserializeOwned + JsonSchema>(
    call: &Call,
    tier: Tier,
    prompt: impl FnOnce() -> Prompt,
) -> Result<Option<Answer<T>>> {
    let app = &call.app;
    if !call.caller.may_ask_model || call.caller.is_overdue() {
        return Ok(None);
    }
    let own = own::connection(app, call.account_id()).await?;
    let Some(Connection { mut endpoint, fast_model, smart_model }) = own.or_else(|| operators(app))
    else {
        return Ok(None);
    };
    let model = match tier {
        Tier::Fast => fast_model,
        Tier::Smart => smart_model.unwrap_or(fast_model),
    };
    let asking = async {
        budget::spend(call, endpoint.is_operators).await?;
        if let Some(deadline) = call.caller.deadline {
            endpoint.timeout = endpoint.timeout.min(deadline - Instant::now());
        }
        let answer = endpoint.ask(&app.http, &model, &prompt()).await;
        answer.map_err(|error| Error::invalid(format!("The model {model} failed: {error}")))
    };
    let value = in_turn(call, &LANES, longest_call(app), Box::pin(asking)).await?;
    Ok(Some(Answer { value, model }))
}

fn operators(app: &App) -> Option<Connection> {
    let settings = &app.settings;
    let provider = settings.model_provider?;
    let endpoint = Endpoint {
        provider,
        url: settings.model_url.clone().unwrap_or_else(|| provider.usual_url()),
        key: settings.model_key.as_deref().map(|key| key.trim().to_owned()),
        is_operators: true,
        timeout: timeout(app),
    };
    let (fast_model, smart_model) = (settings.fast_model.clone()?, settings.smart_model.clone());
    Some(Connection { endpoint, fast_model, smart_model })
}

fn timeout(app: &App) -> Duration {
    Duration::from_secs(app.settings.model_timeout.into())
}

fn longest_call(app: &App) -> Millis {
    Millis::from(app.settings.model_timeout) * SECOND + GRACE
}
