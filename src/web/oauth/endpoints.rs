//! The endpoints that a client calls itself.

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::header::{AUTHORIZATION, CACHE_CONTROL, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use serde_json::json;

use crate::auth::oauth::{Parameters, Refusal, clients, tokens};
use crate::context::App;
use crate::error::Error;
use crate::web::network::Network;
use crate::web::{failure, request};

const NO_STORE: [(HeaderName, &str); 1] = [(CACHE_CONTROL, "no-store")];

type Answer = Result<Response, Refusal>;

pub async fn register(State(app): State<App>, Network(network): Network, body: Bytes) -> Answer {
    let client = clients::register(&app, &body, &network).await?;
    Ok((StatusCode::CREATED, NO_STORE, Json(client)).into_response())
}

pub async fn token(State(app): State<App>, headers: HeaderMap, body: Bytes) -> Answer {
    let given = Parameters::parse(&body);
    let client_id = client(&app, &headers, &given).await?;
    Ok((NO_STORE, Json(tokens::exchange(&app, &client_id, &given).await?)).into_response())
}

pub async fn revoke(State(app): State<App>, headers: HeaderMap, body: Bytes) -> Answer {
    let given = Parameters::parse(&body);
    let client_id = client(&app, &headers, &given).await?;
    tokens::revoke(&app, &client_id, given.required("token")?).await?;
    Ok(StatusCode::OK.into_response())
}

pub async fn user_info(State(app): State<App>, headers: HeaderMap) -> Result<Response, Error> {
    let secret = request::bearer(&headers).unwrap_or_default();
    let challenge = [(WWW_AUTHENTICATE, "Bearer error=\"invalid_token\"")];
    Ok(match tokens::user_info(&app, secret).await? {
        Some(claims) => (NO_STORE, Json(claims)).into_response(),
        None => (StatusCode::UNAUTHORIZED, challenge).into_response(),
    })
}

/// A secret is taken from either place, whichever was registered: clients do not keep to that.
async fn client(app: &App, headers: &HeaderMap, given: &Parameters) -> Result<String, Refusal> {
    let (id, secret) = match basic_credentials(headers) {
        Some((id, secret)) => (id, Some(secret)),
        None => {
            let secret = given.optional("client_secret")?;
            (given.required("client_id")?.to_owned(), secret.map(str::to_owned))
        }
    };
    clients::authenticate(app, &id, secret.as_deref()).await?;
    Ok(id)
}

fn basic_credentials(headers: &HeaderMap) -> Option<(String, String)> {
    let encoded = request::header(headers, AUTHORIZATION)?.strip_prefix("Basic ")?;
    let pair = String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok()?;
    let (id, secret) = pair.rsplit_once(':')?;
    Some((percent_decode_str(id).decode_utf8().ok()?.into_owned(), secret.to_owned()))
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let (status, code, description, wait) = match self {
            Self::Protocol(code @ "invalid_client", why) => {
                (StatusCode::UNAUTHORIZED, code, why, None)
            }
            Self::Protocol(code, why) => (StatusCode::BAD_REQUEST, code, why, None),
            Self::Other(error) => {
                let failure = error.into_failure();
                let status = failure::status(&failure);
                let code = match status {
                    StatusCode::TOO_MANY_REQUESTS => "too_many_requests",
                    StatusCode::SERVICE_UNAVAILABLE => "temporarily_unavailable",
                    _ => "server_error",
                };
                (status, code, failure.message, failure.retry_after_seconds)
            }
        };
        let wait = wait.map(|seconds| [(RETRY_AFTER, seconds)]);
        let challenge = (status == StatusCode::UNAUTHORIZED)
            .then_some([(WWW_AUTHENTICATE, "Basic realm=\"Jobwire\"")]);
        let body = Json(json!({ "error": code, "error_description": description }));
        (status, NO_STORE, wait, challenge, body).into_response()
    }
}
