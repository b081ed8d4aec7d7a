//! Hands out challenges, and decides whether a page's request may spend a model call.

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::header::CACHE_CONTROL;
use axum::response::IntoResponse;
use jobwire_protocol::{CheckFitInput, Operation};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::auth::proof::{self, Challenge, Purpose};
use crate::board::advice::{self, Kind};
use crate::context::App;
use crate::error::{Error, Result};
use crate::models::{self, Availability};
use crate::profile;
use crate::web::session::Visitor;

#[derive(Deserialize)]
pub struct Wish {
    #[serde(rename = "for")]
    purpose: Purpose,
}

#[derive(Serialize)]
struct Requirement {
    required: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    challenge: Option<Challenge>,
}

pub async fn offer(
    State(app): State<App>,
    visitor: Visitor,
    wish: Result<Query<Wish>, QueryRejection>,
) -> Result<impl IntoResponse> {
    let refusal = |_| Error::invalid("`for` is fit, pack or resume.").with_field("for");
    let (purpose, account_id) = (wish.map_err(refusal)?.purpose, visitor.account_id());
    let required = has_model(&app, account_id).await?
        && (matches!(purpose, Purpose::Resume)
            || profile::load(&app, account_id).await?.resume.is_some());
    let challenge = required.then(|| proof::challenge(&app, purpose));
    Ok(([(CACHE_CONTROL, "no-store")], Json(Requirement { required, challenge })))
}

/// A solution is used up only by a call that would otherwise not be served from the cache.
pub async fn pays_for_tool(
    app: &App,
    account_id: &str,
    tool: &Operation,
    arguments: &Value,
    solution: Option<&str>,
) -> Result<bool> {
    let (kind, purpose, solution) = match (tool.name.as_str(), solution) {
        ("check_fit", Some(solution)) => (Kind::Fit, Purpose::Fit, solution),
        ("get_apply_pack", Some(solution)) => (Kind::Letter, Purpose::Pack, solution),
        ("tailor_resume", Some(solution)) => {
            let has_model = has_model(app, account_id).await?;
            return Ok(has_model && proof::redeem(app, Purpose::Pack, solution).await?);
        }
        _ => return Ok(false),
    };
    let would_ask = async {
        // The two tools take the same arguments.
        let input: CheckFitInput = serde_json::from_value(tool.accept(arguments.clone())?)?;
        advice::would_ask_model(app, account_id, kind, &input, input.force).await
    };
    // What fails here fails again in the call itself, which records and reports it.
    Ok(would_ask.await.unwrap_or(false) && proof::redeem(app, purpose, solution).await?)
}

pub async fn pays_for_resume(app: &App, account_id: &str, solution: Option<&str>) -> Result<bool> {
    let Some(solution) = solution else { return Ok(false) };
    Ok(has_model(app, account_id).await? && proof::redeem(app, Purpose::Resume, solution).await?)
}

async fn has_model(app: &App, account_id: &str) -> Result<bool> {
    Ok(models::availability(app, account_id).await? == Availability::Ready)
}
