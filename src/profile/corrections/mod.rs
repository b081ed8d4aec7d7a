//! The user's corrections to what was read from a resume.
//!
//! Each is one fact, one field of one entry, or one entry added or removed. They are kept apart from
//! the resume, so they outlive a new upload, and all that they do not name follows the new file.

mod applying;
mod comparing;
mod describing;
mod entries;
mod input;
mod released;
#[cfg(test)]
mod tests;
mod text;

use jiff::civil::Date;
use jobwire_protocol::{ActivityKind, ListedCorrection, Patch, ResumeFacts};
use jobwire_resume::years_of_experience;
use jobwire_text::{clip, fingerprint};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::applying::{Applied, Outcome};
use self::entries::Mark;
use super::stored;
use crate::activity::Change;
use crate::context::Call;
use crate::error::{Error, Result};
use crate::store::{Json, sql};

const LARGEST_BYTES: usize = 1_000_000;
const ID_LENGTH: usize = 12;
/// What can be corrected, by its path in `ResumeFacts`.
const FACTS: [&str; 16] = [
    "name",
    "contact.email",
    "contact.phone",
    "location",
    "links",
    "portfolio",
    "headline",
    "summary",
    "years",
    "skills",
    "languages",
    "certifications",
    "experience",
    "education",
    "projects",
    "workAuthorization",
];

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "released::Stored")]
pub struct Corrections(Vec<Correction>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Correction {
    fact: String,
    edit: Edit,
}

/// `read` is what the resume said when the user gave `value`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Edit {
    Fact { read: Value, value: Value },
    Field { entry: Mark, field: String, read: Value, value: Value },
    Removal { entry: Mark },
    Addition { entry: Mark, value: Value },
}

/// A resume as the user has put it right.
pub(super) struct Corrected {
    pub facts: ResumeFacts,
    pub text: String,
    pub listed: Vec<ListedCorrection>,
}

impl Corrections {
    pub(super) fn apply(&self, read: ResumeFacts, text: &str, today: Date) -> Result<Corrected> {
        let mut corrected = Corrected { facts: read, text: text.to_owned(), listed: Vec::new() };
        if !self.0.is_empty() {
            let read = serde_json::to_value(&corrected.facts)?;
            let applied = Applied::new(&read, &self.0);
            corrected.text = text::amend(text, &read, &applied);
            corrected.listed = applied.outcomes.iter().map(describing::listed).collect();
            corrected.facts = serde_json::from_value(applied.facts)?;
        }
        if self.0.iter().all(|correction| correction.fact != "years") {
            corrected.facts.years = years_of_experience(&corrected.facts.experience, today);
        }
        Ok(corrected)
    }

    /// Puts one resume's corrections in place of another's, and gives the other's. Those that tell
    /// who the person is and how to reach them hold for every resume.
    pub(super) fn exchange(&mut self, incoming: Self) -> Self {
        let outgoing = self.0.extract_if(.., |correction| !correction.is_personal()).collect();
        self.overrule(incoming);
        Self(outgoing)
    }

    /// Takes in `others`, in place of its own for the same facts.
    pub(super) fn overrule(&mut self, others: Self) {
        self.0.retain(|own| others.0.iter().all(|other| other.fact != own.fact));
        self.0.extend(others.0);
    }

    /// Gives the facts that changed.
    fn edit(
        &mut self,
        read: ResumeFacts,
        edits: Vec<(String, Patch<Value>)>,
        today: Date,
    ) -> Result<Vec<&'static str>> {
        let shown = serde_json::to_value(self.apply(read.clone(), "", today)?.facts)?;
        let (read, before) = (serde_json::to_value(read)?, self.clone());
        let (mut wanted, mut undone) = (shown.clone(), Vec::new());
        for (path, edit) in edits {
            match edit {
                Patch::Set(value) => input::set(&mut wanted, &path, value)?,
                Patch::Clear => undone.push(path),
                Patch::Keep => {}
            }
        }
        self.revise(&read, &shown, &input::accept(wanted, &shown)?);
        self.undo(&read, &undone)?;
        let differs = |fact: &&str| !before.of(fact).eq(self.of(fact));
        Ok(FACTS.into_iter().filter(differs).collect())
    }

    fn of(&self, fact: &str) -> impl Iterator<Item = &Correction> {
        self.0.iter().filter(move |correction| correction.fact == fact)
    }

    /// Makes the facts come out as `wanted`. Corrections that await another file are left alone.
    fn revise(&mut self, read: &Value, shown: &Value, wanted: &Value) {
        let changed = FACTS.into_iter().filter(|fact| at(shown, fact) != at(wanted, fact));
        let changed: Vec<&str> = changed.collect();
        let outcomes = Applied::new(read, &self.0).outcomes.into_iter();
        let is_waiting = |it: &Outcome| it.path.is_none() && it.source.is_none();
        let kept = outcomes.filter(|it| is_waiting(it) || !changed.contains(&&*it.correction.fact));
        let new = changed.iter().flat_map(|fact| {
            let edits = comparing::edits(fact, at(read, fact), at(wanted, fact));
            edits.into_iter().map(|edit| Correction { fact: (*fact).to_owned(), edit })
        });
        self.0 = kept.map(|outcome| outcome.correction.clone()).chain(new).collect();
    }

    /// Each of `names` is a correction's id, or a path that stands for all at or below it.
    fn undo(&mut self, read: &Value, names: &[String]) -> Result<()> {
        let mut outcomes = Applied::new(read, &self.0).outcomes;
        for name in names {
            let count = outcomes.len();
            outcomes.retain(|outcome| {
                let path = outcome.path.as_ref().unwrap_or(&outcome.correction.fact);
                outcome.correction.id() != *name && !is_within(path, name)
            });
            if outcomes.len() == count && !FACTS.iter().any(|fact| is_within(name, fact)) {
                let name = clip(name, 60);
                return Err(Error::not_found(format!("There is no correction `{name}` to undo.")));
            }
        }
        self.0 = outcomes.into_iter().map(|outcome| outcome.correction.clone()).collect();
        Ok(())
    }
}

impl Correction {
    fn id(&self) -> String {
        clip(&fingerprint(self), ID_LENGTH).to_owned()
    }

    fn is_personal(&self) -> bool {
        ["name", "contact", "location", "links", "portfolio"]
            .iter()
            .any(|it| is_within(&self.fact, it))
    }
}

fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn at<'a>(facts: &'a Value, fact: &str) -> &'a Value {
    fact.split('.').fold(facts, |within, name| &within[name])
}

fn at_mut<'a>(facts: &'a mut Value, fact: &str) -> &'a mut Value {
    fact.split('.').fold(facts, |within, name| &mut within[name])
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// `Set` gives a value to a path of the facts, such as `location`, `experience` or
/// `experience.0.title`. `Clear` undoes the corrections at a path, or the one with that id.
pub async fn correct(call: &Call, edits: Vec<(String, Patch<Value>)>) -> Result<()> {
    let mut tx = stored::begin(call).await?;
    let text = "SELECT profile.corrections, facts FROM profile
        LEFT JOIN resume ON resume.account_id = profile.account_id AND is_default
        WHERE profile.account_id = $1";
    let (corrections, read): (Option<Json<Corrections>>, Option<Json<ResumeFacts>>) =
        sql!(text, call.account_id()).one(&mut tx).await?;
    let (mut corrections, today) = (corrections.unwrap_or_default().0, call.app.clock.today());
    let editing = tokio::task::spawn_blocking(move || {
        let changed = corrections.edit(read.unwrap_or_default().0, edits, today);
        changed.map(|changed| (corrections, changed))
    });
    let (corrections, changed) = editing.await??;
    if changed.is_empty() {
        return Ok(());
    }
    if serde_json::to_vec(&corrections)?.len() > LARGEST_BYTES {
        return Err(Error::invalid(
            "That is too much to correct. Upload a new resume in its place.",
        ));
    }
    let text = "UPDATE profile SET corrections = $2 WHERE account_id = $1";
    sql!(text, call.account_id(), Json(corrections)).execute(&mut tx).await?;
    let summary = format!("Corrected {}", changed.join(", "));
    call.commit(tx, Change::new(ActivityKind::Profile, summary)).await
}

/// Goes back to what the resume says, in everything.
pub async fn clear(call: &Call) -> Result<()> {
    let mut tx = call.begin().await?;
    let text = "UPDATE profile SET corrections = NULL WHERE account_id = $1";
    sql!(text, call.account_id()).execute(&mut tx).await?;
    call.commit(tx, Change::new(ActivityKind::Profile, "Dropped all corrections")).await
}
