//! The one place where an error becomes HTTP.

use axum::Json;
use axum::http::StatusCode;
use axum::http::header::RETRY_AFTER;
use axum::response::{IntoResponse, Response};
use jobwire_protocol::{ErrorCode, Failure};

use crate::error::Error;

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let failure = self.into_failure();
        let wait = failure.retry_after_seconds.map(|seconds| [(RETRY_AFTER, seconds)]);
        (status(&failure), wait, Json(failure)).into_response()
    }
}

pub fn status(failure: &Failure) -> StatusCode {
    match failure.code {
        ErrorCode::InvalidArguments | ErrorCode::InvalidCountry => StatusCode::BAD_REQUEST,
        ErrorCode::InvalidCommandKey
        | ErrorCode::CommandKeyExpired
        | ErrorCode::CommandKeyInFuture
        | ErrorCode::UnknownProduct
        | ErrorCode::UnsupportedUrl
        | ErrorCode::PrivateUrl
        | ErrorCode::UnknownCompany
        | ErrorCode::UnknownPlace => StatusCode::BAD_REQUEST,
        ErrorCode::Unauthorized => StatusCode::UNAUTHORIZED,
        ErrorCode::Forbidden | ErrorCode::InsufficientScope => StatusCode::FORBIDDEN,
        ErrorCode::AccessDenied => StatusCode::FORBIDDEN,
        ErrorCode::NotFound | ErrorCode::UnknownTool => StatusCode::NOT_FOUND,
        ErrorCode::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        ErrorCode::RateLimited => StatusCode::TOO_MANY_REQUESTS,
        ErrorCode::Internal if failure.retry_after_seconds.is_some() => {
            StatusCode::SERVICE_UNAVAILABLE
        }
        ErrorCode::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        // The request is sound, and the account's state stands in its way.
        _ => StatusCode::CONFLICT,
    }
}
