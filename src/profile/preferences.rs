//! Search preferences, saved answers, and the safety settings that an agent may only tighten.

use std::collections::{BTreeMap, BTreeSet};

use jobwire_geo as geo;
use jobwire_protocol::{
    ActivityKind, Preferences, UpdatePreferencesInput, UpdatePreferencesOutput, WritingKind,
};
use jobwire_text::{clip, fold, spaced, squeeze};
use jobwire_writing::gate::{self, Grounds};
use jobwire_writing::is_about_work_rights;
use serde_json::Value;
use tokio::task::spawn_blocking;

use super::{own_facts, stored};
use crate::activity::Change;
use crate::catalog::search::REMOTE;
use crate::context::{App, Call};
use crate::error::{Error, Result};
use crate::store::{Json, Tx, sql};

const MOST_ANSWERS: usize = 500;
const LONGEST_QUESTION: usize = 2000;

pub(super) fn initial() -> Preferences {
    Preferences { remote_ok: true, ..Preferences::default() }
}

/// Whether the user has said what they look for. A saved answer or a safety setting does not.
pub(super) fn guide_a_search(preferences: &Preferences) -> bool {
    let Preferences { standard_answers, daily_limit, min_fit_score, .. } = preferences.clone();
    *preferences != Preferences { standard_answers, daily_limit, min_fit_score, ..initial() }
}

pub async fn load(tx: &mut Tx, account_id: &str) -> Result<Preferences> {
    let text = "SELECT preferences FROM profile WHERE account_id = $1 AND preferences IS NOT NULL";
    let stored: Option<(Json<Preferences>,)> = sql!(text, account_id).optional(tx).await?;
    Ok(stored.map_or_else(initial, |(stored,)| stored.0))
}

/// As [`load`], outside a transaction.
pub async fn of(app: &App, account_id: &str) -> Result<Preferences> {
    let text = "SELECT preferences, account_id FROM profile
        WHERE account_id IN (SELECT value FROM json_each($1)) AND preferences IS NOT NULL";
    let stored: Option<(Json<Preferences>,)> = app.lookups.find(text, account_id).await?;
    Ok(stored.map_or_else(initial, |(stored,)| stored.0))
}

/// Applies all of a partial update, or none of it.
pub async fn update(call: &Call, input: UpdatePreferencesInput) -> Result<UpdatePreferencesOutput> {
    if let Some(answers) = input.standard_answers.as_ref().filter(|_| call.caller.is_agent()) {
        check_true(call, answers.values().cloned().collect()).await?;
    }
    let has_facts = input.propose_facts.is_some();
    let mut tx = stored::begin(call).await?;
    let old = load(&mut tx, call.account_id()).await?;
    let mut warnings = Vec::new();
    let new = Preferences {
        job_types: input.job_types.map_or_else(|| old.job_types.clone(), distinct),
        tracks: input.tracks.map_or_else(|| old.tracks.clone(), distinct),
        countries: (input.countries.and_then(|given| countries(&given, &mut warnings)))
            .unwrap_or_else(|| old.countries.clone()),
        remote_ok: input.remote_ok.unwrap_or(old.remote_ok),
        hide_no_sponsor: input.hide_no_sponsor.unwrap_or(old.hide_no_sponsor),
        daily_limit: input.daily_limit.applied_to(old.daily_limit),
        min_fit_score: input.min_fit_score.applied_to(old.min_fit_score),
        keywords: input.keywords.map_or_else(|| old.keywords.clone(), keywords),
        exclude_keywords: input
            .exclude_keywords
            .map_or_else(|| old.exclude_keywords.clone(), keywords),
        home: match input.home {
            Some(given) => places(&[given], "home")?.pop(),
            None => old.home.clone(),
        },
        move_to: match input.move_to {
            Some(given) => Some(places(&given, "moveTo")?).filter(|names| !names.is_empty()),
            None => old.move_to.clone(),
        },
        min_pay: input.min_pay.or(old.min_pay).filter(|pay| *pay > 0.0),
        currency: input.currency.as_deref().map(currency).transpose()?.or(old.currency.clone()),
        letter_omits_rights: input
            .letter_omits_rights
            .or(old.letter_omits_rights)
            .filter(|omits| *omits),
        standard_answers: merged(&old, input.standard_answers.unwrap_or_default())?,
    };
    if let Some(facts) = input.propose_facts {
        own_facts::add_within(&mut tx, call, facts).await?;
        let page = call.app.url("/profile#facts-beyond");
        warnings.extend(
            call.caller
                .is_agent()
                .then(|| format!("A proposed fact counts once the user confirms it at {page}.")),
        );
    }
    if call.caller.is_agent() {
        check_tightened(call, &old, &new)?;
    }
    let text = "UPDATE profile SET preferences = $2 WHERE account_id = $1";
    sql!(text, call.account_id(), Json(&new)).execute(&mut tx).await?;
    let (changed, summary) = differences(&old, &new)?;
    let summary =
        if changed.is_empty() && has_facts { "Proposed facts".to_owned() } else { summary };
    call.commit(tx, Change::new(ActivityKind::Settings, summary)).await?;
    Ok(UpdatePreferencesOutput { preferences: new, changed, warnings })
}

/// A saved answer goes onto every form, so an agent's prose must first pass the fact gate.
async fn check_true(call: &Call, mut answers: Vec<String>) -> Result<()> {
    answers.retain(|answer| spaced(answer).contains(" i ") && !is_about_work_rights(answer));
    if answers.is_empty() {
        return Ok(());
    }
    let profile = stored::load(&call.app, call.account_id()).await?;
    let first_false = move || {
        let seeker = profile.resume.as_ref().map(|_| &profile.seeker)?;
        let grounds = Grounds {
            seeker,
            job: None,
            kind: WritingKind::Answer,
            other_resumes: &[],
            cited: &[],
            record: &[],
        };
        answers.iter().find_map(|answer| gate::contradictions(answer, &grounds).next())
    };
    let Some(found) = spawn_blocking(first_false).await? else { return Ok(()) };
    let message = format!(
        "“{}” {} If the user told you so, give it as `proposeFacts`.",
        clip(&found.text, 200),
        found.reason
    );
    Err(Error::invalid(message).with_field("standardAnswers"))
}

/// The one place that `text` means, or an error that gives the candidates.
pub fn place(text: &str, field: &str) -> Result<geo::Place> {
    geo::place(text).map_err(|geo::Unplaced { is_ambiguous, candidates }| {
        let fault = if is_ambiguous {
            "could be several places"
        } else {
            "is not a known city, state or country"
        };
        let candidates: Vec<String> = candidates.iter().map(|name| format!("\"{name}\"")).collect();
        Error::invalid(format!(
            "\"{}\" {fault}. Try one of: {}.",
            text.trim(),
            candidates.join("; ")
        ))
        .with_field(field)
    })
}

fn places(given: &[String], field: &str) -> Result<Vec<String>> {
    let names = given
        .iter()
        .filter(|text| !text.trim().is_empty())
        .map(|text| Ok(place(text, field)?.name));
    names.collect::<Result<_>>().map(distinct)
}

pub fn currency(given: &str) -> Result<String> {
    let code = given.to_uppercase();
    let unknown = || {
        Error::invalid(format!(
            "\"{given}\" is not a currency. Use a code such as USD, EUR or GBP."
        ))
    };
    geo::is_currency(&code).then_some(code).ok_or_else(|| unknown().with_field("currency"))
}

fn check_tightened(call: &Call, old: &Preferences, new: &Preferences) -> Result<()> {
    let refuse = |field: &str, change: &str| {
        let page = call.app.url("/agent");
        let message =
            format!("An agent cannot {change} or remove {field}. The user can, at {page}.");
        Err(Error::forbidden(message).with_field(field))
    };
    if new.daily_limit.unwrap_or(i64::MAX) > old.daily_limit.unwrap_or(i64::MAX) {
        return refuse("dailyLimit", "raise");
    }
    if new.min_fit_score < old.min_fit_score {
        return refuse("minFitScore", "lower");
    }
    Ok(())
}

/// None when nothing given can be stored, which must not empty the list.
fn countries(given: &[String], warnings: &mut Vec<String>) -> Option<Vec<String>> {
    let mut codes = Vec::new();
    // A form parts its list at commas, so the `GA` of `Atlanta, GA` comes as an item of its own.
    let mut town: Option<&str> = None;
    for name in given.iter().map(|name| name.trim()) {
        let address = town.map(|town| format!("{town}, {name}"));
        if address.is_some_and(|address| ends_in_a_state(&address, name)) {
            warnings.push(format!("\"{name}\" is a state or a province here, and was not stored."));
            continue;
        }
        town = None;
        match (name.to_uppercase().as_str(), geo::region(name), geo::country_code(name)) {
            (code @ ("EU" | REMOTE), ..) | (_, None, Some(code)) => codes.push(code.to_owned()),
            (_, Some(_), _) => warnings.push(format!(
                "\"{name}\" is a region, and was not stored. List its countries, or search for it."
            )),
            _ => {
                warnings.push(format!("\"{name}\" is not a country, and was not stored."));
                town = Some(name);
            }
        }
    }
    (given.is_empty() || !codes.is_empty()).then(|| distinct(codes))
}

/// Whether `last`, alone a country, stands for something else at the end of `address`.
fn ends_in_a_state(address: &str, last: &str) -> bool {
    let countries = geo::locate(address).countries;
    geo::country_code(last).is_some_and(|code| !countries.is_empty() && !countries.contains(&code))
}

fn keywords(given: Vec<String>) -> Vec<String> {
    distinct(given.iter().map(|word| squeeze(word)).filter(|word| !word.is_empty()).collect())
}

fn merged(old: &Preferences, given: BTreeMap<String, String>) -> Result<BTreeMap<String, String>> {
    let mut answers = old.standard_answers.clone();
    for (question, answer) in given {
        let (question, answer) = (squeeze(&question), answer.trim());
        if !(1..=LONGEST_QUESTION).contains(&question.chars().count()) {
            let message = format!("A question has 1 to {LONGEST_QUESTION} characters.");
            return Err(Error::invalid(message).with_field("standardAnswers"));
        }
        answers.retain(|saved, _| fold(saved) != fold(&question));
        if !answer.is_empty() {
            answers.insert(question, answer.to_owned());
        }
    }
    if answers.len() > MOST_ANSWERS {
        let message = format!("{MOST_ANSWERS} answers can be saved. Remove some first.");
        return Err(Error::invalid(message).with_field("standardAnswers"));
    }
    Ok(answers)
}

/// The fields that changed, and a line for the record that quotes no text of the user's.
fn differences(old: &Preferences, new: &Preferences) -> Result<(Vec<String>, String)> {
    let (old, new) = (serde_json::to_value(old)?, serde_json::to_value(new)?);
    let names: BTreeSet<&String> =
        [&old, &new].into_iter().flat_map(Value::as_object).flat_map(|it| it.keys()).collect();
    let fields = names
        .into_iter()
        .map(|name| (name, &new[name]))
        .filter(|(name, value)| old[name] != **value);
    let (names, lines): (Vec<String>, Vec<String>) = fields
        .map(|(name, value)| match if value.is_null() { &old[name] } else { value } {
            Value::Array(_) | Value::Object(_) | Value::String(_) => (name.clone(), name.clone()),
            _ => (
                name.clone(),
                format!("{name} from {} to {value}", old[name]).replace("null", "none"),
            ),
        })
        .unzip();
    let listed = if lines.is_empty() { "nothing".to_owned() } else { lines.join(", ") };
    Ok((names, format!("Changed {listed}")))
}

fn distinct<T: PartialEq>(items: Vec<T>) -> Vec<T> {
    items.into_iter().fold(Vec::new(), |mut kept, item| {
        if !kept.contains(&item) {
            kept.push(item);
        }
        kept
    })
}
