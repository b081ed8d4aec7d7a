//! What a request says of where it came from and what it carries.

use axum::extract::{Request, State};
use axum::http::header::{
    ACCEPT, AUTHORIZATION, AsHeaderName, CONTENT_TYPE, HOST, ORIGIN, RETRY_AFTER, WWW_AUTHENTICATE,
};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, Method};
use axum::middleware::Next;
use axum::response::Response;
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};
use url::Host;

use crate::context::App;
use crate::error::{Error, Result};

pub fn header(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, secret) = header(headers, AUTHORIZATION)?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| secret.trim())
}

/// For what only a person may do, even if a cookie comes with the token.
pub fn refuse_token(headers: &HeaderMap) -> Result<()> {
    match bearer(headers) {
        Some(_) => Err(Error::forbidden("Only the user can do this, on the site. No token can.")),
        None => Ok(()),
    }
}

pub fn is_json(headers: &HeaderMap) -> bool {
    let media_type = header(headers, CONTENT_TYPE).and_then(|value| value.split(';').next());
    media_type.is_some_and(|name| name.trim().eq_ignore_ascii_case("application/json"))
}

pub fn wants_a_page(headers: &HeaderMap) -> bool {
    header(headers, ACCEPT).is_some_and(|types| types.contains("text/html"))
}

pub fn host(headers: &HeaderMap) -> Option<Host> {
    Host::parse(header(headers, HOST)?.parse::<Authority>().ok()?.host()).ok()
}

/// A browser reads `//host` and `/\host` as another site, and drops tabs before it looks.
pub fn is_own_path(next: &str) -> bool {
    next.strip_prefix('/').is_some_and(|rest| !rest.starts_with(['/', '\\']))
        && next.bytes().all(|byte| byte.is_ascii_graphic())
}

/// Stops DNS rebinding, which needs a name: only ours, `localhost` and addresses are served.
pub async fn check_host(State(app): State<App>, request: Request, next: Next) -> Result<Response> {
    let public = app.settings.public_url.as_ref().and_then(|url| url.host_str());
    match host(request.headers()) {
        Some(Host::Ipv4(_) | Host::Ipv6(_)) => {}
        Some(Host::Domain(name)) if name == "localhost" || Some(name.as_str()) == public => {}
        _ => {
            return Err(Error::forbidden(
                "This server does not answer to that host name. Its operator can set \
                 JOBWIRE_PUBLIC_URL to the address that you use.",
            ));
        }
    }
    Ok(next.run(request).await)
}

/// Lets the pages of the operator's allowed origins read replies. No cookie goes with a request.
pub fn for_allowed_origins(app: &App) -> CorsLayer {
    let origins = app.settings.allowed_origins.iter().filter_map(|origin| origin.parse().ok());
    CorsLayer::new()
        .allow_origin(AllowOrigin::list(origins))
        .allow_methods([Method::GET, Method::POST])
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([WWW_AUTHENTICATE, RETRY_AFTER])
}

/// Refuses a request that a browser sent from another site. Most other clients send no `Origin`.
pub fn check_origin(app: &App, headers: &HeaderMap) -> Result<()> {
    let Some(origin) = headers.get(ORIGIN) else { return Ok(()) };
    let origin = origin.to_str().unwrap_or_default();
    let authority = origin.strip_prefix("http://").or(origin.strip_prefix("https://"));
    if origin == app.base_url || (authority.is_some() && authority == header(headers, HOST)) {
        return Ok(());
    }
    Err(Error::forbidden("Requests from another site's pages are refused."))
}
