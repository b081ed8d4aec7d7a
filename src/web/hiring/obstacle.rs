//! A step that cannot be taken yet, explained among the organisation's pages with a way back.

use askama::Template;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use jobwire_protocol::ErrorCode;

use super::member::SignedInMember;
use crate::error::Error;
use crate::web::page::{Frame, Page, render};

#[derive(Template)]
#[template(path = "hiring/obstacle.html")]
struct Obstacle {
    frame: Frame,
    member: SignedInMember,
    heading: &'static str,
    message: String,
    back: String,
}

/// `back` is a path within the organisation.
pub fn explain(
    frame: Frame,
    member: SignedInMember,
    heading: &'static str,
    back: &str,
    error: Error,
) -> Page {
    if error.code() != ErrorCode::InvalidArguments {
        return Err(error.into());
    }
    let (back, message) = (member.at(back), error.for_a_person().into_failure().message);
    let page = render(Obstacle { frame, member, heading, message, back })?;
    Ok((StatusCode::BAD_REQUEST, page).into_response())
}
