//! `key create`, `list` and `revoke`.

use anyhow::{Context, ensure};
use clap::{Args, Subcommand};
use jiff::{Span, SpanRelativeTo, Unit};
use jobwire_protocol::Scope;

use super::{User, org, output};
use crate::auth::keys::{self, Key, NewKey, Status};
use crate::clock::{self, DAY, Millis};
use crate::context::App;
use crate::mcp::{HIRING_PATH, SEEKER_PATH};

#[derive(Subcommand)]
pub enum Command {
    /// Make a key, and print its secret, which is shown this once
    Create(Create),
    /// List the keys and connector URLs
    List(User),
    /// Stop a key at once
    Revoke {
        /// Its id, its prefix, or the secret itself
        key: String,
        #[command(flatten)]
        user: User,
    },
}

#[derive(Args)]
pub struct Create {
    /// What the activity record calls it, such as "Claude Code"
    #[arg(long)]
    name: Option<String>,
    /// Make a connector URL, for a client that cannot set a header
    #[arg(long)]
    url: bool,
    /// Leave out the tools that write
    #[arg(long, conflicts_with = "scope")]
    read_only: bool,
    /// What it may do; by default, read and write
    #[arg(long, value_delimiter = ',')]
    scope: Vec<String>,
    /// How long it lasts, such as 12h or 30d. By default for ever, or 90d for a connector URL
    #[arg(long, value_name = "SPAN", value_parser = lifetime)]
    expires: Option<Millis>,
    /// Bind it to this organisation, for the hiring tools. It can do no more than its member
    #[arg(long, value_name = "SLUG")]
    org: Option<String>,
    #[command(flatten)]
    user: User,
}

impl Command {
    pub async fn run(self, app: &App) -> anyhow::Result<()> {
        match self {
            Self::Create(create) => create.run(app).await,
            Self::List(user) => {
                let keys = keys::list(&app.db, &user.account_id(app).await?).await?;
                let headings =
                    ["PREFIX", "NAME", "KIND", "SCOPES", "STATUS", "EXPIRES", "LAST USED", "ID"];
                Ok(output::table(
                    headings,
                    keys.into_iter().map(|key| row(key, app.now())).collect(),
                )?)
            }
            Self::Revoke { key, user } => {
                user.change(app, "key revoke", async |call| keys::revoke(call, &key).await).await?;
                Ok(output::line("Revoked.")?)
            }
        }
    }
}

impl Create {
    async fn run(self, app: &App) -> anyhow::Result<()> {
        let (org_id, path) = match &self.org {
            Some(slug) => {
                let person = self.user.account_id(app).await?;
                (Some(org::for_agent_of(app, slug, &person).await?), HIRING_PATH)
            }
            None => (None, SEEKER_PATH),
        };
        let scopes = self.scopes()?;
        let key =
            NewKey { scopes, name: self.name, is_url: self.url, lifetime: self.expires, org_id };
        let secret =
            self.user.change(app, "key create", async |call| keys::create(call, key).await);
        let (secret, endpoint) = (secret.await?, app.url(path));
        Ok(output::line(if self.url { format!("{endpoint}/k/{secret}") } else { secret })?)
    }

    fn scopes(&self) -> anyhow::Result<Vec<Scope>> {
        let names = self.scope.iter().flat_map(|names| names.split_whitespace());
        // Writing implies reading, so `full` is `write`.
        let named = names.map(|name| if name == "full" { Ok(Scope::Write) } else { name.parse() });
        let named: Vec<Scope> = named.collect::<Result<_, String>>().map_err(anyhow::Error::msg)?;
        Ok(match (named.is_empty(), self.read_only) {
            (false, _) => named,
            (true, true) if self.org.is_some() => vec![Scope::HiringRead],
            (true, false) if self.org.is_some() => Scope::HIRING.to_vec(),
            (true, true) => vec![Scope::Read],
            (true, false) => vec![Scope::Write],
        })
    }
}

/// A bare number is days.
fn lifetime(text: &str) -> anyhow::Result<Millis> {
    let lifetime = match text.parse::<u16>() {
        Ok(days) => i64::from(days) * DAY,
        Err(_) => {
            let span = text.parse::<Span>().ok().context("give a span such as 12h, 30d or 8w")?;
            let total = span.total((Unit::Millisecond, SpanRelativeTo::days_are_24_hours()));
            total.ok().context("give it in hours, days or weeks")? as Millis
        }
    };
    ensure!(lifetime > 0, "it must be longer than nothing");
    Ok(lifetime)
}

fn row(key: Key, now: Millis) -> [String; 8] {
    let kind = match (key.is_url(), key.is_legacy_url()) {
        (true, _) => "connector URL",
        (_, true) => "legacy URL key: rotate it",
        _ => "header key",
    };
    let status = match key.status(now) {
        Status::Active => "active",
        Status::Expired => "expired",
        Status::Revoked => "revoked",
    };
    let scopes: Vec<&str> = key.scopes.0.iter().map(|scope| scope.as_str()).collect();
    let when = |moment: Option<Millis>| moment.map_or_else(|| "never".to_owned(), clock::iso);
    let (expires, used) = (when(key.expires_at), when(key.last_used_at));
    [key.prefix, key.name, kind.into(), scopes.join(" "), status.into(), expires, used, key.id]
}
