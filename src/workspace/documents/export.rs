//! A resume or a letter as a file to send.

use const_format::formatcp;
use jobwire_fit::is_english;
use jobwire_geo as geo;
use jobwire_protocol::tool::TAILOR_RESUME;
use jobwire_protocol::{
    CreditPurpose, DocumentFormat, DocumentKind, DraftChangeKind, ExportDocumentInput,
    ExportDocumentOutput, Paper, ResumeFacts,
};
use jobwire_text::{counted, squeeze};
use jobwire_typeset::{self as typeset, Sheet, TypesetError};
use jobwire_writing::reservations;
use jobwire_writing::tailoring::lost_lines;

use super::kept::{self, Kept};
use super::{StoredDraft, load_job, resume_for};
use crate::catalog::FullJob;
use crate::clock;
use crate::context::Call;
use crate::error::{Error, Result};
use crate::profile::downloads::{self, File};
use crate::profile::resumes::plain_file_name;
use crate::profile::{Seeker, resume_list};
use crate::tracker::advice;

const USES_US_LETTER: [&str; 6] = ["US", "CA", "MX", "PH", "CL", "CO"];
const DOCX: &str = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";

struct Composed {
    sheet: Sheet,
    facts: ResumeFacts,
    warning: Option<String>,
}

pub async fn export(call: &Call, input: ExportDocumentInput) -> Result<ExportDocumentOutput> {
    let (file, warning) = file(call, input).await?;
    let handover = downloads::hand_over(call, &file).await?;
    Ok(ExportDocumentOutput {
        size_bytes: file.bytes.len() as i64,
        file_name: file.file_name,
        mime: file.mime,
        url: handover.url,
        path: handover.path,
        expires_at: clock::iso(handover.expires_at),
        warnings: Vec::from_iter(warning),
    })
}

/// The file, and what to check before it is sent.
pub async fn file(call: &Call, input: ExportDocumentInput) -> Result<(File, Option<String>)> {
    let job = match &input.job_id {
        Some(name) => Some(load_job(&call.app, call.account_id(), name).await?),
        None => None,
    };
    let resume_id = input.resume_id.as_deref();
    let Composed { sheet, facts, warning } = match (input.document, &job) {
        (DocumentKind::Resume, None) => whole_resume(call, resume_id).await?,
        (DocumentKind::Resume, Some(job)) => draft(call, job, resume_id).await?,
        (DocumentKind::Letter, Some(job)) => letter(call, job, resume_id).await?,
        (DocumentKind::Letter, None) => {
            return Err(
                Error::invalid("A letter is for one job. Give `jobId`.").with_field("jobId")
            );
        }
    };
    let (format, paper) =
        (input.format, input.paper.unwrap_or_else(|| usual_paper(job.as_ref(), &facts)));
    let setting = tokio::task::spawn_blocking(move || sheet.set(format, paper));
    let bytes = setting.await?.map_err(|error| match error {
        TypesetError::Uncovered(_) => Error::invalid(error.to_string()).with_field("format"),
        TypesetError::Unwritable(_) => Error::internal(error),
    })?;
    let mime = if format == DocumentFormat::Pdf { "application/pdf" } else { DOCX };
    let kind = if input.document == DocumentKind::Letter { "Cover letter" } else { "Resume" };
    let parts = [facts.name.as_deref(), Some(kind), job.as_ref().map(|job| &*job.job.company.name)];
    let stem = Vec::from_iter(parts.into_iter().flatten()).join(" - ");
    let stem = squeeze(&stem.replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|'], " "));
    let file_name = plain_file_name(&format!("{stem}.{format}"));
    Ok((File { file_name, mime: mime.to_owned(), bytes }, warning))
}

async fn whole_resume(call: &Call, id: Option<&str>) -> Result<Composed> {
    let resume = resume_list::choose(&call.app, call.account_id(), id).await?;
    let composing = tokio::task::spawn_blocking(move || {
        let Seeker { mut facts, resume_text, .. } = resume.profile.seeker;
        reservations::spell_out(&mut facts, &resume_text);
        let sheet = typeset::resume(&facts, &resume.outline, is_english(&resume_text));
        let lost = lost_lines(&resume_text, &sheet.text()).count();
        Composed { sheet, facts, warning: on_losses(lost) }
    });
    Ok(composing.await?)
}

fn on_losses(lines: usize) -> Option<String> {
    (lines > 0).then(|| {
        let lost = counted(lines, "line");
        format!(
            "This leaves out {lost} of the uploaded file. Have the user read it before it is sent."
        )
    })
}

async fn draft(call: &Call, job: &FullJob, resume_id: Option<&str>) -> Result<Composed> {
    let kept: Option<Kept<StoredDraft>> =
        kept::find(&call.app, call.account_id(), job, CreditPurpose::Tailoring).await?;
    let kept = kept.filter(|kept| resume_id.is_none_or(|id| id == kept.provenance.resume_id));
    let Kept { provenance, value } = kept.ok_or_else(|| {
        Error::not_found("This job has no such draft.")
            .advising_agents(formatcp!("Call {TAILOR_RESUME} first, or leave `jobId` out."))
    })?;
    let warning =
        "The resume, the profile or the posting has changed since this draft. Tailor it again.";
    let lost = value.tailored.changes.iter().filter(|it| it.kind == DraftChangeKind::NotCarried);
    let warning =
        if provenance.outdated { Some(warning.to_owned()) } else { on_losses(lost.count()) };
    Ok(Composed { sheet: value.sheet(), facts: value.tailored.facts, warning })
}

async fn letter(call: &Call, job: &FullJob, resume_id: Option<&str>) -> Result<Composed> {
    let profile = resume_for(call, job, resume_id).await?.profile;
    let text = advice::letter(call, &profile, job).await?;
    let sheet = typeset::letter(&profile.seeker.facts, &text, call.app.clock.today());
    let is_mixed =
        !is_english(&profile.seeker.resume_text) || !is_english(&job.job.description_text);
    let warning = "The letter's frame is English, and the resume or the posting is not. Have the user read it.";
    Ok(Composed {
        sheet,
        facts: profile.seeker.facts,
        warning: is_mixed.then(|| warning.to_owned()),
    })
}

fn usual_paper(job: Option<&FullJob>, facts: &ResumeFacts) -> Paper {
    let home = geo::locate(facts.location.as_deref().unwrap_or_default()).countries;
    let there = job.and_then(|job| job.job.countries.first()).map(String::as_str);
    match there.or(home.first().copied()) {
        Some(country) if USES_US_LETTER.contains(&country) => Paper::UsLetter,
        _ => Paper::A4,
    }
}
