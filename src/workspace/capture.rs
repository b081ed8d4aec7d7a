//! Postings that a user brings. Each is theirs alone, and starts on their board as saved.

use jiff::Timestamp;

use crate::activity::Change;
use crate::board::entries::{self, Details};
use crate::catalog::formats::Fault;
use crate::catalog::formats::captured::{self, Capture, ORIGIN};
use crate::catalog::posting::Posting;
use crate::catalog::{self, JobIds};
use crate::context::{App, Call, confirm};
use crate::error::{Error, Result};
use crate::protocol::{
    ActivityKind, ErrorCode, JobRef, SavePostingInput, SavePostingOutput, Scope, Stage,
};
use crate::store::sql;

const MOST_CAPTURED: i64 = 5_000;

pub async fn save_pasted(call: &Call, input: SavePostingInput) -> Result<SavePostingOutput> {
    let SavePostingInput { title, company, text, location, url, confirm } = input;
    let (location, url) = (location.unwrap_or_default(), url.unwrap_or_default());
    let posting =
        read(&call.app, Capture { url, title, company, location, text, ..Capture::default() })?;
    let effect = format!("save {} at {} as a private posting", posting.title, posting.company);
    confirm::require(confirm, &effect, 0)?;
    save(call, posting).await
}

/// For the browser extension, whose user has pressed its button.
pub async fn ingest(call: &Call, page: Capture) -> Result<SavePostingOutput> {
    if !call.caller.may(Scope::Ingest) {
        let page = call.app.url("/capture");
        let message = format!("This key lacks the `ingest` scope. Make one that has it at {page}.");
        return Err(Error::new(ErrorCode::InsufficientScope, message));
    }
    save(call, read(&call.app, page)?).await
}

fn read(app: &App, capture: Capture) -> Result<Posting> {
    let now = Timestamp::from_millisecond(app.now()).map_err(Error::internal)?;
    captured::read(capture, now).map_err(|fault| {
        let field = match fault {
            Fault::Missing(field) | Fault::TooLong { field, .. } => field,
            Fault::NoCompany => "company",
            _ => "url",
        };
        let fault = if fault == Fault::NoCompany { Fault::Missing(field) } else { fault };
        Error::invalid(format!("The posting was not saved: {fault}.")).with_field(field)
    })
}

async fn save(call: &Call, posting: Posting) -> Result<SavePostingOutput> {
    let (app, account_id) = (&call.app, call.account_id());
    let id = JobIds::load(&app.db, Some(account_id)).await?.of(&posting);
    let text = "SELECT count(*) FROM job WHERE account_id = $1 AND origin = $2 AND id <> $3";
    if let (MOST_CAPTURED..,) = sql!(text, account_id, ORIGIN, &id).one::<(i64,)>(&app.db).await? {
        return Err(Error::forbidden(format!(
            "An account can save {MOST_CAPTURED} postings of its own."
        )));
    }
    let saved = catalog::save(app, Some(account_id), vec![posting], app.now()).await?;
    let mut tx = call.begin().await?;
    if entries::stage_of(&mut tx, account_id, &id).await?.is_none() {
        entries::move_to(&mut tx, call, &id, Stage::Saved, Details::default()).await?;
    }
    call.commit(tx, Change::new(ActivityKind::Queue, "Saved a posting").on(&id)).await?;
    let job = catalog::find(&app.db, account_id, &JobRef { job_id: Some(id), slug: None }).await?;
    Ok(SavePostingOutput {
        sponsor_status: job.reading.0.sponsor_status,
        sponsor_detail: job.reading.0.sponsor_detail,
        job_id: job.id,
        slug: job.slug,
        title: job.title,
        company: job.company_name,
        is_new: saved.added > 0,
    })
}
