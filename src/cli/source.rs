//! `jobwire source`.

use std::future::ready;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::{Args, Subcommand};
use futures_util::{StreamExt, TryStreamExt, stream};
use jobwire_protocol::{CatalogChoice, ErrorCode, SourceOutcome, Track};
use jobwire_text::counted;

use super::{User, output};
use crate::catalog::sources::progress::Progress;
use crate::catalog::sources::rounds;
use crate::catalog::sources::{self, Checked, Finding, Keep, NewSource, Owner, Source, directory};
use crate::clock;
use crate::context::App;
use crate::error::Result;

const MOST_AT_ONCE: usize = 8;

#[derive(Subcommand)]
pub enum Command {
    /// Follow a board. Without --user, its postings go into the shared catalog
    Add(Add),
    /// List the boards, each with the outcome of its last read
    List(User),
    /// Stop following a board. Its postings leave search
    Remove {
        /// Any address on the board, or its employer's name
        #[arg(required_unless_present = "all")]
        url: Option<String>,
        /// Stop following every board
        #[arg(long, conflicts_with = "url")]
        all: bool,
        #[command(flatten)]
        user: User,
    },
    /// Load a public list of boards, so that employers can be followed by name
    Directory {
        /// CSV files with the columns name and url. By default, the list at directory_url is fetched
        files: Vec<PathBuf>,
    },
    /// Choose which postings of the shared boards are stored. With no flag, show the choice
    Keep(Choice),
    /// Say which systems' live replies are still understood. No posting is stored
    Check {
        /// Any address on each board. By default, a known board of each system
        urls: Vec<String>,
    },
    /// Read boards now
    Sync {
        /// Any address on each board. By default, all are read
        urls: Vec<String>,
        #[command(flatten)]
        user: User,
    },
}

#[derive(Args)]
pub struct Add {
    /// The address of a board, a careers page, a posting or a feed; or an employer's name in the directory
    #[arg(required_unless_present_any = ["starter", "all"], value_name = "URL")]
    urls: Vec<String>,
    /// Follow every board of the directory, which is fetched if there is none. See also `source keep`
    #[arg(long, conflicts_with_all = ["urls", "starter", "company", "token", "user"])]
    all: bool,
    /// Follow over 100 boards of well-known employers
    #[arg(long, conflicts_with_all = ["urls", "company", "token"])]
    starter: bool,
    /// The employer's name, where the board gives none or a poor one
    #[arg(long, value_name = "NAME")]
    company: Option<String>,
    /// The employer's careers-site token, for Recruitee
    #[arg(long)]
    token: Option<String>,
    #[command(flatten)]
    user: User,
}

#[derive(Args)]
pub struct Choice {
    /// Countries or regions, by name or code
    #[arg(long, value_delimiter = ',', value_name = "LIST")]
    countries: Option<Vec<String>>,
    /// Lines of work, such as healthcare,finance
    #[arg(long, value_delimiter = ',', value_name = "LIST")]
    tracks: Option<Vec<Track>>,
    /// The oldest posting to keep; 0 is any age
    #[arg(long)]
    days: Option<u16>,
    /// Forget the earlier choice
    #[arg(long)]
    everything: bool,
}

impl Command {
    pub async fn run(self, app: &App) -> anyhow::Result<()> {
        match self {
            Self::Add(add) => add.run(app).await,
            Self::Keep(choice) => choice.run(app).await,
            Self::List(user) => {
                show(chosen(app, &user, &[]).await?)?;
                let progress = Progress::load(app).await?.in_words(app.now());
                progress.filter(|_| user.user.is_none()).inspect(|text| eprintln!("{text}."));
                Ok(())
            }
            Self::Remove { url, user, .. } => {
                for Source { id, .. } in chosen(app, &user, url.as_slice()).await? {
                    let remove = async |call: &_| sources::remove(call, owner(&user), &id).await;
                    let address = user.change(app, "source remove", remove).await?;
                    output::line(format!("Stopped following {address}"))?;
                }
                Ok(())
            }
            Self::Directory { files } => load_directory(app, &files).await,
            Self::Check { urls } => check(app, &urls).await,
            Self::Sync { urls, user } => sync(app, chosen(app, &user, &urls).await?).await,
        }
    }
}

impl Add {
    async fn run(self, app: &App) -> anyhow::Result<()> {
        let Self { mut urls, all, company, token, user, .. } = self;
        let (owner, mut faults) = (owner(&user), Vec::new());
        let named = |followed: Vec<String>| match &followed[..] {
            [address] => address.clone(),
            many => counted(many.len(), "board"),
        };
        let followed = if all {
            directory::fetch_if_empty(app).await?;
            counted(
                user.change(app, "source add", async |call| rounds::follow_all(call).await).await?,
                "more board",
            )
        } else if urls.len() > 1 {
            ensure!(
                company.is_none() && token.is_none(),
                "--company and --token are for one board"
            );
            let add = async |call: &_| sources::add_by_names(call, owner, urls).await;
            let followed;
            (followed, faults) = user.change(app, "source add", add).await?;
            named(followed)
        } else {
            let new = urls
                .pop()
                .map_or_else(sources::starter, |url| vec![NewSource { url, company, token }]);
            named(
                user.change(app, "source add", async |call| sources::add(call, owner, new).await)
                    .await?,
            )
        };
        output::line(format!("Following {followed}"))?;
        faults.iter().for_each(|fault| eprintln!("{}", output::plain(fault.clone())));
        eprintln!(
            "A running server reads new boards at once. Otherwise, run `jobwire source sync`."
        );
        ensure!(faults.is_empty(), "{} left out", counted(faults.len(), "name"));
        Ok(())
    }
}

impl Choice {
    async fn run(self, app: &App) -> anyhow::Result<()> {
        let mut keep = Keep::load(&app.db).await?;
        let earlier = if self.everything { CatalogChoice::default() } else { keep.0.clone() };
        let choice = CatalogChoice {
            countries: self.countries.unwrap_or(earlier.countries),
            tracks: self.tracks.unwrap_or(earlier.tracks),
            days: self.days.map_or(earlier.days, i64::from),
        };
        if choice != keep.0 {
            let set = async |call: &_| Keep::set(call, choice).await;
            keep = User { user: None }.change(app, "source keep", set).await?;
        }
        Ok(output::line(keep.in_words())?)
    }
}

async fn load_directory(app: &App, files: &[PathBuf]) -> anyhow::Result<()> {
    if files.is_empty() {
        return Ok(output::line(directory::fetch(app).await?)?);
    }
    let mut listed = directory::Listed::default();
    for file in files {
        let name = || file.display().to_string();
        listed.read(&std::fs::read(file).with_context(name)?).with_context(name)?;
    }
    Ok(output::line(listed.store(&app.db).await?)?)
}

async fn check(app: &App, urls: &[String]) -> anyhow::Result<()> {
    let checked = sources::check(app, urls).await?;
    let broken = checked.iter().filter(|it| it.finding == Finding::NotUnderstood).count();
    let row = |Checked { system, address, finding, detail }| {
        let finding = match finding {
            Finding::Understood => "yes",
            Finding::Unknown => "unknown",
            Finding::NotUnderstood => "NO",
        };
        [system.to_owned(), finding.to_owned(), address, detail]
    };
    output::line(concat!("Jobwire ", env!("CARGO_PKG_VERSION")))?;
    output::table(
        ["SYSTEM", "UNDERSTOOD", "BOARD", "DETAIL"],
        checked.into_iter().map(row).collect(),
    )?;
    ensure!(
        broken == 0,
        "{} could not be read; paste this table into a bug report",
        counted(broken, "board")
    );
    Ok(())
}

fn owner(user: &User) -> Owner {
    if user.user.is_some() { Owner::Caller } else { Owner::Shared }
}

/// The sources at `urls`, or all if there are none.
async fn chosen(app: &App, user: &User, urls: &[String]) -> Result<Vec<Source>> {
    let account_id = user.account_id(app).await?;
    let account_id = (owner(user) == Owner::Caller).then_some(account_id.as_str());
    if urls.is_empty() {
        return sources::list(&app.db, account_id).await;
    }
    stream::iter(urls).then(|url| sources::find(&app.db, account_id, url)).try_collect().await
}

async fn sync(app: &App, chosen: Vec<Source>) -> anyhow::Result<()> {
    let reads = stream::iter(&chosen).map(|source| sources::sync(app, source));
    let mut done = 0;
    let progress = |source: &Source| {
        done += 1;
        eprintln!("{done}/{} {}: {}", chosen.len(), source.address, outcome(source));
    };
    let was_removed =
        |read: &Result<Source>| read.as_ref().is_err_and(|it| it.code() == ErrorCode::NotFound);
    let reads = reads.buffer_unordered(MOST_AT_ONCE).filter(|read| ready(!was_removed(read)));
    let reads = reads.inspect_ok(progress);
    let mut synced: Vec<Source> = reads.try_collect().await?;
    synced.sort_by(|one, other| one.address.cmp(&other.address));
    let was_read = |source: &Source| {
        !matches!(source.outcome(), Some(SourceOutcome::Blocked | SourceOutcome::Failed))
    };
    let all_failed = !synced.is_empty() && !synced.iter().any(was_read);
    show(synced)?;
    ensure!(!all_failed, "no board could be read");
    Ok(())
}

fn show(sources: Vec<Source>) -> anyhow::Result<()> {
    if sources.is_empty() {
        eprintln!("No board is followed. Begin with `jobwire source add --starter`.");
        return Ok(());
    }
    let row = |source: Source| {
        let (outcome, open) = (outcome(&source).to_owned(), source.open_jobs.to_string());
        let last = source.synced_at.map_or_else(|| "never".to_owned(), clock::iso);
        let next = clock::iso(source.due_at);
        [source.address, outcome, open, last, next, source.reason.unwrap_or_default()]
    };
    let headings = ["BOARD", "OUTCOME", "OPEN", "LAST READ", "NEXT READ", "REASON"];
    Ok(output::table(headings, sources.into_iter().map(row).collect())?)
}

fn outcome(source: &Source) -> &'static str {
    source.outcome().map_or("waiting", |outcome| outcome.as_str())
}
