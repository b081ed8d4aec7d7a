//! What every replica knows of a host: whose turn it is, whether it asked for a pause, and its
//! robots.txt.

use std::time::Duration;

use url::Url;

use crate::clock::{DAY, Millis, SECOND};
use crate::context::App;
use crate::error::Result;
use crate::store::sql;

const ROBOTS_LIFETIME: Millis = DAY;
const LONGEST_CRAWL_DELAY: Millis = 60 * SECOND;

/// The time between two requests to one host, by its domain.
const PACES: [(&str, Millis); 12] = [
    ("greenhouse.io", 100),
    ("lever.co", 100),
    ("ashbyhq.com", 200),
    ("smartrecruiters.com", 200),
    ("myworkdayjobs.com", 250),
    ("myworkdaysite.com", 250),
    ("oraclecloud.com", 500),
    ("ultipro.com", 500),
    ("dayforcehcm.com", 500),
    ("rippling.com", 500),
    ("eightfold.ai", 500),
    // It answers 429, for hours, to about eight requests in forty seconds.
    ("workable.com", 6 * SECOND),
];
const OTHER_PACE: Millis = SECOND;

#[derive(sqlx::FromRow)]
pub struct Host {
    pub paused_until: Millis,
    turn_at: Millis,
    robots: String,
    robots_read_at: Millis,
}

impl Host {
    pub fn fresh_robots(&self, now: Millis) -> Option<&str> {
        (now - self.robots_read_at < ROBOTS_LIFETIME).then_some(&self.robots)
    }
}

/// Books the host's next free moment and waits for it. `None` if that is after `deadline`.
pub async fn take_turn(app: &App, name: &str, deadline: Millis) -> Result<Option<Host>> {
    let Some(pod) = pod_of(name) else { return book(app, name, deadline).await };
    let Some(Host { paused_until, .. }) = book(app, pod, deadline).await? else { return Ok(None) };
    let host = book(app, name, deadline).await?;
    Ok(host.map(|host| Host { paused_until: paused_until.max(host.paused_until), ..host }))
}

/// Workday throttles all the tenants of a pod, such as `wd5.myworkdayjobs.com`, as one.
fn pod_of(name: &str) -> Option<&str> {
    name.split_once('.').map(|(_, pod)| pod).filter(|pod| pod.ends_with(".myworkdayjobs.com"))
}

pub fn pace(app: &App, name: &str) -> Millis {
    let by_domain = PACES.iter().find(|(domain, _)| is_within(name, domain));
    let usual = by_domain.map_or(OTHER_PACE, |(_, pace)| *pace);
    app.settings.board_pace_ms.map_or(usual, Millis::from)
}

async fn book(app: &App, name: &str, deadline: Millis) -> Result<Option<Host>> {
    let booking = sql!(
        "INSERT INTO host (name, turn_at) VALUES ($1, $2)
         ON CONFLICT (name) DO UPDATE SET turn_at = CASE
             WHEN host.turn_at + host.crawl_delay > $2 AND host.crawl_delay > $3
                 THEN host.turn_at + host.crawl_delay
             WHEN host.turn_at + $3 > $2 THEN host.turn_at + $3
             ELSE $2 END
         WHERE host.turn_at + $3 <= $4 AND host.turn_at + host.crawl_delay <= $4 AND $2 <= $4
         RETURNING *",
        name,
        app.now(),
        pace(app, name),
        deadline,
    );
    let turn_at = match booking.optional::<Host>(&app.db).await? {
        Some(host) if host.turn_at > app.now() => host.turn_at,
        at_once_or_never => return Ok(at_once_or_never),
    };
    wait_until(app, turn_at).await;
    // Read after the wait, during which another request may have been told to pause.
    sql!("SELECT * FROM host WHERE name = $1", name).optional(&app.db).await
}

pub async fn wait_until(app: &App, moment: Millis) {
    if let Ok(wait @ 1..) = u64::try_from(moment - app.now()) {
        tokio::time::sleep(Duration::from_millis(wait)).await;
    }
}

pub async fn pause(app: &App, name: &str, until: Millis) -> Result<()> {
    let text = "UPDATE host SET paused_until = $2 WHERE name = $1 AND paused_until < $2";
    sql!(text, pod_of(name).unwrap_or(name), until).execute(&app.db).await.map(drop)
}

pub async fn keep_robots(app: &App, name: &str, robots: &str, delay: Option<f32>) -> Result<()> {
    sql!(
        "UPDATE host SET robots = $2, robots_read_at = $3, crawl_delay = $4 WHERE name = $1",
        name,
        robots,
        app.now(),
        ((delay.unwrap_or(0.0) * 1000.0) as Millis).clamp(0, LONGEST_CRAWL_DELAY),
    )
    .execute(&app.db)
    .await
    .map(drop)
}

pub fn ignores_robots(app: &App, name: &str) -> bool {
    app.settings.ignore_robots.iter().any(|host| host.eq_ignore_ascii_case(name))
}

/// `url` at the base URL that the operator set for its host, if there is one.
pub fn rebased(app: &App, url: &Url) -> Option<Url> {
    let pairs = app.settings.board_urls.iter().filter_map(|pair| pair.split_once('='));
    let matching = pairs.filter(|(domain, _)| is_within(url.authority(), domain));
    let (_, base) = matching.max_by_key(|(domain, _)| domain.len())?;
    let base = base.trim_end_matches('/').replace("{host}", url.authority());
    format!("{base}{}", &url[url::Position::BeforePath..]).parse().ok()
}

fn is_within(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}
