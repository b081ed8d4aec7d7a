//! Client ID Metadata Documents: a client's id is the URL of a JSON file that describes it.

use reqwest::StatusCode;
use reqwest::header::{ACCEPT, CACHE_CONTROL};
use url::Url;

use super::Refusal;
use super::clients::{Client, Metadata};
use crate::clock::{DAY, HOUR, MINUTE, Millis, SECOND};
use crate::context::App;
use crate::outbound::Request;
use crate::throttle::Limit;

const LARGEST: usize = 32 << 10;
const LONGEST_ID: usize = 1000;
const CACHED_BY_DEFAULT: Millis = 5 * MINUTE;
const FETCHES: Limit = Limit { of: "client look-ups from this network", most: 120, window: HOUR };

/// `last_good` stands in while the host is down or turns this server away, as some do to cloud
/// addresses. A document that is gone or changed is never replaced by it.
pub async fn fetch(
    app: &App,
    id: &str,
    url: Url,
    network: &str,
    last_good: Option<Client>,
) -> Result<Client, Refusal> {
    let unusable = |why: &str| {
        Refusal::new(
            "invalid_client",
            format!("This agent's metadata document is unusable: {why}."),
        )
    };
    // Comparing with the parsed form refuses dot segments, and any other second spelling.
    let is_plain = url.as_str() == id && id.len() <= LONGEST_ID && url.fragment().is_none();
    if !(is_plain && url.path() != "/" && is_trustworthy(app, &url)) {
        return Err(unusable("its address must be a plain https URL with a path"));
    }
    FETCHES.spend(app, network).await?;
    let request = Request { most_bytes: LARGEST, most_redirects: 0, ..Request::get(url) };
    let reply = app.http.fetch(request.header(ACCEPT, "application/json")).await;
    let is_withheld = |status: StatusCode| {
        status.is_server_error()
            || matches!(status, StatusCode::FORBIDDEN | StatusCode::TOO_MANY_REQUESTS)
    };
    if let Some(client) = last_good
        && reply.as_ref().ok().is_none_or(|reply| is_withheld(reply.status))
    {
        return Ok(client);
    }
    let reply = reply.map_err(|error| unusable(&error.to_string()))?;
    if reply.status != StatusCode::OK {
        return Err(unusable(&format!("its host answered {}", reply.status)));
    }
    let metadata = serde_json::from_slice::<Metadata>(&reply.body).ok();
    let metadata = (metadata
        .filter(|it| it.client_id.as_deref() == Some(id) && it.client_name.is_some()))
    .ok_or_else(|| unusable("it must be JSON with a `client_name`, and its URL as `client_id`"))?;
    let mut client = Client::new(id.to_owned(), metadata)?;
    client.stale_at = Some(app.now() + freshness(reply.header(CACHE_CONTROL).unwrap_or_default()));
    client.save(app).await?;
    Ok(client)
}

/// Plain http only from a host that the operator has vouched for.
fn is_trustworthy(app: &App, url: &Url) -> bool {
    let (host, port) = (url.host_str(), url.port_or_known_default());
    let pair = format!("{}:{}", host.unwrap_or_default(), port.unwrap_or_default());
    url.scheme() == "https" || app.settings.allow_hosts.contains(&pair)
}

fn freshness(cache_control: &str) -> Millis {
    let lifetime = |directive: &str| match directive.trim() {
        "no-store" | "no-cache" => Some(0),
        other => other.strip_prefix("max-age=")?.parse::<u32>().ok().map(i64::from),
    };
    let seconds = cache_control.to_ascii_lowercase().split(',').filter_map(lifetime).min();
    seconds.map_or(CACHED_BY_DEFAULT, |seconds| (seconds * SECOND).min(DAY))
}
