//! Fit results and apply packs for one seeker and one job.

mod budget;
mod cache;

use self::cache::Fresh;
use super::{allowance, browse};
use crate::catalog::{FullJob, sources};
use crate::context::Call;
use crate::crypto::fingerprint;
use crate::error::Result;
use crate::fit::{self, Candidate, Role};
use crate::profile::resumes::HEURISTIC;
use crate::profile::{self, Seeker, StoredProfile, questions};
use crate::protocol::{CheckFitOutput, GetApplyPackOutput, JobRef, Preferences};
use crate::writing;

/// What is computed, kept and counted against a budget.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Fit,
    Letter,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Fit => "fit",
            Self::Letter => "letter",
        }
    }
}

/// The seeker's half of a result's stamp. The job's follows it.
pub fn seeker_stamp(kind: Kind, profile: &StoredProfile) -> String {
    let Preferences { job_types, tracks, countries, remote_ok, keywords, exclude_keywords, .. } =
        &profile.seeker.preferences;
    match kind {
        Kind::Fit => {
            let wishes = (job_types, tracks, countries, remote_ok, keywords, exclude_keywords);
            fingerprint(&(fit::VERSION, profile.stamp(), wishes))
        }
        Kind::Letter => fingerprint(&(fit::VERSION, writing::VERSION, profile.stamp())),
    }
}

pub async fn check_fit(call: &Call, which: &JobRef, force: bool) -> Result<CheckFitOutput> {
    let (profile, job) = pair(call, which).await?;
    let kept = cache::get(call, Kind::Fit, &profile, &job, force, async {
        let fit = assess(&profile.seeker, &job).fit;
        Ok(Fresh { score: Some(fit.score), value: fit, model: HEURISTIC.to_owned() })
    });
    let kept = kept.await?;
    let min_fit_score = profile.seeker.preferences.min_fit_score;
    Ok(CheckFitOutput {
        below_min_fit_score: min_fit_score.is_some_and(|floor| kept.value.score < floor),
        min_fit_score,
        base: kept.value,
        model: kept.model,
        cached: kept.was_cached,
    })
}

/// Only the letter is kept. The answers and cautions always follow the facts as they are now.
pub async fn apply_pack(call: &Call, which: &JobRef, force: bool) -> Result<GetApplyPackOutput> {
    let (profile, job) = pair(call, which).await?;
    let seeker = &profile.seeker;
    let kept = cache::get(call, Kind::Letter, &profile, &job, force, async {
        Ok(Fresh { score: None, value: writing::letter(seeker, &job.job), model: HEURISTIC.to_owned() })
    });
    let kept = kept.await?;
    let form = sources::questions(&call.app, &job.posting).await?;
    let pack = writing::pack(seeker, &job.job, &form, kept.value);
    questions::keep(call, &pack.answers).await?;
    let limit = seeker.preferences.daily_limit;
    Ok(GetApplyPackOutput {
        base: pack,
        model: kept.model,
        cached: kept.was_cached,
        allowance: allowance::of(&call.app.db, call.account_id(), limit, call.app.now()).await?,
    })
}

fn assess(seeker: &Seeker, job: &FullJob) -> fit::Assessment {
    let role = Role::new(&job.job.title, &job.posting.description, &job.job);
    fit::for_seeker(&Candidate::new(&seeker.facts, &seeker.resume_text), &role, seeker)
}

async fn pair(call: &Call, which: &JobRef) -> Result<(StoredProfile, FullJob)> {
    let profile = profile::load(&call.app, call.account_id()).await?;
    let job = browse::job(&call.app, call.account_id(), &profile, which).await?;
    profile.require_resume(&call.app)?;
    Ok((profile, job))
}
