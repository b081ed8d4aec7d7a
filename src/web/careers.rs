//! `/careers/{slug}`: an organisation's published jobs, and their application forms. A form is
//! plain HTML, so that any browser, and an agent without one, can send it.
//!
//! Whatever stops an application, the reply holds what the applicant wrote.

use askama::Template;
use axum::Router;
use axum::extract::multipart::{Field, MultipartError, MultipartRejection};
use axum::extract::{DefaultBodyLimit, Multipart, Path, State};
use axum::http::header::RETRY_AFTER;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Redirect};
use axum::routing::get;
use jobwire_protocol::{ErrorCode, Failure, FormQuestion};
use jobwire_resume as resume;

use super::network::Network;
use super::page::{Page, render};
use super::{failure, request};
use crate::context::App;
use crate::error::{Error, Result};
use crate::hiring::careers::{self, Form};
use crate::hiring::jobs::Job;
use crate::orgs::Organisation;

/// Far more than is kept: the answers come after the resume, however large that is.
const LARGEST_BODY: usize = 20 * resume::MAX_BYTES;
const MOST_TEXT_BYTES: usize = 2 * 1024 * 1024;
const MOST_FIELDS: usize = 1000;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/careers/{slug}", get(list))
        .route("/careers/{slug}/{job_id}", get(show).post(apply))
        .route("/careers/{slug}/{job_id}/received/{reference}", get(received))
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
}

#[derive(Template)]
#[template(path = "careers/jobs.html")]
struct Jobs {
    organisation: Organisation,
    jobs: Vec<Job>,
}

async fn list(State(app): State<App>, Path(slug): Path<String>) -> Page {
    let organisation = careers::publisher(&app, &slug).await?;
    let jobs = careers::open_jobs(&app, &organisation).await?;
    render(Jobs { organisation, jobs })
}

#[derive(Template)]
#[template(path = "careers/job.html")]
struct JobPage {
    organisation: Organisation,
    job: Job,
    url: String,
    description: String,
    markup: String,
    questions: Vec<FormQuestion>,
    form: Form,
    refusal: Option<Failure>,
}

impl JobPage {
    async fn new(app: &App, organisation: Organisation, job: Job) -> Result<Self> {
        let posting = careers::posting(app, &organisation, &job);
        let marking_up = tokio::task::spawn_blocking(move || Self {
            description: careers::description_html(&job.description),
            markup: careers::job_posting(&posting),
            url: posting.url,
            questions: job.questions.0.clone(),
            form: Form::default(),
            refusal: None,
            organisation,
            job,
        });
        Ok(marking_up.await?)
    }

    fn refuses_resume(&self) -> bool {
        self.refusal.as_ref().is_some_and(|refusal| refusal.field.as_deref() == Some("resume"))
    }
}

async fn show(State(app): State<App>, Path((slug, job_id)): Path<(String, String)>) -> Page {
    match find(&app, &slug, &job_id).await {
        Ok((organisation, job)) => render(JobPage::new(&app, organisation, job).await?),
        Err(error) => unavailable(&app, &slug, error, Form::default()).await,
    }
}

#[derive(Template)]
#[template(path = "careers/received.html")]
struct Received {
    organisation: Organisation,
    job: Job,
    reference: String,
}

async fn received(
    State(app): State<App>,
    Path((slug, job_id, reference)): Path<(String, String, String)>,
) -> Page {
    let (organisation, job) = find(&app, &slug, &job_id).await?;
    careers::check_received(&app.db, &job, &reference).await?;
    render(Received { organisation, job, reference })
}

/// Reads no cookie: an organisation learns what the form holds, and nothing of the seeker's account.
async fn apply(
    State(app): State<App>,
    Path((slug, job_id)): Path<(String, String)>,
    Network(network): Network,
    headers: HeaderMap,
    body: Result<Multipart, MultipartRejection>,
) -> Page {
    request::check_origin(&app, &headers)?;
    let mut form = Form::default();
    let arrival = read(body, &mut form).await;
    let found = find(&app, &slug, &job_id).await;
    let open = found.and_then(|found| careers::check_open(&found.1).map(|()| found));
    let (organisation, job) = match open {
        Ok(open) => open,
        Err(error) => return unavailable(&app, &slug, error, form).await,
    };
    let questions = match form.questions(&app.db, &job).await {
        Ok(questions) => questions,
        Err(error) => return unavailable(&app, &slug, error, form).await,
    };
    let applying = async {
        arrival?;
        careers::apply(&app, &organisation.id, &job, &form, &questions, &network).await
    };
    match applying.await {
        // A page with an address can be reloaded, and returned to.
        Ok(reference) if request::wants_a_page(&headers) => {
            let path = format!("/careers/{}/{}/received/{reference}", organisation.slug, job.id);
            Ok(Redirect::to(&path).into_response())
        }
        Ok(reference) => render(Received { organisation, job, reference }),
        Err(error) => {
            let page = JobPage::new(&app, organisation, job).await?;
            refuse(error, |refusal| JobPage { questions, form, refusal: Some(refusal), ..page })
        }
    }
}

#[derive(Template)]
#[template(path = "careers/unavailable.html")]
struct Unavailable {
    organisation: Option<Organisation>,
    message: String,
    form: Form,
}

/// For when there is no form to show.
async fn unavailable(app: &App, slug: &str, error: Error, form: Form) -> Page {
    let organisation = careers::publisher(app, slug).await.ok();
    refuse(error, |refusal| Unavailable { organisation, message: refusal.message, form })
}

fn refuse<T: Template>(error: Error, page: impl FnOnce(Failure) -> T) -> Page {
    let failure = error.for_a_person().into_failure();
    let wait = failure.retry_after_seconds.map(|seconds| [(RETRY_AFTER, seconds)]);
    Ok((failure::status(&failure), wait, render(page(failure))?).into_response())
}

async fn find(app: &App, slug: &str, job_id: &str) -> Result<(Organisation, Job)> {
    let organisation = careers::publisher(app, slug).await?;
    let job = careers::published(app, &organisation, job_id).await?;
    Ok((organisation, job))
}

/// Fills `form` with all that can be kept, even if some of it cannot.
async fn read(body: Result<Multipart, MultipartRejection>, form: &mut Form) -> Result<()> {
    let mut body = body.map_err(|_| Error::invalid("Send the form as multipart/form-data."))?;
    let (mut outcome, mut room) = (Ok(()), MOST_TEXT_BYTES);
    for _ in 0..MOST_FIELDS {
        let Some(field) = body.next_field().await.map_err(broken)? else { break };
        let name = field.name().unwrap_or_default().to_owned();
        if name == "resume" {
            let file_name = field.file_name().unwrap_or_default().to_owned();
            match content(field, resume::MAX_BYTES).await? {
                // A browser sends the field even when no file was chosen.
                Some(bytes) => form.file = (!bytes.is_empty()).then_some((file_name, bytes)),
                None => outcome = Err(oversized_resume()),
            }
        } else if let Some(bytes) = content(field, room).await? {
            room -= bytes.len();
            form.values.push((name, String::from_utf8_lossy(&bytes).replace("\r\n", "\n")));
        } else {
            outcome = Err(Error::new(ErrorCode::TooLarge, "The form holds over 2 MB of text."));
        }
    }
    outcome
}

/// None if it has over `most` bytes, which are read and not kept.
async fn content(mut field: Field<'_>, most: usize) -> Result<Option<Vec<u8>>> {
    let (mut bytes, mut length) = (Vec::new(), 0);
    while let Some(chunk) = field.chunk().await.map_err(broken)? {
        length += chunk.len();
        if length <= most {
            bytes.extend_from_slice(&chunk);
        }
    }
    Ok((length <= most).then_some(bytes))
}

fn broken(error: MultipartError) -> Error {
    match error.status() {
        StatusCode::PAYLOAD_TOO_LARGE => oversized_resume(),
        _ => Error::invalid("The form arrived incomplete."),
    }
}

fn oversized_resume() -> Error {
    let message = "The resume is over 10 MB. Choose a smaller file, or paste its text.";
    Error::new(ErrorCode::TooLarge, message).with_field("resume")
}
