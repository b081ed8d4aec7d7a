//! `backup`, `restore`, `doctor` and `completions`.

use std::io::Write;
use std::path::Path;

use anyhow::ensure;
use clap_complete::Shell;
use jobwire_text::counted;

use super::{output, settings, with_app};
use crate::context::App;
use crate::operations::backup::{self, Restored};
use crate::operations::doctor::{self, Finding};
use crate::settings::Settings;
use crate::store::{Dialect, SQLITE_FILE, occupancy};

pub async fn backup(app: &App, file: &Path) -> anyhow::Result<()> {
    let rows = backup::backup(app, file).await?;
    output::line(format!("Wrote {} to {}.", counted(rows, "row"), file.display()))?;
    eprintln!(
        "The secret key is not in it. Without that key, users must enter their model keys again."
    );
    Ok(())
}

pub async fn restore(settings: Settings, file: &Path, replace: bool) -> anyhow::Result<()> {
    ensure!(
        !(replace && occupancy::is_in_use(&settings).await?),
        "the database is in use, so nothing was changed; stop every `jobwire serve` and \
         `jobwire stdio`, and whatever else is connected to it, then restore"
    );
    with_app(settings, async |app| {
        let Restored { rows, mut warnings } = backup::restore(app, file, replace).await?;
        if !app.has_the_first_secret_key().await? {
            warnings.push(doctor::OTHER_SECRET_KEY.to_owned());
        }
        warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        Ok(output::line(format!("Restored {}.", counted(rows, "row")))?)
    })
    .await
}

pub async fn doctor(app: &App, accept_secret_key: bool) -> anyhow::Result<()> {
    if accept_secret_key {
        app.accept_secret_key().await?;
    }
    let mut findings: Vec<Finding> = settings::misspelt_variables().map(Finding::Fault).collect();
    findings.extend(doctor::examine(app).await?);
    for finding in &findings {
        match finding {
            Finding::Fault(text) => output::line(format!("fault: {text}"))?,
            Finding::Hint(text) => output::line(format!("hint: {text}"))?,
        }
    }
    let faults = findings.iter().filter(|finding| matches!(finding, Finding::Fault(_))).count();
    ensure!(faults == 0, "found {}", counted(faults, "fault"));
    let database = match app.db.dialect() {
        Dialect::Sqlite => app.data_dir.join(SQLITE_FILE).display().to_string(),
        Dialect::Postgres => "PostgreSQL".to_owned(),
    };
    Ok(output::line(format!("The settings and the database ({database}) are sound."))?)
}

pub fn completions(shell: Shell) -> anyhow::Result<()> {
    // The generators offer hidden commands too.
    let grammar = super::grammar();
    let mut offered = clap::Command::new("jobwire")
        .version(env!("CARGO_PKG_VERSION"))
        .args(grammar.get_arguments())
        .subcommands(grammar.get_subcommands().filter(|command| !command.is_hide_set()));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut offered, "jobwire", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}
