//! `candidate add`, `export` and `erase`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::{Args, Subcommand};
use jobwire_protocol::AddedCandidate;

use super::{org, output};
use crate::context::{App, Call};
use crate::hiring::intake::{self, Intake, Upload};
use crate::hiring::records;

#[derive(Subcommand)]
pub enum Command {
    /// Add resumes to an organisation's talent pool, and print each candidate's id
    Add {
        #[arg(required = true)]
        files: Vec<PathBuf>,
        #[arg(long, value_name = "SLUG")]
        org: String,
        /// Also put them on this job
        #[arg(long, value_name = "ID")]
        job: Option<String>,
    },
    /// Print all that is held of a candidate, as JSON
    Export(Which),
    /// Erase a candidate, with their resume, reports and transcripts
    Erase(Which),
}

#[derive(Args)]
pub struct Which {
    id: String,
    #[arg(long, value_name = "SLUG")]
    org: String,
}

impl Command {
    pub async fn run(self, app: &App) -> anyhow::Result<()> {
        match self {
            Self::Add { files, org, job } => {
                let mut refused = 0;
                for path in &files {
                    match add(app, &org, job.clone(), path).await {
                        Ok(one) => {
                            output::line(format!("{}\t{}", one.candidate_id, path.display()))?
                        }
                        Err(error) => {
                            eprintln!("{}: {}", path.display(), output::plain(error));
                            refused += 1;
                        }
                    }
                }
                ensure!(refused == 0, "{refused} of {} files were not added", files.len());
                Ok(())
            }
            Self::Export(Which { id, org }) => {
                let exporting = async |call: &Call| records::export(call, &id).await;
                Ok(output::json_line(
                    &org::change(app, &org, "candidate export", exporting).await?,
                )?)
            }
            Self::Erase(Which { id, org }) => {
                let erasing = async |call: &Call| records::erase(call, &id).await;
                org::change(app, &org, "candidate erase", erasing).await?;
                Ok(output::line("Erased.")?)
            }
        }
    }
}

async fn add(
    app: &App,
    slug: &str,
    job_id: Option<String>,
    path: &Path,
) -> anyhow::Result<AddedCandidate> {
    let upload = Upload::read(app, &path.to_string_lossy(), fs::read(path)?).await?;
    let given = Intake { job_id, upload: Some(upload), ..Intake::default() };
    Ok(org::change(app, slug, "candidate add", async |call| intake::add(call, given).await).await?)
}
