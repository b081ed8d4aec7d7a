//! Asks boards politely: in turn, within robots.txt, and not while they want a pause.

use std::collections::HashMap;
use std::time::{Duration, UNIX_EPOCH};

use jobwire_postings::formats::html::Document;
use jobwire_postings::formats::{MAX_DOCUMENT_BYTES, json};
use jobwire_text::{clip, decode};
use reqwest::StatusCode;
use reqwest::header::{ACCEPT, CONTENT_TYPE, RETRY_AFTER};
use serde_json::Value;
use texting_robots::Robot;
use tokio::sync::Semaphore;
use url::Url;

use super::hosts::{self, Host};
use crate::clock::{self, DAY, MINUTE, Millis, SECOND};
use crate::context::App;
use crate::error::Error;
use crate::outbound::{FetchError, Reply, Request};

const AGENT: &str = "Jobwire";
const TIMEOUT: Millis = MINUTE;
const MOST_PAGE_BYTES: usize = 8 << 20;
/// RFC 9309 asks that at least 500 KiB be read.
const MOST_ROBOTS_CHARS: usize = 512 << 10;
const ATTEMPTS: usize = 3;
/// A longer pause ends the read, where a shorter one is sat out.
const SHORT_PAUSE: Millis = 5 * SECOND;
const UNSTATED_PAUSE: Millis = MINUTE;
const LONGEST_PAUSE: Millis = DAY;

/// Why a request, or a read, went no further.
#[derive(Debug, thiserror::Error)]
pub enum Stop {
    #[error("the board has not changed")]
    Unchanged,
    #[error("{host} asks for a pause until {}", clock::iso(*until))]
    Paused { host: String, until: Millis },
    #[error("the robots.txt of {0} forbids reading it")]
    Disallowed(String),
    #[error("{0}")]
    Forbidden(String),
    #[error("{0}")]
    Failed(String),
    #[error("{0}; check the address, since the board may have moved")]
    NoBoard(String),
    #[error("the time for one read ran out")]
    OutOfTime,
    #[error("{0}")]
    Internal(#[from] Error),
}

impl Stop {
    pub fn failed(reason: impl ToString) -> Self {
        Self::Failed(reason.to_string())
    }
}

impl From<FetchError> for Stop {
    fn from(error: FetchError) -> Self {
        match error {
            FetchError::Refused(refusal) => Self::Forbidden(refusal.to_string()),
            other => Self::failed(other),
        }
    }
}

pub struct Fetcher<'a> {
    pub app: &'a App,
    /// For a system that answers for an unknown board with a redirect to some other page: whether
    /// an address is still the board's.
    pub is_on_board: Option<fn(&Url) -> bool>,
    deadline: Millis,
    /// By host. `None` is a robots.txt that sets no rules.
    robots: HashMap<String, Option<Robot>>,
}

impl<'a> Fetcher<'a> {
    pub fn new(app: &'a App, time_allowed: Millis) -> Self {
        Self { app, is_on_board: None, deadline: app.now() + time_allowed, robots: HashMap::new() }
    }

    /// The reply, whatever its status. Each redirect waits its turn and obeys its own robots.txt.
    pub async fn send(&mut self, mut request: Request) -> Result<Reply, Stop> {
        request.follows_redirects = false;
        let most_redirects = request.most_redirects;
        for _ in 0..=most_redirects {
            let reply = self.ask(&request).await?;
            let Some(url) = reply.redirect_target() else { return Ok(reply) };
            if self.is_on_board.is_some_and(|is_on_board| !is_on_board(&url)) {
                return Err(Stop::NoBoard(format!("it redirects to {}", url.authority())));
            }
            if hosts::rebased(self.app, &url).is_none() {
                self.app.http.check(&url).map_err(FetchError::from)?;
            }
            request = request.redirected(reply.status, url);
        }
        Err(FetchError::TooManyRedirects(most_redirects).into())
    }

    async fn ask(&mut self, request: &Request) -> Result<Reply, Stop> {
        let name = request.url.authority().to_owned();
        let mut attempts = 0;
        loop {
            let host = self.turn(&name).await?;
            if !self.robots.contains_key(&name) && !hosts::ignores_robots(self.app, &name) {
                let Some(text) = host.fresh_robots(self.app.now()) else {
                    self.read_robots(&request.url).await?;
                    continue;
                };
                self.robots.insert(name.clone(), parse_robots(text).await?);
            }
            let robots = self.robots.get(&name).and_then(Option::as_ref);
            if robots.is_some_and(|robots| !robots.allowed(request.url.as_str())) {
                return Err(Stop::Disallowed(name));
            }
            attempts += 1;
            let reply = self.exchange(request.clone()).await;
            let may_pass = match &reply {
                Ok(reply) => reply.status.is_server_error(),
                Err(Stop::Paused { until, .. }) => self.can_sit_out(*until),
                Err(_) => false,
            };
            if !may_pass || attempts == ATTEMPTS {
                return reply;
            }
        }
    }

    pub async fn json(&mut self, request: Request) -> Result<Value, Stop> {
        parse_json(self.send(for_data(request)).await?).await
    }

    /// The reply, whatever its status, and its body read as HTML.
    pub async fn page(&mut self, url: Url) -> Result<(Reply, Document), Stop> {
        let reply = self.send(for_page(Request::get(url))).await?;
        off_thread(move || {
            let page = Document::parse(&text_of(&reply));
            (reply, page)
        })
        .await
    }

    async fn turn(&self, name: &str) -> Result<Host, Stop> {
        loop {
            let turn = hosts::take_turn(self.app, name, self.deadline).await?;
            let host = turn.ok_or(Stop::OutOfTime)?;
            match host.paused_until {
                until if until <= self.app.now() => return Ok(host),
                until if self.can_sit_out(until) => hosts::wait_until(self.app, until).await,
                until => return Err(Stop::Paused { host: name.to_owned(), until }),
            }
        }
    }

    fn can_sit_out(&self, until: Millis) -> bool {
        until <= self.deadline.min(self.app.now() + SHORT_PAUSE)
    }

    /// By RFC 9309, a missing or protected file allows everything, and a failing one nothing.
    async fn read_robots(&self, url: &Url) -> Result<(), Stop> {
        let address = url.join("/robots.txt").map_err(Stop::failed)?;
        let follows_redirects = self.is_on_board.is_none();
        let request =
            Request { most_bytes: MOST_PAGE_BYTES, follows_redirects, ..Request::get(address) };
        let reply = self.exchange(request).await?;
        if reply.status.is_server_error() {
            return Err(Stop::Failed(format!("its robots.txt answered {}", reply.status)));
        }
        let text = if reply.status.is_success() { text_of(&reply) } else { String::new() };
        let text = clip(&text, MOST_ROBOTS_CHARS);
        let delay = parse_robots(text).await?.and_then(|robots| robots.delay);
        Ok(hosts::keep_robots(self.app, url.authority(), text, delay).await?)
    }

    async fn exchange(&self, mut request: Request) -> Result<Reply, Stop> {
        let (app, asked) = (self.app, request.url.clone());
        let time_left = (self.deadline - app.now()).clamp(SECOND, TIMEOUT);
        request.timeout = Duration::from_millis(time_left.unsigned_abs());
        let reply = match hosts::rebased(app, &asked) {
            Some(url) => {
                let reply = app.http.fetch_configured(Request { url, ..request }).await?;
                Reply { url: asked.clone(), ..reply }
            }
            None => app.http.fetch(request).await?,
        };
        let stated = reply.header(RETRY_AFTER).and_then(|value| retry_after(value, app.now()));
        let pause = match (reply.status, stated) {
            (StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE, Some(span)) => span,
            (StatusCode::TOO_MANY_REQUESTS, None) => UNSTATED_PAUSE,
            _ => return Ok(reply),
        };
        let (host, until) = (asked.authority().to_owned(), app.now() + pause);
        hosts::pause(app, &host, until).await?;
        Err(Stop::Paused { host, until })
    }
}

async fn parse_robots(text: &str) -> Result<Option<Robot>, Stop> {
    if text.is_empty() {
        return Ok(None);
    }
    let text = text.to_owned();
    off_thread(move || Robot::new(AGENT, text.as_bytes()).ok()).await
}

/// An address made of a board's names, which [`Board::at`](jobwire_postings::formats::Board::at)
/// has checked.
pub fn url(text: impl AsRef<str>) -> Result<Url, Stop> {
    text.as_ref().parse().map_err(Stop::failed)
}

/// `request` as one to an API, whose reply can be a whole board.
pub fn for_data(request: Request) -> Request {
    Request { most_bytes: MAX_DOCUMENT_BYTES as usize, ..request }
        .header(ACCEPT, "application/json, application/xml")
}

pub fn for_page(request: Request) -> Request {
    Request { most_bytes: MOST_PAGE_BYTES, ..request }.header(ACCEPT, "text/html")
}

pub fn ensure_success(reply: &Reply) -> Result<(), Stop> {
    let answered = format!("it answered {}", reply.status);
    match reply.status.as_u16() {
        200 => Ok(()),
        401 | 403 | 451 => Err(Stop::Forbidden(answered)),
        404 | 410 | 422 => Err(Stop::NoBoard(answered)),
        _ => Err(Stop::Failed(answered)),
    }
}

pub fn is_gone(reply: &Reply) -> bool {
    matches!(reply.status, StatusCode::NOT_FOUND | StatusCode::GONE)
}

pub async fn parse_json(reply: Reply) -> Result<Value, Stop> {
    ensure_success(&reply)?;
    if reply.body.trim_ascii_start().starts_with(b"<") {
        return Err(Stop::failed("it answered with a web page in place of data"));
    }
    let parsed = off_thread(move || json::parse(&reply.body)).await?;
    parsed.map_err(|error| Stop::Failed(format!("its reply {error}")))
}

pub fn text_of(reply: &Reply) -> String {
    let charset = reply.header(CONTENT_TYPE).and_then(|kind| kind.split_once("charset="));
    let named = charset.and_then(|(_, label)| encoding_rs::Encoding::for_label(label.as_bytes()));
    named.map_or_else(|| decode(&reply.body), |named| named.decode(&reply.body).0).into_owned()
}

/// Parsing a large board takes long enough to hold up other requests.
pub async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Stop> {
    // Each parse holds a second copy of its board.
    static TURNS: Semaphore = Semaphore::const_new(2);
    let _turn = TURNS.acquire().await;
    Ok(tokio::task::spawn_blocking(work).await.map_err(Error::from)?)
}

/// The span that a `Retry-After` header asks for, in seconds or as a date.
fn retry_after(value: &str, now: Millis) -> Option<Millis> {
    let span = match value.trim().parse::<Millis>() {
        Ok(seconds) => seconds.saturating_mul(SECOND),
        Err(_) => {
            let date = httpdate::parse_http_date(value).ok()?.duration_since(UNIX_EPOCH).ok()?;
            Millis::try_from(date.as_millis()).ok()? - now
        }
    };
    Some(span.clamp(0, LONGEST_PAUSE))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date_and_at_most_a_day() {
        assert_eq!(retry_after("120", 0), Some(2 * MINUTE));
        assert_eq!(retry_after("Thu, 01 Jan 1970 00:03:00 GMT", MINUTE), Some(2 * MINUTE));
        assert_eq!(retry_after("Thu, 01 Jan 1970 00:03:00 GMT", DAY), Some(0));
        assert_eq!(retry_after("9000000000000000000", 0), Some(DAY));
        assert_eq!(retry_after("soon", 0), None);
    }
}
