//! What every page has in common. A page is a template that extends `layout.html`, and a handler
//! that takes a [`Frame`], reads, and ends in [`render`]. `pages/cart.rs` is a short one.
//!
//! Templates escape all text. The policy allows no inline script or style, nothing from another
//! site, and no framing.

use askama::Template;
use axum::extract::{FromRequestParts, Query};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, REFERRER_POLICY, RETRY_AFTER, X_CONTENT_TYPE_OPTIONS,
    X_FRAME_OPTIONS,
};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, IntoResponse, Response};
use jobwire_text::counted;
use serde::de::DeserializeOwned;

use super::session::Visitor;
use super::{failure, request};
use crate::clock::{self, DAY, HOUR, MINUTE, Millis};
use crate::context::App;
use crate::error::Error;
use crate::settings::Signup;

pub const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self'; font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; \
    frame-ancestors 'none'";

pub type Page = Result<Response, ErrorPage>;

pub fn render(template: impl Template) -> Page {
    Ok(respond(template.render().map_err(Error::internal)?))
}

/// For a page whose form may end in a redirect to another site, which `form-action` would block.
pub fn render_leaving(template: impl Template) -> Page {
    let policy = POLICY.replace("form-action 'self'; ", "");
    Ok(([(CONTENT_SECURITY_POLICY, policy)], render(template)?).into_response())
}

fn respond(html: String) -> Response {
    let headers = [
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_FRAME_OPTIONS, "DENY"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "same-origin"),
        (CACHE_CONTROL, "no-store"),
    ];
    (headers, Html(html)).into_response()
}

/// An [`Error`] as a page. `?` makes one.
pub struct ErrorPage(Error);

impl From<Error> for ErrorPage {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

#[derive(Template)]
#[template(path = "error.html")]
struct Explanation {
    heading: &'static str,
    message: String,
    asks_to_sign_in: bool,
}

impl IntoResponse for ErrorPage {
    fn into_response(self) -> Response {
        let failure = self.0.for_a_person().into_failure();
        let status = failure::status(&failure);
        let heading = match status {
            StatusCode::NOT_FOUND => "Nothing is here",
            StatusCode::UNAUTHORIZED => "Sign in first",
            StatusCode::FORBIDDEN => "This page is closed to you",
            _ => "That did not work",
        };
        let asks_to_sign_in = status == StatusCode::UNAUTHORIZED;
        let wait = failure.retry_after_seconds.map(|seconds| [(RETRY_AFTER, seconds)]);
        let page = Explanation { heading, message: failure.message, asks_to_sign_in };
        (status, wait, respond(page.to_string())).into_response()
    }
}

/// For an address that no route has. A browser gets a page.
pub async fn not_found(headers: HeaderMap) -> Response {
    let error = Error::not_found("Nothing has this address.");
    match request::wants_a_page(&headers) {
        true => ErrorPage(error).into_response(),
        false => error.into_response(),
    }
}

/// What the layout needs: who is looking, at which page, and when.
pub struct Frame {
    pub visitor: Visitor,
    pub now: Millis,
    /// They own nothing here, and sign-up is closed.
    pub must_sign_in: bool,
    path: String,
}

impl FromRequestParts<App> for Frame {
    type Rejection = ErrorPage;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, ErrorPage> {
        let visitor = Visitor::from_request_parts(parts, app).await?;
        let must_sign_in = visitor.account_id().is_empty() && app.settings.signup == Signup::Closed;
        Ok(Self { visitor, now: app.now(), must_sign_in, path: parts.uri.path().to_owned() })
    }
}

impl Frame {
    /// Empty for a visitor who owns nothing yet.
    pub fn account_id(&self) -> &str {
        self.visitor.account_id()
    }

    /// The page is `section`, or lies under it.
    pub fn is_at(&self, section: &str) -> bool {
        self.path.strip_prefix(section).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    pub fn is_exactly_at(&self, path: &str) -> bool {
        self.path == path
    }

    pub fn iso(&self, moment: impl Moment) -> String {
        match moment.is_whole_day() {
            true => clock::date(moment.millis()).to_string(),
            false => clock::iso(moment.millis()),
        }
    }

    /// `3 hours ago`, `in 2 days`, or a far day's date.
    pub fn relative(&self, moment: impl Moment) -> String {
        let (is_day, moment) = (moment.is_whole_day(), moment.millis());
        let now = if is_day { self.now - self.now % DAY } else { self.now };
        let span = match (now - moment).abs() {
            0 if is_day => return "today".to_owned(),
            ..MINUTE => return "just now".to_owned(),
            span @ ..HOUR => counted(span / MINUTE, "minute"),
            span @ ..DAY => counted(span / HOUR, "hour"),
            span if span < 100 * DAY => counted((span + HOUR) / DAY, "day"),
            _ => return clock::date(moment).strftime("on %-d %b %Y").to_string(),
        };
        if moment < now { format!("{span} ago") } else { format!("in {span}") }
    }
}

/// Rows hold milliseconds, and tools' replies hold RFC 3339 or a date alone.
pub trait Moment {
    fn millis(&self) -> Millis;

    fn is_whole_day(&self) -> bool {
        false
    }
}

impl Moment for Millis {
    fn millis(&self) -> Millis {
        *self
    }
}

impl Moment for String {
    fn millis(&self) -> Millis {
        let time = if self.is_whole_day() { "T00:00Z" } else { "" };
        format!("{self}{time}").parse().map_or(0, |moment: jiff::Timestamp| moment.as_millisecond())
    }

    fn is_whole_day(&self) -> bool {
        !self.contains('T')
    }
}

impl<T: Moment> Moment for &T {
    fn millis(&self) -> Millis {
        T::millis(self)
    }

    fn is_whole_day(&self) -> bool {
        T::is_whole_day(self)
    }
}

/// A query string, whose refusal is a page.
pub struct Params<T>(pub T);

impl<T: DeserializeOwned> FromRequestParts<App> for Params<T> {
    type Rejection = ErrorPage;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self, ErrorPage> {
        let query = Query::try_from_uri(&parts.uri);
        Ok(Self(query.map_err(|refusal| Error::invalid(refusal.body_text()))?.0))
    }
}

/// Only these addresses become links.
pub fn is_link(address: impl AsRef<str>) -> bool {
    url::Url::parse(address.as_ref()).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
}
