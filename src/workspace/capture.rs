//! Postings that a user brings. Each is theirs alone, and starts on their board as saved.

use jiff::Timestamp;
use jobwire_postings::formats::Fault;
use jobwire_postings::formats::captured::{self, ORIGIN};
use jobwire_postings::posting::{Posting, Stated};
use jobwire_protocol::{
    ActivityKind, Capture, ErrorCode, JobRef, SavePostingInput, SavePostingOutput, Scope, Stage,
};
use jobwire_text::fingerprint;

use crate::activity::Change;
use crate::catalog::{self, JobIds, private};
use crate::context::{App, Call, confirm};
use crate::error::{Error, Result};
use crate::store::sql;
use crate::tracker::entries::{self, Details};
use crate::tracker::{history, outside};

const MOST_CAPTURED: i64 = 5_000;

pub async fn save_pasted(call: &Call, input: SavePostingInput) -> Result<SavePostingOutput> {
    match &input.job_id {
        Some(name) => {
            let which = JobRef { job_id: Some(name.clone()), slug: None };
            let job = catalog::find(&call.app.db, call.account_id(), &which).await?;
            let posting = own_posting(&call.app, call.account_id(), &job.id).await?;
            let posting = posting.ok_or_else(|| {
                Error::forbidden("Only a posting that you saved or named yourself can be changed.")
            })?;
            match input.remove {
                true => delete(call, &job.id, input.confirm).await,
                false => edit(call, job.id, posting, input).await,
            }
        }
        None if input.remove => {
            Err(Error::invalid("Say which posting to delete.").with_field("jobId"))
        }
        None => add(call, input).await,
    }
}

/// A job's posting, if it is one that this account may edit and delete.
pub async fn own_posting(app: &App, account_id: &str, job_id: &str) -> Result<Option<Posting>> {
    let found = private::load(&app.db, account_id, &[job_id]).await?.pop();
    Ok(found.map(|(_, posting)| posting).filter(is_users_own))
}

fn is_users_own(posting: &Posting) -> bool {
    [ORIGIN, outside::ORIGIN].contains(&posting.origin.as_str())
}

async fn add(call: &Call, input: SavePostingInput) -> Result<SavePostingOutput> {
    let confirmed = input.confirm;
    let mut posting = read(&call.app, laid_over(Posting::default(), input)).await?;
    let effect = format!("save {} at {} as a private posting", posting.title, posting.company);
    confirm::require(confirmed, &effect, 0)?;
    // Another text under the same name is another posting.
    let ids = JobIds::load(&call.app.db, Some(call.account_id())).await?;
    while let Some(known) = own_posting(&call.app, call.account_id(), &ids.of(&posting)).await?
        && known != posting
    {
        posting.external_id = fingerprint(&posting);
    }
    save(call, posting).await
}

async fn edit(
    call: &Call,
    id: String,
    old: Posting,
    input: SavePostingInput,
) -> Result<SavePostingOutput> {
    let (app, confirmed) = (&call.app, input.confirm);
    let mut capture = laid_over(old.clone(), input);
    // A job that was only named may go on without a text.
    let has_text = !capture.text.trim().is_empty() || !old.description.is_empty();
    if !has_text {
        capture.text.clone_from(&capture.title);
    }
    let Posting { company, title, location, url, description, .. } = read(app, capture).await?;
    confirm::require(
        confirmed,
        &format!("change the posting {} at {}", old.title, old.company),
        0,
    )?;
    let description = if has_text { description } else { String::new() };
    let mut new = Posting { company, title, location, url, description, ..old.clone() };
    // What a page's markup stated must not outweigh the user's own words.
    if (&new.location, &new.description) != (&old.location, &old.description) {
        new.stated = Stated::default();
    }
    new.apply_url.take_if(|_| new.url != old.url);
    let prepared = private::prepare(vec![(id.clone(), new)]).await?;
    let tx = private::replace(call.begin().await?, call.account_id(), prepared, app.now()).await?;
    call.commit(tx, Change::new(ActivityKind::Board, "Changed a posting").on(&id)).await?;
    describe(call, &id, false).await
}

async fn delete(call: &Call, id: &str, confirmed: bool) -> Result<SavePostingOutput> {
    let deleted = describe(call, id, false).await?;
    let mut tx = call.begin().await?;
    entries::remove(&mut tx, call, id).await?;
    let effect = format!(
        "delete {} at {} for good, with its history, notes, contacts and documents",
        deleted.title, deleted.company,
    );
    confirm::require(confirmed, &effect, 0)?;
    history::erase(&mut tx, call.account_id(), id).await?;
    let tx = private::delete(tx, call.account_id(), id, call.app.now()).await?;
    call.commit(tx, Change::new(ActivityKind::Board, "Deleted a posting").on(id)).await?;
    Ok(deleted)
}

fn laid_over(posting: Posting, input: SavePostingInput) -> Capture {
    Capture {
        url: input.url.unwrap_or(posting.url),
        title: input.title.unwrap_or(posting.title),
        company: input.company.unwrap_or(posting.company),
        location: input.location.unwrap_or(posting.location),
        text: input.text.unwrap_or(posting.description),
        ..Capture::default()
    }
}

/// For the browser extension, whose user has pressed its button.
pub async fn ingest(call: &Call, page: Capture) -> Result<SavePostingOutput> {
    if !call.caller.may(Scope::Ingest) {
        let page = call.app.url("/capture");
        let message = format!("This key lacks the `ingest` scope. Make one that has it at {page}.");
        return Err(Error::new(ErrorCode::InsufficientScope, message));
    }
    save(call, read(&call.app, page).await?).await
}

async fn read(app: &App, capture: Capture) -> Result<Posting> {
    let now = Timestamp::from_millisecond(app.now()).map_err(Error::internal)?;
    tokio::task::spawn_blocking(move || captured::read(capture, now)).await?.map_err(|fault| {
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
    describe(call, &id, saved.added > 0).await
}

async fn describe(call: &Call, id: &str, is_new: bool) -> Result<SavePostingOutput> {
    let which = JobRef { job_id: Some(id.to_owned()), slug: None };
    let job = catalog::find(&call.app.db, call.account_id(), &which).await?;
    Ok(SavePostingOutput {
        sponsor_status: job.reading.0.sponsor_status,
        sponsor_detail: job.reading.0.sponsor_detail,
        job_id: job.id,
        slug: job.slug,
        title: job.title,
        company: job.company_name,
        is_new,
    })
}
