//! Loads an account's profile, and sums it up.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use jiff::civil::Date;
use jobwire_fit::Digest;
use jobwire_fit::eligibility::{Applicant, Prepared};
use jobwire_protocol::{
    ActivityKind, Completeness, ErrorCode, ListedCorrection, OwnFact, Preferences, Profile,
    ResumeInfo, WorkRight,
};
use jobwire_text::fingerprint;

use super::corrections::{Corrected, Corrections};
use super::resumes::{self, StoredResume};
use super::rights::{self, WorkRights};
use super::{Seeker, preferences};
use crate::activity::Change;
use crate::context::{App, Call};
use crate::error::{Error, Result};
use crate::store::{Json, Tx, sql};

pub(super) const MOST_RIGHTS: usize = 50;
const MOST_DIGESTS: usize = 256;

pub struct StoredProfile {
    pub seeker: Seeker,
    pub resume: Option<ResumeInfo>,
    /// The resume's text as it was uploaded.
    pub file_text: String,
    pub corrections: Vec<ListedCorrection>,
    prepared: Prepared,
}

#[derive(Default, sqlx::FromRow)]
struct Row {
    preferences: Option<Json<Preferences>>,
    work_rights: Option<Json<Vec<WorkRight>>>,
    needs_sponsorship: Option<bool>,
    corrections: Option<Json<Corrections>>,
    own_facts: Option<Json<Vec<OwnFact>>>,
}

async fn row(app: &App, account_id: &str) -> Result<Row> {
    let row = sql!("SELECT * FROM profile WHERE account_id = $1", account_id).optional(&app.db);
    Ok(row.await?.unwrap_or_default())
}

/// An account that has told us nothing, or does not exist, has an empty profile.
pub async fn load(app: &App, account_id: &str) -> Result<StoredProfile> {
    let (row, resume) =
        tokio::try_join!(row(app, account_id), resumes::default_of(&app.db, account_id))?;
    let profile = assemble(row, resume, app.clock.today()).await?;
    let prepared = Prepared::sharing(app.cache::<Digests>().slot(&profile.seeker));
    Ok(StoredProfile { prepared, ..profile })
}

/// A digest takes as long to make as a search does, and a seeker's resume seldom changes.
#[derive(Default)]
struct Digests(Mutex<HashMap<String, Arc<OnceLock<Digest>>>>);

impl Digests {
    fn slot(&self, seeker: &Seeker) -> Arc<OnceLock<Digest>> {
        let key = fingerprint(&(&seeker.facts, &seeker.resume_text));
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if slots.len() == MOST_DIGESTS && !slots.contains_key(&key) {
            slots.clear();
        }
        slots.entry(key).or_default().clone()
    }
}

/// The profile as it would be if `resume`, with these corrections of its own, were the default.
pub(super) async fn load_around(
    app: &App,
    account_id: &str,
    resume: StoredResume,
    own: Option<Corrections>,
) -> Result<StoredProfile> {
    let mut row = row(app, account_id).await?;
    if let Some(own) = own {
        row.corrections.get_or_insert_default().0.exchange(own);
    }
    assemble(row, Some(resume), app.clock.today()).await
}

/// Only corrections take work, as they are laid over the whole text.
async fn assemble(row: Row, resume: Option<StoredResume>, today: Date) -> Result<StoredProfile> {
    if row.corrections.is_none() {
        return StoredProfile::new(row, resume, today);
    }
    tokio::task::spawn_blocking(move || StoredProfile::new(row, resume, today)).await?
}

impl StoredProfile {
    /// The profile of someone who has only uploaded `resume`.
    pub fn of_resume(resume: StoredResume, today: Date) -> Result<Self> {
        Self::new(Row::default(), Some(resume), today)
    }

    fn new(row: Row, resume: Option<StoredResume>, today: Date) -> Result<Self> {
        let info = resume.as_ref().map(StoredResume::info);
        let (read, file_text, confirmed) =
            resume.map(|one| (one.facts.0, one.text, one.confirmed.0)).unwrap_or_default();
        let Corrected { facts, text, listed } =
            row.corrections.unwrap_or_default().0.apply(read, &file_text, today)?;
        let mut doubts = jobwire_resume::doubts(&facts);
        let is_corrected = |path: &str| {
            let mut corrected = listed.iter().filter_map(|it| it.path.as_ref());
            corrected
                .any(|own| own.contains('.') && format!("{path}.").starts_with(&format!("{own}.")))
        };
        doubts.retain(|doubt| !confirmed.contains(&doubt.id) && !is_corrected(&doubt.path));
        Ok(Self {
            resume: info,
            file_text,
            corrections: listed,
            prepared: Prepared::default(),
            seeker: Seeker {
                facts,
                resume_text: text,
                doubts,
                own_facts: row.own_facts.unwrap_or_default().0,
                rights: WorkRights {
                    stated: row.work_rights.unwrap_or_default().0,
                    needs_sponsorship: row.needs_sponsorship,
                    today,
                },
                preferences: row.preferences.map_or_else(preferences::initial, |stored| stored.0),
            },
        })
    }

    pub fn applicant(&self) -> Applicant<'_> {
        Applicant { seeker: &self.seeker, prepared: &self.prepared }
    }

    pub fn require_resume(&self, app: &App) -> Result<&ResumeInfo> {
        self.resume.as_ref().ok_or_else(|| no_resume(app))
    }

    /// Changes when the resume, its facts or the work rights in force do.
    pub fn stamp(&self) -> String {
        let Seeker { facts, rights, .. } = &self.seeker;
        let current: Vec<&WorkRight> = rights.current().collect();
        let file = self.resume.as_ref().map(|resume| &resume.hash);
        let stamp = fingerprint(&(file, facts, current, rights.needs_sponsorship));
        let is_edited = self.resume.as_ref().is_some_and(|it| it.parsed_by == resumes::EDITED);
        match (is_edited, &self.seeker.doubts[..]) {
            (false, []) => stamp,
            (_, doubts) => fingerprint(&(stamp, &self.file_text, doubts)),
        }
    }

    pub fn completeness(&self) -> Completeness {
        let Seeker { facts, rights, preferences, .. } = &self.seeker;
        let has_preferences = preferences::guide_a_search(preferences);
        let parts = [
            ("resume", 40, self.resume.is_some()),
            ("name and email", 10, facts.name.is_some() && facts.contact.email.is_some()),
            ("work rights", 20, rights.current().next().is_some()),
            ("preferences", 15, has_preferences),
            ("standard answers", 15, !preferences.standard_answers.is_empty()),
        ];
        let (present, missing): (Vec<_>, Vec<_>) = parts.into_iter().partition(|part| part.2);
        Completeness {
            has_resume: self.resume.is_some(),
            has_preferences,
            score: present.iter().map(|(_, weight, _)| weight).sum(),
            missing: missing.iter().map(|(name, ..)| (*name).to_owned()).collect(),
            resume_file_name: self.resume.as_ref().map(|resume| resume.file_name.clone()),
            parsed_by: self.resume.as_ref().map(|resume| resume.parsed_by.clone()),
        }
    }

    pub fn into_profile(self, open_questions: Vec<String>) -> Profile {
        Profile {
            completeness: self.completeness(),
            details: jobwire_resume::details(&self.seeker.facts, &self.seeker.resume_text),
            doubtful: self.seeker.doubts,
            own_facts: Some(self.seeker.own_facts).filter(|facts| !facts.is_empty()),
            needs_sponsorship: self.seeker.rights.need_in_general(),
            work_rights: self.seeker.rights.stated,
            base: self.seeker.facts,
            resume: self.resume,
            corrections: self.corrections,
            open_questions,
        }
    }
}

pub(super) fn no_resume(app: &App) -> Error {
    let page = app.url("/profile");
    Error::new(ErrorCode::NoResume, format!("There is no resume. The user can add one at {page}."))
        .in_plain_words("You have no resume yet. Add one on your profile page.")
}

/// Begins a change to the caller's profile, whose row then exists.
pub(super) async fn begin(call: &Call) -> Result<Tx> {
    let mut tx = call.begin().await?;
    let text = "INSERT INTO profile (account_id) VALUES ($1) ON CONFLICT DO NOTHING";
    sql!(text, call.account_id()).execute(&mut tx).await?;
    Ok(tx)
}

/// Edits the stated rights and need for sponsorship. Only the person may.
pub async fn set_rights(call: &Call, edit: impl FnOnce(&mut WorkRights)) -> Result<()> {
    if call.caller.is_agent() {
        return Err(Error::forbidden("Only the user can state work rights, on the profile page."));
    }
    let mut tx = begin(call).await?;
    let row = sql!("SELECT * FROM profile WHERE account_id = $1", call.account_id());
    let mut rights =
        StoredProfile::new(row.one(&mut tx).await?, None, call.app.clock.today())?.seeker.rights;
    edit(&mut rights);
    if rights.stated.len() > MOST_RIGHTS {
        return Err(Error::invalid(format!("A profile has {MOST_RIGHTS} work rights at most.")));
    }
    rights.stated.iter().try_for_each(rights::check).map_err(Error::invalid)?;
    sql!(
        "UPDATE profile SET work_rights = $2, needs_sponsorship = $3 WHERE account_id = $1",
        call.account_id(),
        Json(&rights.stated),
        rights.needs_sponsorship,
    )
    .execute(&mut tx)
    .await?;
    call.commit(tx, Change::new(ActivityKind::Profile, "Changed the work rights")).await
}
