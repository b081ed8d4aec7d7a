//! `import jobs`, `import resume` and `import mail`.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use anyhow::{Context, anyhow, ensure};
use clap::Subcommand;
use indicatif::{ProgressBar, ProgressStyle};
use jobwire_resume as resume;
use jobwire_text::counted;

use super::{User, output, sponsors};
use crate::catalog::import::{Imported, Process, Progress, SavedFile, import};
use crate::context::App;
use crate::profile::{self, resumes};
use crate::tracker::mail::filing::Filing;

/// Of one file. The rest are only counted.
const MOST_REFUSALS_NAMED: u64 = 20;
/// Where there is no terminal to redraw, progress is a line for this many postings.
const POSTINGS_A_LINE: u64 = 10_000;

#[derive(Subcommand)]
pub enum Command {
    /// Saved board replies, JobPosting pages, CSV or JSON Lines; gzip too
    Jobs {
        /// Files, or folders of them
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        /// The employer's name, for files that do not give it
        #[arg(long, value_name = "NAME")]
        company: Option<String>,
    },
    /// USCIS H-1B Employer Data Hub files, or the UK or Dutch register of sponsors
    Sponsors(sponsors::Import),
    /// A resume: PDF, DOCX, ODT, text, Markdown or JSON Resume
    Resume {
        file: PathBuf,
        #[command(flatten)]
        user: User,
    },
    /// Employers' mail, from .eml or mbox files. Mail about no application is not kept
    Mail {
        /// Files, or folders of them
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        user: User,
    },
}

impl Command {
    pub async fn run(self, app: &App) -> anyhow::Result<()> {
        match self {
            Self::Jobs { paths, company } => jobs(app, &paths, company).await,
            Self::Sponsors(import) => import.run(app).await,
            Self::Resume { file, user } => resume(app, &file, &user).await,
            Self::Mail { paths, user } => mail(app, &paths, &user).await,
        }
    }
}

async fn jobs(app: &App, paths: &[PathBuf], company: Option<String>) -> anyhow::Result<()> {
    let mut faulty = 0;
    for path in files(paths)? {
        match jobs_of_file(app, &path, company.clone()).await {
            Ok(is_clean) => faulty += usize::from(!is_clean),
            Err(error) => {
                eprintln!("{}", output::plain(format!("{}: {error:#}", path.display())));
                faulty += 1;
            }
        }
    }
    ensure!(faulty == 0, "{} could not be read whole; the rest was kept", counted(faulty, "file"));
    Ok(())
}

/// Whether every record was read.
async fn jobs_of_file(app: &App, path: &Path, company: Option<String>) -> anyhow::Result<bool> {
    let (content, shown) = (File::open(path)?, path.display());
    let facts = content.metadata()?;
    let saved_at =
        facts.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as i64;
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%")?;
    let bar = ProgressBar::new(facts.len()).with_style(style);
    let file =
        SavedFile { content: bar.wrap_read(content), name: file_name(path), company, saved_at };
    let (mut stored, mut refused) = (0, 0);
    let importing = import(app, Process::Command, file, |progress| match progress {
        Progress::Stored(count) => {
            stored += count as u64;
            bar.set_message(counted(stored, "posting"));
            if bar.is_hidden() && stored % POSTINGS_A_LINE < count as u64 {
                eprintln!("{shown}: {stored} postings so far");
            }
        }
        Progress::Refused(record) => {
            refused += 1;
            if refused <= MOST_REFUSALS_NAMED {
                bar.suspend(|| eprintln!("{}", output::plain(format!("{shown}: {record}"))));
            }
        }
    });
    let Imported { saved, report } = importing.await?;
    bar.finish_and_clear();
    let counts = format!("{saved}, {refused} unreadable");
    let report = report.map_err(|error| anyhow!("stopped after {counts}: {error}"))?;
    let note = report.note.map(|note| format!("; {note}")).unwrap_or_default();
    output::line(output::plain(format!("{shown} ({}): {counts}{note}", report.format)))?;
    Ok(refused == 0)
}

async fn resume(app: &App, path: &Path, user: &User) -> anyhow::Result<()> {
    let (name, bytes) = (file_name(path), read_resume(path)?);
    let upload =
        user.change(app, "import resume", async |call| resumes::upload(call, &name, bytes).await);
    let info = upload.await.with_context(|| path.display().to_string())?;
    let facts = profile::load(app, &user.account_id(app).await?).await?.seeker.facts;
    output::line(output::plain(format!(
        "Read {} as the resume of {}: {}, {} and {}. Check it with `jobwire profile show`.",
        info.file_name,
        facts.name.as_deref().unwrap_or("an unnamed person"),
        counted(facts.experience.len(), "job"),
        counted(facts.education.len(), "school"),
        counted(facts.skills.len(), "skill"),
    )))?;
    info.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    Ok(())
}

async fn mail(app: &App, paths: &[PathBuf], user: &User) -> anyhow::Result<()> {
    let paths = files(paths)?;
    for path in &paths {
        fs::metadata(path).with_context(|| path.display().to_string())?;
    }
    let filing = user.change(app, "import mail", async |call| {
        let mut filing = Filing::begin(app, call.account_id()).await?;
        for path in &paths {
            filing.add_file(call, &path.display().to_string(), File::open(path)?).await?;
        }
        Ok(filing.report())
    });
    let report = filing.await?;
    report.faults.lines().for_each(|fault| eprintln!("{}", output::plain(fault.to_owned())));
    output::line(format!("{} Review them at {}", report.summary, app.url("/mail")))?;
    let skipped = counted(report.unreadable, "message");
    ensure!(report.unreadable == 0, "{skipped} could not be read; the rest was filed");
    Ok(())
}

/// Enough of a file for the reader to tell that it is too large.
pub fn read_resume(path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(resume::MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| path.display().to_string())?;
    Ok(bytes)
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

/// The paths, with each folder replaced by its visible files in order of name.
pub fn files(paths: &[PathBuf]) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            found.push(path.clone());
            continue;
        }
        let inside = fs::read_dir(path)?.map(|entry| Ok(entry?.path()));
        let mut inside = inside.collect::<io::Result<Vec<_>>>()?;
        inside.retain(|path| !file_name(path).starts_with('.'));
        inside.sort();
        found.extend(files(&inside)?);
    }
    Ok(found)
}
