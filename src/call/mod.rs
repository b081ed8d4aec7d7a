//! The one path that every door takes with an authenticated request:
//! rate limit → record → check access → validate → handler → remove contact details → record the outcome.

use governor::clock::Clock;
use jobwire_protocol::{ErrorCode, Operation};
use serde_json::Value;

use crate::context::{App, Call, Caller};
use crate::error::{Error, Result};
use crate::hiring::privacy;
use crate::site::Visit;
use crate::{handlers, metrics, orgs};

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
    /// Runs a tool, a prompt, a resource or a route.
    pub async fn run(self, operation: &'static Operation, arguments: Value) -> Result<Value> {
        let action = operation.uri.as_ref().unwrap_or(&operation.name);
        let path = self.record(action, target(&arguments), move |call| async move {
            check_access(&call, operation)?;
            let running = async {
                let reply = handlers::dispatch(&call, operation.id, operation.accept(arguments)?);
                reply.ok_or_else(unknown_operation)?.await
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

/// Runs a route that anyone may call. Its handler limits and records what it must, since only that
/// knows whose record it is.
pub async fn run_open(
    visit: Visit,
    operation: &'static Operation,
    arguments: Value,
) -> Result<Value> {
    let running = async move {
        let reply = handlers::dispatch_open(&visit, operation.id, operation.accept(arguments)?);
        reply.ok_or_else(unknown_operation)?.await
    };
    tokio::spawn(running).await?.map_err(Error::for_a_person)
}

pub fn unknown_operation() -> Error {
    Error::new(ErrorCode::UnknownTool, "There is no tool of that name.")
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

fn check_access(call: &Call, operation: &Operation) -> Result<()> {
    if let Some(role) = operation.route.as_ref().and_then(|route| route.access.role()) {
        orgs::require(call, role)?;
    }
    let Some(scope) = operation.scope.filter(|scope| !call.caller.may(*scope)) else {
        return Ok(());
    };
    let name = &operation.name;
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
