//! The one path that every door takes with an authenticated request:
//! rate limit → record → check scope → validate → handler → remove contact details → record the outcome.

use governor::clock::Clock;
use jobwire_protocol::{ErrorCode, Operation};
use serde_json::Value;

use crate::context::{App, Call, Caller};
use crate::error::{Error, Result};
use crate::hiring::privacy;
use crate::{metrics, orgs};

const LONGEST_ID: usize = 120;

/// One request that is within its caller's rate limit.
pub struct Admitted {
    app: App,
    caller: Caller,
}

/// A step apart, because doors answer its refusal with HTTP 429 and not as a tool's error.
pub async fn admit(app: &App, caller: &Caller) -> Result<Admitted> {
    match caller.member {
        Some(_) => orgs::limits::count_request(app, caller).await?,
        None => check_rate(app, caller)?,
    }
    Ok(Admitted { app: app.clone(), caller: caller.clone() })
}

impl Admitted {
    /// Runs a tool, a prompt or a resource.
    pub async fn run(self, operation: &'static Operation, arguments: Value) -> Result<Value> {
        let action = operation.uri.as_ref().unwrap_or(&operation.name);
        let path = self.record(action, target(&arguments), move |call| async move {
            check_scope(&call.caller, operation)?;
            let running = async {
                crate::handlers::dispatch(&call, operation.id, operation.accept(arguments)?).await
            };
            privacy::screen(&call, operation, running.await).await
        });
        // A task of its own, so that a client who hangs up cannot stop a call halfway.
        let outcome = tokio::spawn(path).await?;
        metrics::count_call(
            action,
            outcome.as_ref().map_or_else(|error| error.code().as_str(), |_| "ok"),
        );
        outcome
    }

    /// For a request that is no operation, such as `tools/list`.
    pub async fn record<T, F: Future<Output = Result<T>>>(
        self,
        action: &'static str,
        target: Option<String>,
        run: impl FnOnce(Call) -> F,
    ) -> Result<T> {
        Call::record(&self.app, &self.caller, action, target, run).await
    }
}

fn check_rate(app: &App, caller: &Caller) -> Result<()> {
    let Some(limiter) = &app.rate_limiter else { return Ok(()) };
    limiter.check_key(&caller.account_id).map_err(|refusal| {
        let limit = app.settings.rate_limit;
        let wait = refusal.wait_time_from(limiter.clock().now());
        let message = format!("Over {limit} requests a minute. Wait, then go on more slowly.");
        Error::new(ErrorCode::RateLimited, message).retry_after(wait.as_millis() as i64)
    })
}

fn check_scope(caller: &Caller, operation: &Operation) -> Result<()> {
    if caller.may(operation.scope) {
        return Ok(());
    }
    let Operation { name, scope, .. } = operation;
    let message = format!("{name} needs the `{scope}` scope, which this connection lacks.");
    Err(Error::new(ErrorCode::InsufficientScope, message))
}

/// What a call acts on. Only something shaped like an id is taken, so no free text is recorded.
fn target(arguments: &Value) -> Option<String> {
    let names_one = |name: &str| name == "slug" || name.ends_with("Id") || name.ends_with("_id");
    let is_id = |text: &&str| {
        (1..=LONGEST_ID).contains(&text.len())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-:".contains(&byte))
    };
    let named = arguments.as_object()?.iter().filter(|(name, _)| names_one(name));
    named.filter_map(|(_, value)| value.as_str()).find(is_id).map(str::to_owned)
}
