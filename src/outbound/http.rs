//! The one HTTP client. Every request has a size cap and a time cap, redirects included.

use std::error::Error;
use std::time::Duration;

use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue, LOCATION};
use reqwest::{Client, Method, Response, StatusCode, redirect};
use tokio::sync::OnceCell;
use url::{Origin, Url};

use super::guard::{self, PublicResolver, Refusal, Route};

const USER_AGENT: &str = concat!("Jobwire/", env!("CARGO_PKG_VERSION"));
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Request {
    pub method: Method,
    pub url: Url,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    /// Of the reply's body, after decompression.
    pub most_bytes: usize,
    pub most_redirects: usize,
    /// If not, a redirect is the reply, for a caller that has rules of its own for each address.
    pub follows_redirects: bool,
    pub timeout: Duration,
}

impl Request {
    pub fn get(url: Url) -> Self {
        Self {
            method: Method::GET,
            url,
            headers: HeaderMap::new(),
            body: Vec::new(),
            most_bytes: 1 << 20,
            most_redirects: 5,
            follows_redirects: true,
            timeout: Duration::from_secs(15),
        }
    }

    pub fn post_json(url: Url, body: &serde_json::Value) -> Self {
        Self { method: Method::POST, body: body.to_string().into_bytes(), ..Self::get(url) }
            .header(CONTENT_TYPE, "application/json")
    }

    /// A value that no header can hold, such as one with a line break, is left out.
    pub fn header(mut self, name: HeaderName, value: &str) -> Self {
        if let Ok(value) = HeaderValue::from_str(value) {
            self.headers.insert(name, value);
        }
        self
    }

    pub fn redirected(mut self, status: StatusCode, url: Url) -> Self {
        if !matches!(status, StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT) {
            (self.method, self.body) = (Method::GET, Vec::new());
        }
        // Any other header may be a secret that was meant for the first origin alone.
        if url.origin() != self.url.origin() {
            let kept =
                self.headers.iter().filter(|(name, _)| [ACCEPT, CONTENT_TYPE].contains(name));
            self.headers = kept.map(|(name, value)| (name.clone(), value.clone())).collect();
        }
        Self { url, ..self }
    }
}

pub struct Reply {
    pub status: StatusCode,
    /// Where the redirects ended.
    pub url: Url,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn header(&self, name: HeaderName) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn redirect_target(&self) -> Option<Url> {
        redirect_target(self.status, &self.headers, &self.url)
    }
}

/// Why there is no reply. A reply with an error status is still a [`Reply`].
#[derive(Debug, thiserror::Error)]
pub enum FetchError {
    #[error("{0}")]
    Refused(#[from] Refusal),
    #[error("the reply is over {} KB", .0 >> 10)]
    TooLarge(usize),
    #[error("there was no whole reply within {} seconds", .0.as_secs())]
    TimedOut(Duration),
    #[error("it redirects more than {0} times")]
    TooManyRedirects(usize),
    #[error("the connection failed: {0}")]
    Connection(String),
}

impl From<reqwest::Error> for FetchError {
    /// Keeps the innermost cause alone. The outer ones quote the URL, which may hold a secret.
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let mut cause: &(dyn Error + 'static) = &error;
        while let Some(deeper) = cause.source() {
            cause = deeper;
        }
        let refusal = cause.downcast_ref::<Refusal>().cloned();
        refusal.map_or_else(|| Self::Connection(cause.to_string()), Self::Refused)
    }
}

/// Its clients are built on first use, since loading the system's certificates takes a while.
pub struct Http {
    allow_hosts: Vec<String>,
    public: OnceCell<Client>,
    direct: OnceCell<Client>,
}

impl Http {
    pub fn new(allow_hosts: Vec<String>) -> Self {
        Self { allow_hosts, public: OnceCell::new(), direct: OnceCell::new() }
    }

    /// For an address that a user, an agent, a client or a fetched page gave.
    pub async fn fetch(&self, request: Request) -> Result<Reply, FetchError> {
        self.fetch_trusting(None, request).await
    }

    /// For an address that the operator set, which may be private. A redirect away from its origin
    /// is guarded like any other.
    pub async fn fetch_configured(&self, request: Request) -> Result<Reply, FetchError> {
        self.fetch_trusting(Some(request.url.origin()), request).await
    }

    /// Refuses at once what [`Http::fetch`] would refuse before resolving a name.
    pub fn check(&self, url: &Url) -> Result<(), Refusal> {
        guard::route(url, &self.allow_hosts).map(drop)
    }

    async fn fetch_trusting(
        &self,
        trusted: Option<Origin>,
        mut request: Request,
    ) -> Result<Reply, FetchError> {
        let Request { timeout, most_redirects, .. } = request;
        let exchange = async move {
            for _ in 0..=most_redirects {
                let route = match &trusted {
                    Some(origin) if *origin == request.url.origin() => Route::Direct,
                    _ => guard::route(&request.url, &self.allow_hosts)?,
                };
                let response = self.send(route, request.clone()).await?;
                let target = redirect_target(response.status(), response.headers(), response.url());
                match target.filter(|_| request.follows_redirects) {
                    Some(url) => request = request.redirected(response.status(), url),
                    None => return read(response, request.most_bytes).await,
                }
            }
            Err(FetchError::TooManyRedirects(most_redirects))
        };
        tokio::time::timeout(timeout, exchange).await.unwrap_or(Err(FetchError::TimedOut(timeout)))
    }

    async fn send(&self, route: Route, request: Request) -> reqwest::Result<Response> {
        let cell = if route == Route::Public { &self.public } else { &self.direct };
        let client = cell.get_or_try_init(|| async { build(route) }).await?;
        let Request { method, url, headers, body, .. } = request;
        client.request(method, url).headers(headers).body(body).send().await
    }
}

fn build(route: Route) -> reqwest::Result<Client> {
    #[expect(deprecated, reason = "sqlx and lettre use ring too; a second provider would be built")]
    let provider = rustls::crypto::ring::default_provider();
    // This fails only if one is installed already.
    _ = provider.install_default();
    // A proxy would resolve names itself, out of the guard's sight.
    let builder = Client::builder()
        .no_proxy()
        .redirect(redirect::Policy::none())
        .user_agent(USER_AGENT)
        .connect_timeout(CONNECT_TIMEOUT);
    match route {
        Route::Public => builder.dns_resolver(PublicResolver).build(),
        Route::Direct => builder.build(),
    }
}

fn redirect_target(status: StatusCode, headers: &HeaderMap, from: &Url) -> Option<Url> {
    let is_redirect = matches!(status.as_u16(), 301..=303 | 307 | 308);
    let location = headers.get(LOCATION).filter(|_| is_redirect)?;
    from.join(str::from_utf8(location.as_bytes()).ok()?).ok()
}

async fn read(mut response: Response, most_bytes: usize) -> Result<Reply, FetchError> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > most_bytes {
            return Err(FetchError::TooLarge(most_bytes));
        }
        body.extend_from_slice(&chunk);
    }
    let headers = std::mem::take(response.headers_mut());
    Ok(Reply { status: response.status(), url: response.url().clone(), headers, body })
}

#[cfg(test)]
mod tests;
