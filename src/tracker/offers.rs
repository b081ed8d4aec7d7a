//! An offer's terms, and open offers side by side. Equity is shown as it was given, never valued.

use jobwire_fit::rights::{self, WorkRights};
use jobwire_geo as geo;
use jobwire_protocol::{
    ComparedOffer, JobRef, OfferChange, OfferTerms, Patch, PayInterval, Reading, RightKind, Salary,
    WorkRight,
};
use jobwire_text::grouped;

use super::edits::set_text;
use super::tracking::date_argument;
use super::{entries, market};
use crate::catalog;
use crate::context::App;
use crate::error::{Error, Result};
use crate::profile::StoredProfile;
use crate::store::sql;

const MOST_COMPARED: usize = 20;
/// A base that changes by more times than this is probably for another period.
const LARGEST_REVISION: f64 = 4.0;
/// A smaller one is not taken as a year's unless that is said.
const LEAST_YEARLY: f64 = 10_000.0;

/// What `given` leaves out stays as it is.
pub fn changed(old: Option<OfferTerms>, given: &OfferChange) -> Result<Option<OfferTerms>> {
    if given.remove == Some(true) {
        return Ok(None);
    }
    let mut terms = old.unwrap_or_default();
    let leaps = |(new, old): (f64, f64)| new > 0.0 && (new / old).max(old / new) > LARGEST_REVISION;
    let is_small =
        terms.base.is_none() && given.base.is_some_and(|it| it > 0.0 && it < LEAST_YEARLY);
    if given.per.is_none() && (is_small || given.base.zip(terms.base).is_some_and(leaps)) {
        let message = "Say per what time this base is paid.";
        return Err(Error::invalid(message).with_field("offer.per"));
    }
    terms.base = given.base.or(terms.base).filter(|base| *base > 0.0);
    terms.per = terms.base.map(|_| given.per.or(terms.per).unwrap_or(PayInterval::Year));
    terms.bonus = given.bonus.or(terms.bonus);
    terms.currency = given.currency.as_deref().map(str::to_ascii_uppercase).or(terms.currency);
    let is_code = |code: &String| code.len() == 3 && code.bytes().all(|it| it.is_ascii_uppercase());
    let needs_currency = terms.base.or(terms.bonus).is_some() || terms.currency.is_some();
    if needs_currency && !terms.currency.as_ref().is_some_and(is_code) {
        let message = "Give the offer's currency as a code of three letters, such as USD.";
        return Err(Error::invalid(message).with_field("offer.currency"));
    }
    set_text(&mut terms.equity, given.equity.as_deref());
    set_text(&mut terms.sponsorship, given.sponsorship.as_deref());
    for (kept, day, field) in [
        (&mut terms.deadline, &given.deadline, "offer.deadline"),
        (&mut terms.start_on, &given.start_on, "offer.startOn"),
    ] {
        match date_argument(day.as_deref(), field)? {
            Patch::Keep => {}
            day => *kept = day.applied_to(None).map(|day| day.to_string()),
        }
    }
    Ok(Some(terms))
}

pub fn base_pay(terms: &OfferTerms) -> Option<Salary> {
    let (min, currency) = (Some(terms.base?), terms.currency.clone());
    Some(Salary { min, max: min, currency, interval: terms.per?, stated: None })
}

/// `USD 95,000`.
pub fn amount(terms: &OfferTerms, figure: f64) -> String {
    format!("{} {}", terms.currency.as_deref().unwrap_or_default(), grouped(figure.round() as i64))
}

/// The right that ends before the job would start, where no other right lasts.
pub fn lapsing<'a>(
    held: &'a WorkRights,
    job: &Reading,
    terms: &OfferTerms,
) -> Option<&'a WorkRight> {
    let start = terms.start_on.as_deref()?;
    let lapsing_in = |place: &str| {
        let there =
            held.stated.iter().filter(|it| it.kind != RightKind::None && rights::covers(it, place));
        let longest = there.max_by_key(|it| (it.until.is_none(), &it.until))?;
        longest.until.as_deref().is_some_and(|until| until < start).then_some(longest)
    };
    rights::places(job).into_iter().find_map(lapsing_in)
}

pub fn lapse_warning(right: &WorkRight, terms: &OfferTerms) -> String {
    format!(
        "The job would start on {}, but your right to work in {} ({}) ends on {}.",
        terms.start_on.as_deref().unwrap_or_default(),
        geo::country_name(&right.country).unwrap_or(&right.country),
        rights::label(right.kind),
        right.until.as_deref().unwrap_or_default(),
    )
}

/// Every job at the offer stage, in the order in which they got there.
pub async fn compare(
    app: &App,
    account_id: &str,
    profile: &StoredProfile,
) -> Result<Vec<ComparedOffer>> {
    let mut held =
        entries::named(&app.db, sql!("stage = 'offer' AND entry.account_id = $1", account_id))
            .await?;
    held.sort_by_key(|it| it.entry.moved_at);
    let held = held.split_off(held.len().saturating_sub(MOST_COMPARED));
    let all = Vec::from_iter(held.iter().map(|it| it.entry.offer.clone().unwrap_or_default().0));
    let home = all.iter().find_map(|terms| terms.currency.clone()).unwrap_or_default();
    let mut compared = Vec::new();
    for (one, terms) in held.iter().zip(all) {
        let which = JobRef { job_id: Some(one.entry.job_id.clone()), slug: None };
        let job =
            catalog::find(&app.db, account_id, &which).await?.load(app, account_id).await?.job;
        let (base, currency) = (base_pay(&terms), terms.currency.as_deref().unwrap_or_default());
        let yearly =
            base.as_ref().and_then(Salary::top_yearly).map(|it| it + terms.bonus.unwrap_or(0.0));
        let converted =
            yearly.filter(|_| currency != home).and_then(|it| geo::convert(it, currency, &home));
        let rights = &profile.seeker.rights;
        let is_unsettled =
            terms.sponsorship.is_none() && rights.for_posting(&job).needs_sponsorship == Some(true);
        let cautions = [
            lapsing(rights, &job, &terms).map(|right| lapse_warning(right, &terms)),
            is_unsettled.then(|| {
                "You need sponsorship here, and none is recorded for this offer.".to_owned()
            }),
        ];
        compared.push(ComparedOffer {
            base: one.name(),
            yearly,
            converted: converted.map(|it| {
                format!(
                    "About {home} {}, at the rate of {}",
                    grouped((it / 100.0).round() as i64 * 100),
                    geo::day_of_rates()
                )
            }),
            posted_pay: job.salary.as_ref().and_then(Salary::written),
            against_posting: base
                .as_ref()
                .zip(job.salary.as_ref())
                .and_then(|(base, posted)| against(base, posted)),
            against_market: market::standing_of(app, account_id, &job, base.as_ref()).await?,
            cautions: cautions.into_iter().flatten().collect(),
            terms,
        });
    }
    Ok(compared)
}

/// Only in one currency: a rate could move a figure across the range's end.
fn against(offered: &Salary, posted: &Salary) -> Option<String> {
    let yearly =
        |figure: Option<f64>| Salary { min: figure, max: figure, ..posted.clone() }.top_yearly();
    let base = offered.top_yearly().filter(|_| offered.currency == posted.currency)?;
    let gap = |to: f64| grouped((base - to).abs().round() as i64);
    Some(match (yearly(posted.min), yearly(posted.max)) {
        (Some(least), _) if base < least => format!("{} a year below the posted range", gap(least)),
        (_, Some(most)) if base > most => format!("{} a year above the posted range", gap(most)),
        (_, Some(most)) if base == most => "At the top of the posted range".to_owned(),
        (_, Some(most)) => format!("Within the posted range, {} a year under its top", gap(most)),
        (least, None) => format!("{} a year above the posted minimum", gap(least?)),
    })
}
