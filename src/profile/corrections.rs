//! The user's corrections to what was read from a resume. They are kept apart from it, so they
//! outlive a new upload.

use jiff::civil::Date;
use serde_json::{Map, Value};

use super::stored;
use crate::activity::Change;
use crate::context::Call;
use crate::error::{Error, Result};
use crate::protocol::{ActivityKind, Patch, ResumeFacts};
use crate::resume::years_of_experience;
use crate::store::{Json, sql};
use crate::text::clip;

const LARGEST_BYTES: usize = 200_000;

/// Values by their path in `ResumeFacts`, such as `location` or `contact.email`.
pub type Corrections = Map<String, Value>;

pub(super) fn apply(
    read: ResumeFacts,
    corrections: Corrections,
    today: Date,
) -> Result<ResumeFacts> {
    let keeps_years = corrections.contains_key("years");
    let mut facts = if corrections.is_empty() { read } else { overlay(read, corrections)? };
    if !keeps_years {
        facts.years = years_of_experience(&facts.experience, today);
    }
    Ok(facts)
}

/// Puts one resume's corrections in place of another's, and gives the other's. Those that tell who
/// the person is and how to reach them hold for every resume.
pub(super) fn exchange(corrections: &mut Corrections, incoming: Corrections) -> Corrections {
    let is_personal = |path: &str| {
        matches!(path, "name" | "location" | "links" | "portfolio") || path.starts_with("contact")
    };
    let (personal, outgoing) =
        std::mem::take(corrections).into_iter().partition(|(path, _)| is_personal(path));
    *corrections = personal;
    corrections.extend(incoming);
    outgoing
}

fn overlay(read: ResumeFacts, corrections: Corrections) -> Result<ResumeFacts> {
    let mut facts = serde_json::to_value(read)?;
    let known = facts.as_object().into_iter().flat_map(Map::keys).map(String::as_str);
    let known = known.collect::<Vec<_>>().join(", ");
    for (path, value) in corrections {
        let Some(fact) = facts.pointer_mut(&format!("/{}", path.replace('.', "/"))) else {
            return Err(Error::invalid(format!("`{}` is not one of: {known}.", clip(&path, 60))));
        };
        *fact = value;
    }
    serde_json::from_value(facts)
        .map_err(|error| Error::invalid(format!("Not a valid fact: {error}.")))
}

/// `Set` overrides a fact, and `Clear` goes back to what the resume says.
pub async fn correct(call: &Call, edits: Vec<(String, Patch<Value>)>) -> Result<()> {
    let mut tx = stored::begin(call).await?;
    let query = sql!("SELECT corrections FROM profile WHERE account_id = $1", call.account_id());
    let (stored,): (Option<Json<Corrections>>,) = query.one(&mut tx).await?;
    let mut corrections = stored.unwrap_or_default().0;
    let paths: Vec<&str> = edits.iter().map(|(path, _)| clip(path, 60)).collect();
    let summary = format!("Corrected {}", paths.join(", "));
    for (path, edit) in edits {
        if let Some(value) = edit.applied_to(corrections.shift_remove(&path)) {
            corrections.insert(path, value);
        }
    }
    if serde_json::to_vec(&corrections)?.len() > LARGEST_BYTES {
        return Err(Error::invalid(format!("Corrections may have {LARGEST_BYTES} bytes at most.")));
    }
    // They must fit any resume, the empty one too.
    overlay(ResumeFacts::default(), corrections.clone())?;
    let text = "UPDATE profile SET corrections = $2 WHERE account_id = $1";
    sql!(text, call.account_id(), Json(corrections)).execute(&mut tx).await?;
    call.commit(tx, Change::new(ActivityKind::Profile, summary)).await
}

/// Goes back to what the resume says, in everything.
pub async fn clear(call: &Call) -> Result<()> {
    let mut tx = call.begin().await?;
    let text = "UPDATE profile SET corrections = NULL WHERE account_id = $1";
    sql!(text, call.account_id()).execute(&mut tx).await?;
    call.commit(tx, Change::new(ActivityKind::Profile, "Dropped all corrections")).await
}
