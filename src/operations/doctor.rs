//! Looks for what is misconfigured, and says how to mend it.

use jobwire_text::counted;

use crate::clock::MINUTE;
use crate::context::{App, LOCAL_ACCOUNT};
use crate::error::Result;
use crate::outbound::mail::Relay;
use crate::profile;
use crate::settings::{Settings, Signup};
use crate::store::{DAMAGED, Db, Dialect, sql};

pub const OTHER_SECRET_KEY: &str = "The secret key is not the one that this database began with, so \
    saved model keys and board tokens cannot be read. Set JOBWIRE_SECRET_KEY to that key, on every \
    replica. If it is lost, run `jobwire doctor --accept-secret-key`.";

/// What is wrong, or merely not set up yet.
pub enum Finding {
    Fault(String),
    Hint(String),
}

pub async fn examine(app: &App) -> Result<Vec<Finding>> {
    let mut findings = of_settings(&app.settings);
    if let Some(damage) = damage(&app.db).await? {
        findings.push(Finding::Fault(damage));
    } else {
        findings.extend(of_database(app).await?);
        findings.extend(of_content(app).await?);
    }
    Ok(findings)
}

fn of_settings(settings: &Settings) -> Vec<Finding> {
    let is_exposed = !settings.listen.ip().is_loopback();
    let public = settings.public_url.as_ref();
    let is_remote =
        |url: &url::Url| !matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
    let is_https = public.is_some_and(|url| url.scheme() == "https");
    let is_no_pair = |pair: &String| {
        pair.contains('/')
            || pair.rsplit_once(':').is_none_or(|(_, end)| end.parse::<u16>().is_err())
    };
    let faults = [
        (
            is_exposed && public.is_none(),
            "The server listens beyond this machine, but its links lead to localhost. Set JOBWIRE_PUBLIC_URL.",
        ),
        (
            public.is_some_and(is_remote) && !is_https,
            "JOBWIRE_PUBLIC_URL is not https, so keys travel in the clear and OAuth clients refuse it.",
        ),
        (
            is_https && settings.trusted_proxies.is_empty(),
            "Behind its proxy, all visitors share one address and its limits. Set JOBWIRE_TRUSTED_PROXIES.",
        ),
        (
            settings.trusted_proxies.iter().any(|range| range.0.prefix_len() == 0),
            "JOBWIRE_TRUSTED_PROXIES covers every address, so a visitor can pass for any other. Name the proxy's.",
        ),
        (
            !tracing::enabled!(tracing::Level::ERROR),
            "JOBWIRE_LOG hides errors. Begin it with a level, as in error,jobwire=debug.",
        ),
        (
            matches!(settings.signup, Signup::Open) && settings.smtp_url.is_none(),
            "Sign-up is open, but sign-in codes reach only the operator's outbox. Set JOBWIRE_SMTP_URL.",
        ),
        (
            settings.allow_hosts.iter().any(is_no_pair),
            "An entry of JOBWIRE_ALLOW_HOSTS matches nothing. Give host:port, such as intranet:443.",
        ),
        (
            settings.ignore_robots.iter().any(|host| host.contains('/')),
            "An entry of JOBWIRE_IGNORE_ROBOTS matches nothing. Give a host's name, not a URL.",
        ),
    ];
    let faults = faults.iter().filter(|(holds, _)| *holds).map(|(_, text)| (*text).to_owned());
    let mail = Relay::of(settings).err().map(|error| format!("{error}."));
    faults.chain(mail).map(Finding::Fault).collect()
}

/// What SQLite finds wrong with its file, and the way out.
pub async fn damage(db: &Db) -> Result<Option<String>> {
    if db.dialect() != Dialect::Sqlite {
        return Ok(None);
    }
    let (verdict,): (String,) = sql!("SELECT * FROM pragma_quick_check LIMIT 1").one(db).await?;
    Ok((verdict != "ok").then(|| format!("{DAMAGED} SQLite says: {verdict}")))
}

async fn of_database(app: &App) -> Result<Vec<Finding>> {
    let mut faults = Vec::new();
    if !app.has_the_first_secret_key().await? {
        faults.push(OTHER_SECRET_KEY.to_owned());
    }
    let text =
        "SELECT kind, max(failures) FROM work WHERE failures > 0 GROUP BY kind ORDER BY kind";
    for (kind, failures) in sql!(text).all::<(String, i64)>(&app.db).await? {
        let times = counted(failures, "time");
        faults.push(format!(
            "The background work `{kind}` has failed {times}. The server's log says why."
        ));
    }
    Ok(faults.into_iter().map(Finding::Fault).collect())
}

async fn of_content(app: &App) -> Result<Vec<Finding>> {
    let (has_jobs, has_registers, is_behind, failing): (bool, bool, bool, i64) = sql!(
        "SELECT EXISTS (SELECT 1 FROM job), EXISTS (SELECT 1 FROM sponsor_name),
             EXISTS (SELECT 1 FROM source WHERE due_at < $1),
             (SELECT count(*) FROM source WHERE failures > 0 AND account_id IS NULL)",
        app.now() - 30 * MINUTE,
    )
    .one(&app.db)
    .await?;
    let profile = profile::load(app, LOCAL_ACCOUNT).await?;
    let failures = format!(
        "The last read of {} fell short; see `jobwire source list`.",
        counted(failing, "source")
    );
    let hints = [
        (!has_jobs, "The catalog is empty. Try `jobwire source add --starter`."),
        (!has_registers, "No sponsor register is imported; see `jobwire import sponsors --help`."),
        (is_behind, "Sources are overdue. They are read while `jobwire serve` runs."),
        (failing > 0, &failures),
        (
            profile.resume.is_none(),
            "The local user has no resume. Try `jobwire import resume FILE`.",
        ),
    ];
    let hints = hints.iter().filter(|(holds, _)| *holds).map(|(_, text)| (*text).to_owned());
    Ok(hints.chain(profile.seeker.rights.warnings()).map(Finding::Hint).collect())
}
