//! Decides whether a page's request may spend a model call, which takes a proof of work.

use jobwire_protocol::{CheckFitInput, GetChallengeOutput, Operation, OperationId, ProofPurpose};
use serde_json::Value;

use crate::auth::proof;
use crate::context::App;
use crate::error::Result;
use crate::models::{self, Availability};
use crate::profile;
use crate::tracker::advice::{self, Kind};

pub async fn offer(
    app: &App,
    account_id: &str,
    purpose: ProofPurpose,
) -> Result<GetChallengeOutput> {
    let required = has_model(app, account_id).await?
        && (purpose == ProofPurpose::Resume
            || profile::load(app, account_id).await?.resume.is_some());
    Ok(GetChallengeOutput { required, challenge: required.then(|| proof::challenge(app, purpose)) })
}

/// Takes `pow` out of a tool's arguments. It is used up only by a call that would otherwise not be
/// served from the cache.
pub async fn pays_for_tool(
    app: &App,
    account_id: &str,
    tool: &Operation,
    arguments: &mut Value,
) -> Result<bool> {
    let pow = arguments.as_object_mut().and_then(|arguments| arguments.remove("pow"));
    let Some(Value::String(solution)) = pow else { return Ok(false) };
    let (kind, purpose) = match tool.id {
        OperationId::CheckFit => (Kind::Fit, ProofPurpose::Fit),
        OperationId::GetApplyPack => (Kind::Letter, ProofPurpose::Pack),
        OperationId::TailorResume => {
            return pays(app, account_id, ProofPurpose::Pack, &solution).await;
        }
        _ => return Ok(false),
    };
    let would_ask = async {
        // The two tools take the same arguments.
        let input: CheckFitInput = serde_json::from_value(tool.accept(arguments.clone())?)?;
        advice::would_ask_model(app, account_id, kind, &input, input.force).await
    };
    // What fails here fails again in the call itself, which records and reports it.
    Ok(would_ask.await.unwrap_or(false) && proof::redeem(app, purpose, &solution).await?)
}

pub async fn pays(
    app: &App,
    account_id: &str,
    purpose: ProofPurpose,
    solution: &str,
) -> Result<bool> {
    Ok(has_model(app, account_id).await? && proof::redeem(app, purpose, solution).await?)
}

async fn has_model(app: &App, account_id: &str) -> Result<bool> {
    Ok(models::availability(app, account_id).await? == Availability::Ready)
}
