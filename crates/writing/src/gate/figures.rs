//! A number must be the resume's own, in the same unit, and said of the same thing.

use jobwire_fit::skills;
use jobwire_protocol::Experience;
use jobwire_resume::years_of_experience;
use jobwire_text::{Word, words_of};

use super::clause::Sentence;
use super::evidence::{Evidence, Line};
use super::quantity::{Precision, Quantity, names_period, quantities};
use super::terms::{Mark, shared, term, terms_of};
use super::{Rejection, Verdict};
use crate::verbs::is_past;

/// A figure belongs to another when its own source fits less than this share as well.
const CLEARLY_WORSE: f64 = 0.6;

pub fn check(sentence: &Sentence, evidence: &Evidence) -> Verdict {
    for said in quantities(sentence.text) {
        let written = &sentence.text[said.span.clone()];
        let first_word = said.span.start + written.find(char::is_alphanumeric).unwrap_or_default();
        let Some(clause) = sentence.clause_at(first_word) else { continue };
        let is_the_postings = || {
            let is_stated = || evidence.posting.quantities().iter().any(|it| agrees(&said, it));
            !clause.is_claim && said.unit != "year" && is_stated()
        };
        let rest = &sentence.text[said.span.end..];
        let is_rhetoric =
            [" things", " reasons", " ways", " areas"].iter().any(|it| rest.starts_with(it));
        let holds = is_rhetoric
            || is_in_a_name(&said, sentence, evidence)
            || is_stated(&said, sentence, evidence)
            || said.is_calendar_year() && is_dated(&said, sentence, evidence)
            || said.unit == "year" && was_worked(&said, sentence, evidence)
            || is_the_postings();
        if !holds {
            return Err(Rejection::Figure(written.to_owned()));
        }
    }
    Ok(())
}

/// "Area 52", or any other line that is quoted whole.
fn is_in_a_name(said: &Quantity, sentence: &Sentence, evidence: &Evidence) -> bool {
    let lines = evidence
        .lines
        .iter()
        .filter(|line| !line.quantities.is_empty() && line.fits(&sentence.jobs));
    let names = lines.map(|line| line.sentence.text).filter(|name| name.len() > said.span.len());
    let mut quoted = names.flat_map(|name| sentence.text.match_indices(name));
    quoted.any(|(at, name)| at <= said.span.start && said.span.end <= at + name.len())
}

fn is_stated(said: &Quantity, sentence: &Sentence, evidence: &Evidence) -> bool {
    let stated =
        || evidence.lines.iter().flat_map(|line| line.quantities.iter().map(move |it| (line, it)));
    let rivals = stated().filter(|(line, it)| it.unit == said.unit && line.fits(&sentence.jobs));
    let best = rivals.map(|(_, rival)| said.affinity(rival)).fold(0.0, f64::max);
    stated().any(|(line, source)| {
        let affinity = said.affinity(source);
        let is_related = affinity > 0.0
            || said.is_calendar_year() && best == 0.0 && evidence.seeker.is_none()
            || source.context.is_empty()
            || said.context.is_empty();
        agrees(said, source)
            && line.fits(&sentence.jobs)
            && (line.job.is_some() || sentence.jobs.is_empty() || !said.is_calendar_year())
            && is_related
            && said.period.is_none_or(|period| names_period(&line.sentence.words, period))
            && affinity >= CLEARLY_WORSE * best
            && counts_the_same(said, source, line)
            && measures_the_same(said, source, line, evidence)
    })
}

fn agrees(said: &Quantity, source: &Quantity) -> bool {
    let stated = match (said.unit, source.unit) {
        (a, b) if a == b => source.value,
        ("", _) if said.counted.is_empty() && matches!(&*said.preposition, "from" | "to") => {
            source.value
        }
        ("times", "%") if source.value >= 100.0 => 1.0 + source.value / 100.0,
        ("%", "times") => (source.value - 1.0) * 100.0,
        ("year", "month") => source.value / 12.0,
        ("month", "year") => source.value * 12.0,
        _ => return false,
    };
    let allowed = match said.precision {
        _ if said.is_calendar_year() => 1.0..=1.0,
        Precision::Exact => 0.999_999..=1.000_001,
        Precision::Floor => 0.999_999..=1.34,
        Precision::Rounded => 0.89..=1.11,
        Precision::Magnitude if source.precision == Precision::Magnitude => 1.0..=1.0,
        Precision::Magnitude => 2.0..=999.0,
    };
    let same_period = said.period.zip(source.period).is_none_or(|(a, b)| a == b);
    same_period && (said.value == stated || allowed.contains(&(stated / said.value)))
}

/// "3,200 customers" is not "3,200 servers", though "six baristas" are "six people".
fn counts_the_same(said: &Quantity, source: &Quantity, line: &Line) -> bool {
    if !said.unit.is_empty() || said.counted.is_empty() || source.counted.is_empty() {
        return true;
    }
    // In "14 staff across 3 clinics", each noun has a figure of its own.
    let counts_it =
        |other: &Quantity| other.unit.is_empty() && other.counted.contains(&said.counted[0]);
    let is_anothers = !counts_it(source) && line.quantities.iter().any(counts_it);
    !is_anothers && said.counted.iter().any(|term| term == "people" || line.terms.contains(term))
}

/// "Revenue 28%" is not "profit 28%", and "by 15%" is neither "to 15%" nor "15% of".
fn measures_the_same(said: &Quantity, source: &Quantity, line: &Line, evidence: &Evidence) -> bool {
    let is_swapped = (said.measured.as_ref().zip(source.measured.as_ref()))
        .is_some_and(|(new, old)| !evidence.terms.contains(new) && !said.context.contains_key(old));
    let is_a_share =
        source.unit == "%" && line.sentence.text[source.span.end..].starts_with(" of ");
    match [said.preposition.as_str(), source.preposition.as_str()] {
        ["to", "by"] | ["by", "to"] => false,
        ["by", other] if is_a_share && other != "by" => false,
        _ => !is_swapped,
    }
}

fn is_dated(said: &Quantity, sentence: &Sentence, evidence: &Evidence) -> bool {
    let Some(seeker) = evidence.seeker else { return false };
    let year = said.value.to_string();
    let jobs = named_jobs(sentence, evidence);
    let studies = seeker
        .facts
        .education
        .iter()
        .filter(|_| sentence.jobs.is_empty() || sentence.has(Mark::Studied));
    let spans =
        jobs.iter().map(|it| (&it.start, &it.end)).chain(studies.map(|it| (&it.start, &it.end)));
    let is_a_start = sentence.text[..said.span.start].to_lowercase().ends_with("since ");
    let mut dates =
        spans.flat_map(|(start, end)| [start.as_ref(), end.as_ref().filter(|_| !is_a_start)]);
    dates.any(|date| date.is_some_and(|date| date.starts_with(&year)))
}

/// Years of experience may be fewer than the dates show. Years with a tool need jobs that name it.
fn was_worked(said: &Quantity, sentence: &Sentence, evidence: &Evidence) -> bool {
    let Some(seeker) = evidence.seeker else { return false };
    let rest = sentence.text[said.span.end..].split([',', ';']).next().unwrap_or_default();
    let words = words_of(rest);
    // The list in "data and support roles" goes on, and the one in "work and now I…" does not.
    let ends = |pair: &&[Word]| match [&*pair[0].folded, &*pair[1].folded] {
        ["and", next] => term(next).is_none() || is_past(next),
        [word, _] => matches!(word, "at" | "i"),
    };
    let subject =
        &rest[..words.windows(2).find(ends).map_or(rest.len(), |pair| pair[0].span.start)];
    let (tools, terms) = (skills::find(subject), terms_of(subject));
    let is_overall =
        terms.is_empty() && (sentence.jobs.is_empty() || subject.contains("experience"));
    let shows_it = |at: &usize| {
        let lines = || evidence.lines.iter().filter(|line| line.job == Some(*at));
        let uses = |tool| lines().any(|line| line.skills.contains(tool));
        (sentence.jobs.is_empty() || sentence.jobs.contains(at) || subject.contains("experience"))
            && tools.iter().filter(|tool| tool.is_concrete()).all(uses)
            && (terms.is_empty() || lines().any(|line| shared(&terms, &line.terms) > 0))
    };
    let jobs: Vec<Experience> =
        (0..evidence.jobs().len()).filter(shows_it).map(|at| evidence.jobs()[at].clone()).collect();
    let years = if is_overall {
        seeker.facts.years
    } else {
        years_of_experience(&jobs, seeker.rights.today)
    };
    let slack = if said.precision == Precision::Rounded { 0.5 } else { 0.1 };
    years.is_some_and(|years| said.value <= years + slack)
}

/// All of them, where the sentence names none.
fn named_jobs<'a>(sentence: &Sentence, evidence: &Evidence<'a>) -> Vec<&'a Experience> {
    let is_named = |at: &usize| sentence.jobs.is_empty() || sentence.jobs.contains(at);
    (0..evidence.jobs().len()).filter(is_named).map(|at| &evidence.jobs()[at]).collect()
}
