//! `/careers/{slug}`: an organisation's published jobs, and their application forms. A form is
//! plain HTML, so that any browser, and an agent without one, can send it.

use askama::Template;
use axum::Router;
use axum::extract::multipart::{MultipartError, MultipartRejection};
use axum::extract::{DefaultBodyLimit, Multipart, Path, State};
use axum::http::header::RETRY_AFTER;
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use axum::routing::get;

use super::network::Network;
use super::page::{Page, render};
use super::{failure, request};
use crate::context::App;
use crate::error::{Error, Result};
use crate::hiring::careers::{self, Form};
use crate::hiring::jobs::Job;
use crate::orgs::Organisation;
use crate::protocol::ErrorCode;
use crate::resume;

/// The resume, and room for the answers.
const LARGEST_FORM: usize = resume::MAX_BYTES + 1024 * 1024;
const MOST_FIELDS: usize = 1000;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/careers/{slug}", get(list))
        .route("/careers/{slug}/{job_id}", get(show).post(apply))
        .layer(DefaultBodyLimit::max(LARGEST_FORM))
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
    markup: String,
    form: Form,
    refusal: Option<String>,
}

impl JobPage {
    async fn load(app: &App, slug: &str, job_id: &str) -> Result<Self> {
        let organisation = careers::publisher(app, slug).await?;
        let job = careers::published(app, &organisation, job_id).await?;
        let posting = careers::posting(app, &organisation, &job);
        let markup = careers::job_posting(&posting);
        let (url, form) = (posting.url, Form::default());
        Ok(Self { organisation, job, url, markup, form, refusal: None })
    }
}

async fn show(State(app): State<App>, Path((slug, job_id)): Path<(String, String)>) -> Page {
    render(JobPage::load(&app, &slug, &job_id).await?)
}

#[derive(Template)]
#[template(path = "careers/received.html")]
struct Received {
    organisation: Organisation,
    job: Job,
    reference: String,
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
    let mut page = JobPage::load(&app, &slug, &job_id).await?;
    let applying = async {
        let body = body.map_err(|_| Error::invalid("Send the form as multipart/form-data."))?;
        read(body, &mut page.form).await.map_err(refusal)?;
        careers::apply(&app, &page.organisation.id, &page.job, &page.form, &network).await
    };
    match applying.await {
        Ok(reference) => {
            render(Received { organisation: page.organisation, job: page.job, reference })
        }
        // The form comes back as it was filled in.
        Err(error) => {
            let failure = error.into_failure();
            let wait = failure.retry_after_seconds.map(|seconds| [(RETRY_AFTER, seconds)]);
            let status = failure::status(&failure);
            let page = render(JobPage { refusal: Some(failure.message), ..page })?;
            Ok((status, wait, page).into_response())
        }
    }
}

async fn read(mut body: Multipart, form: &mut Form) -> Result<(), MultipartError> {
    for _ in 0..MOST_FIELDS {
        let Some(field) = body.next_field().await? else { break };
        let name = field.name().unwrap_or_default().to_owned();
        if name == "resume" {
            let file_name = field.file_name().unwrap_or_default().to_owned();
            let bytes = field.bytes().await?;
            // A browser sends the field even when no file was chosen.
            form.file = (!bytes.is_empty()).then(|| (file_name, bytes.into()));
        } else {
            form.values.push((name, field.text().await?.replace("\r\n", "\n")));
        }
    }
    Ok(())
}

fn refusal(error: MultipartError) -> Error {
    match error.status() {
        StatusCode::PAYLOAD_TOO_LARGE => {
            Error::new(ErrorCode::TooLarge, "The resume is over 10 MB.")
        }
        _ => Error::invalid("The form arrived incomplete."),
    }
}
