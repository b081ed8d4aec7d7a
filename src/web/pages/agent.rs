//! `/agent`: set-up, keys, connected agents and the safety settings.

use askama::Template;
use axum::extract::State;
use const_format::formatcp;
use jobwire_protocol::tool::AGENT_BRIEFING;
use jobwire_protocol::{Activity, Allowance, route, tool};
use serde::Deserialize;

use super::clients::{CLIENTS, Client};
use super::recent_changes;
use crate::auth::keys::{self, Key, Status};
use crate::auth::oauth::grants::{self, Grant};
use crate::clock::Millis;
use crate::context::App;
use crate::profile::preferences;
use crate::tracker::allowance;
use crate::web::labels::{self, Label};
use crate::web::page::{Frame, Page, Params, render};

/// Every active key, and the latest that have ended.
const KEYS_SHOWN: usize = 15;
const FIRST_REQUEST: &str = formatcp!(
    "Use the jobwire server. Call {AGENT_BRIEFING}, then work through my \
    queue one job at a time. Stop and ask me whenever the apply pack has no answer."
);

#[derive(Deserialize)]
pub struct Choice {
    client: Option<String>,
}

#[derive(Template)]
#[template(path = "agent.html")]
struct Agent<'a> {
    frame: Frame,
    client: &'static Client,
    base_url: &'a str,
    port: u16,
    is_public: bool,
    keys: Vec<Key>,
    connections: Vec<Grant>,
    cut_off: Option<(String, Millis)>,
    allowance: Allowance,
    min_fit_score: Option<i64>,
    activity: Vec<Activity>,
}

pub async fn show(State(app): State<App>, frame: Frame, Params(choice): Params<Choice>) -> Page {
    let account_id = frame.account_id();
    let client = CLIENTS.iter().find(|client| choice.client.as_deref() == Some(client.slug));
    let preferences = preferences::of(&app, account_id).await?;
    let mut keys = keys::list(&app.db, account_id).await?;
    keys.reverse();
    keys.sort_by_key(|key| key.status(frame.now) != Status::Active);
    let active = keys.iter().filter(|key| key.status(frame.now) == Status::Active).count();
    keys.truncate(KEYS_SHOWN.max(active));
    render(Agent {
        client: client.unwrap_or(&CLIENTS[0]),
        base_url: &app.base_url,
        port: app.settings.listen.port(),
        is_public: app.base_url.starts_with("https://"),
        keys,
        connections: grants::list(&app, account_id).await?,
        cut_off: grants::last_cut_off(&app, account_id).await?,
        allowance: allowance::of(&app.db, account_id, preferences.daily_limit, frame.now).await?,
        min_fit_score: preferences.min_fit_score,
        activity: recent_changes(&app, account_id).await?,
        frame,
    })
}

impl Agent<'_> {
    /// What comes before the secret, and after.
    fn setup(&self) -> (String, String) {
        let setup = self.client.setup.replace("{endpoint}", &format!("{}/api/mcp", self.base_url));
        let (before, after) = setup.split_once("{secret}").unwrap_or((&setup, ""));
        (before.to_owned(), after.to_owned())
    }
}
