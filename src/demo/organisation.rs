//! A fictional organisation with a job and its analysed candidates. The local user is its admin.

use jobwire_protocol::{HiringAnalyzeResumesInput, JobDraft, Scope};
use serde::Deserialize;

use crate::auth::keys::{self, NewKey};
use crate::context::{App, Call, Caller};
use crate::error::Result;
use crate::hiring::intake::{self, Intake, Upload};
use crate::hiring::{analyses, jobs};
use crate::orgs;

#[derive(Deserialize)]
struct Fiction {
    slug: String,
    name: String,
    job: JobDraft,
    resumes: Vec<String>,
}

/// Gives the secret of a key for the recruiter's agent.
pub async fn fill(app: &App, person: &Caller) -> anyhow::Result<String> {
    let Fiction { slug, name, job, resumes } = toml::from_str(include_str!("organisation.toml"))?;
    let org_id = act(app, person, async |call| orgs::create(call, &slug, &name).await).await?.id;
    let admin = orgs::bind(app, person, &org_id).await?;
    let job_id = act(app, &admin, async |call| jobs::save(call, job).await).await?.base.job_id;
    let mut candidate_ids = Vec::new();
    for resume in resumes {
        let upload = Some(Upload::read(app, "resume.txt", resume.into_bytes()).await?);
        let given = Intake { upload, ..Intake::default() };
        let added = act(app, &admin, async |call| intake::add(call, given).await).await?;
        candidate_ids.push(added.base.candidate_id);
    }
    let asked = HiringAnalyzeResumesInput { job_id, candidate_ids, confirmation_token: None };
    act(app, &admin, async |call| analyse(call, asked).await).await?;
    let key = NewKey {
        name: Some("Demo recruiter".to_owned()),
        is_url: false,
        scopes: Scope::HIRING.to_vec(),
        lifetime: None,
        org_id: Some(org_id),
    };
    Ok(act(app, person, async |call| keys::create(call, key).await).await?)
}

async fn analyse(call: &Call, asked: HiringAnalyzeResumesInput) -> Result<()> {
    let confirmation_token = analyses::request(call, asked.clone()).await?.base.confirmation_token;
    let confirmed = HiringAnalyzeResumesInput { confirmation_token, ..asked };
    analyses::request(call, confirmed).await.map(drop)
}

async fn act<T>(app: &App, who: &Caller, run: impl AsyncFnOnce(&Call) -> Result<T>) -> Result<T> {
    Call::record(app, who, "demo", None, |call| async move { run(&call).await }).await
}
