//! The site's cookies. No script can read one, and over HTTPS no other host can set one.

use axum::http::HeaderMap;
use axum::http::header::COOKIE;
use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::context::App;

/// As long as a browser allows: the server decides when a session ends.
pub const SESSION: Kind = Kind { name: "jobwire_session", lifetime: Duration::days(400) };
/// Where to go after signing in.
pub const DESTINATION: Kind = Kind { name: "jobwire_next", lifetime: Duration::minutes(30) };
/// The secret of a sign-in that is away at a provider.
pub const ATTEMPT: Kind = Kind { name: "jobwire_attempt", lifetime: Duration::minutes(15) };

pub struct Kind {
    name: &'static str,
    lifetime: Duration,
}

impl Kind {
    pub fn read(&self, app: &App, headers: &HeaderMap) -> Option<String> {
        let name = self.full_name(app);
        // Lossily, as another program on this host may have set a cookie that is not ASCII.
        let lines =
            headers.get_all(COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
        let found = lines.flat_map(Cookie::split_parse).flatten().find(|one| one.name() == name);
        Some(percent_decode_str(found?.value()).decode_utf8().ok()?.into_owned())
    }

    /// The value of a `Set-Cookie` header.
    pub fn set(&self, app: &App, value: &str) -> String {
        self.header(app, &utf8_percent_encode(value, NON_ALPHANUMERIC).to_string(), self.lifetime)
    }

    pub fn clear(&self, app: &App) -> String {
        self.header(app, "", Duration::ZERO)
    }

    fn header(&self, app: &App, value: &str, lifetime: Duration) -> String {
        let cookie = Cookie::build((self.full_name(app), value)).path("/").max_age(lifetime);
        // Lax, because consent and the return from a provider arrive from other sites.
        cookie.http_only(true).secure(is_secure(app)).same_site(SameSite::Lax).to_string()
    }

    fn full_name(&self, app: &App) -> String {
        format!("{}{}", if is_secure(app) { "__Host-" } else { "" }, self.name)
    }
}

pub fn is_secure(app: &App) -> bool {
    app.base_url.starts_with("https:")
}
