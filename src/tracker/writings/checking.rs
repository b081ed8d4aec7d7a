//! Puts a text before the fact gate, with all that the account has to check it against.

use std::sync::Arc;

use jobwire_protocol::tool::{GET_APPLY_PACK, GET_DOCUMENTS};
use jobwire_protocol::{
    CheckWritingInput, Job, JobRef, ResumeLine, WritingCheck, WritingKind, WritingSource,
    WritingSourceKind,
};
use jobwire_text::clip;
use jobwire_writing::gate::{self, Grounds, Recorded};
use tokio::task::spawn_blocking;

use super::record;
use crate::catalog;
use crate::context::{App, Call};
use crate::error::{Error, Result};
use crate::profile::{Seeker, resume_list};
use crate::store::sql;

pub struct Checker {
    seeker: Seeker,
    pub job: Option<Job>,
    other_resumes: Vec<String>,
    lines: Vec<ResumeLine>,
    record: Vec<Recorded>,
}

pub async fn check(call: &Call, input: CheckWritingInput) -> Result<WritingCheck> {
    let job = match &input.job_id {
        Some(name) => Some(job_named(call, name).await?),
        None => None,
    };
    let checker = Checker::load(&call.app, call.account_id(), job).await?;
    let cited = checker.cited(&input.line_ids, "lineIds")?;
    Ok(spawn_blocking(move || checker.check(WritingKind::Letter, &input.text, &cited)).await?)
}

pub(super) async fn job_named(call: &Call, name: &str) -> Result<Job> {
    let (app, account_id) = (&call.app, call.account_id());
    let which = JobRef { job_id: Some(name.to_owned()), slug: None };
    let full = catalog::find(&app.db, account_id, &which).await?.load(app, account_id).await?;
    Ok(Job { description_text: full.posting.description, ..full.job })
}

impl Checker {
    pub async fn load(app: &App, account_id: &str, job: Option<Job>) -> Result<Arc<Self>> {
        let resume = resume_list::choose(app, account_id, None).await?;
        let others =
            sql!("SELECT text FROM resume WHERE account_id = $1 AND NOT is_default", account_id);
        let other_resumes = others.column(&app.db).await?;
        let lines = spawn_blocking(move || resume.document.listed_lines()).await?;
        let record = match &job {
            Some(job) => record::load(&app.db, account_id, &job.id).await?,
            None => Vec::new(),
        };
        Ok(Arc::new(Self { seeker: resume.profile.seeker, job, other_resumes, lines, record }))
    }

    /// The words of the lines and facts of these ids.
    pub fn cited(&self, ids: &[String], field: &str) -> Result<Vec<String>> {
        let words = |id: &String| {
            let line = self
                .lines
                .iter()
                .find(|line| line.id == *id)
                .map(|line| line.text.trim_start_matches("- "));
            let fact = || {
                self.seeker
                    .own_facts
                    .iter()
                    .find(|fact| fact.id == *id && fact.is_confirmed)
                    .map(|it| &*it.text)
            };
            line.or_else(fact).map(str::to_owned).ok_or_else(|| {
                let message = format!(
                    "No line or confirmed fact has the id \"{}\". Take ids from {GET_APPLY_PACK}, or from {GET_DOCUMENTS} with lines: true.",
                    clip(id, 40)
                );
                Error::invalid(message).with_field(field)
            })
        };
        ids.iter().map(words).collect()
    }

    pub fn is_a_bullet(&self, line: &String) -> bool {
        let facts = &self.seeker.facts;
        let jobs = facts.experience.iter().map(|job| &job.bullets);
        jobs.chain(facts.projects.iter().map(|it| &it.bullets))
            .any(|bullets| bullets.contains(line))
    }

    pub fn grounds<'a>(&'a self, kind: WritingKind, cited: &'a [String]) -> Grounds<'a> {
        Grounds {
            seeker: &self.seeker,
            job: self.job.as_ref(),
            kind,
            other_resumes: &self.other_resumes,
            cited,
            record: &self.record,
        }
    }

    pub fn check(&self, kind: WritingKind, text: &str, cited: &[String]) -> WritingCheck {
        let mut checked = gate::check(text, &self.grounds(kind, cited));
        checked
            .sentences
            .iter_mut()
            .flat_map(|it| &mut it.sources)
            .for_each(|source| self.identify(source));
        checked
    }

    pub fn identify(&self, source: &mut WritingSource) {
        if source.kind == WritingSourceKind::Resume {
            let holding =
                self.lines.iter().filter(|line| line.text.contains(source.text.trim_matches('…')));
            source.id = holding.min_by_key(|line| line.text.len()).map(|line| line.id.clone());
        }
    }
}
