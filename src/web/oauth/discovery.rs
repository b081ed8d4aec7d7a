//! How a client finds its way from a bare 401: the challenge, then two metadata documents.

use axum::Json;
use axum::extract::State;
use axum::http::header::{HOST, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, HeaderName, Uri};
use serde_json::{Value, json};
use url::Url;

use crate::auth::oauth::clients::{AUTH_METHODS, GRANT_TYPES};
use crate::auth::oauth::{IDENTITY_SCOPES, Resource};
use crate::context::App;
use crate::error::{Error, Result};
use crate::web::request;

pub const RESOURCES: &str = "/.well-known/oauth-protected-resource";

/// The header that refuses a request to the resource at `path`. It names every scope, and consent
/// narrows them, because clients are poor at asking for more later.
pub fn challenge(
    app: &App,
    headers: &HeaderMap,
    path: &str,
    error: Option<&str>,
) -> [(HeaderName, String); 1] {
    let scopes = Resource::at(path).map(scopes).unwrap_or_default().join(" ");
    let error = error.map(|code| format!("error=\"{code}\", ")).unwrap_or_default();
    let metadata = format!("{}{RESOURCES}{path}", origin(app, headers));
    [(
        WWW_AUTHENTICATE,
        format!("Bearer {error}resource_metadata=\"{metadata}\", scope=\"{scopes}\""),
    )]
}

/// RFC 9728.
pub async fn resource(State(app): State<App>, uri: Uri, headers: HeaderMap) -> Result<Json<Value>> {
    let path = &uri.path()[RESOURCES.len()..];
    let resource =
        Resource::at(path).ok_or_else(|| Error::not_found("There is no such resource."))?;
    Ok(Json(json!({
        "resource": format!("{}{path}", origin(&app, &headers)),
        "resource_name": "Jobwire",
        "resource_documentation": app.url("/agent/protocol"),
        "authorization_servers": [app.base_url],
        "scopes_supported": scopes(resource),
        "bearer_methods_supported": ["header"],
    })))
}

/// RFC 8414.
pub async fn server(State(app): State<App>) -> Json<Value> {
    let scopes =
        [scopes(Resource::Seeker), scopes(Resource::Hiring), IDENTITY_SCOPES.into()].concat();
    Json(json!({
        "issuer": app.base_url,
        "authorization_endpoint": app.url("/oauth/authorize"),
        "token_endpoint": app.url("/oauth/token"),
        "registration_endpoint": app.url("/oauth/register"),
        "revocation_endpoint": app.url("/oauth/revoke"),
        "userinfo_endpoint": app.url("/oauth/userinfo"),
        "scopes_supported": scopes,
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "grant_types_supported": GRANT_TYPES,
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": AUTH_METHODS,
        "revocation_endpoint_auth_methods_supported": AUTH_METHODS,
        "client_id_metadata_document_supported": app.settings.client_documents,
        "authorization_response_iss_parameter_supported": true,
    }))
}

fn scopes(resource: Resource) -> Vec<&'static str> {
    resource.scopes().iter().map(|scope| scope.as_str()).collect()
}

/// A client holds the metadata to the address that it dialled, which may be a loopback alias.
fn origin(app: &App, headers: &HeaderMap) -> String {
    let dialled =
        request::header(headers, HOST).and_then(|host| Url::parse(&format!("http://{host}")).ok());
    let ours = dialled.filter(|url| Resource::is_served_at(app, url));
    ours.map_or_else(|| app.base_url.clone(), |url| url.origin().ascii_serialization())
}
