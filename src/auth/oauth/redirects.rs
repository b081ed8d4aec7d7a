//! Where a person may be sent with a code.

use url::{Host, Url};

/// A browser would run or fetch these itself, and no app would get the code.
const BROWSER_SCHEMES: [&str; 11] = [
    "about",
    "blob",
    "data",
    "file",
    "filesystem",
    "ftp",
    "javascript",
    "vbscript",
    "view-source",
    "ws",
    "wss",
];
const LONGEST: usize = 2000;

/// https anywhere, http on this computer, or a native app's own scheme (RFC 8252).
pub fn parse(uri: &str) -> Option<Url> {
    let url = Url::parse(uri).ok().filter(|_| uri.len() <= LONGEST)?;
    let is_plain =
        url.fragment().is_none() && url.username().is_empty() && url.password().is_none();
    let is_safe = match url.scheme() {
        "http" => is_loopback(&url),
        scheme => !BROWSER_SCHEMES.contains(&scheme) && !url.cannot_be_a_base(),
    };
    (is_plain && is_safe).then_some(url)
}

/// Exactly, but for a loopback port: an app takes whichever is free.
pub fn matches(registered: &str, given: &str) -> bool {
    let portless = |uri| {
        let mut url = parse(uri).filter(|url| url.scheme() == "http")?;
        url.set_port(None).ok().map(|()| url)
    };
    registered == given || portless(registered).is_some_and(|url| Some(url) == portless(given))
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}
