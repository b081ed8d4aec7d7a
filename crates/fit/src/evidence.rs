//! Judges one requirement against a resume, and finds the line to quote for it.
//!
//! When in doubt the answer is "partly met": a false "met" misleads both sides.

use std::cmp::Reverse;

use jobwire_protocol::Coverage;

use super::degree::Degree;
use super::demand::Demand;
use super::digest::{Digest, Line, Stint};
use super::need::Need;

/// The shares of a requirement's weight that a resume must show.
const MET: f32 = 0.7;
const PARTLY_MET: f32 = 0.4;
const CONCRETE_ALLOWANCE: f32 = 0.2;
/// What a plain word earns when it is not on the quoted line.
const ELSEWHERE: f32 = 0.4;
/// "High school diploma or GED required" asks for nothing else.
const BARE_DEGREE_WORDS: usize = 8;

#[derive(Debug, Clone, Copy)]
pub struct Finding {
    pub coverage: Coverage,
    /// From 0 to 1: finer than `coverage`, for the score.
    pub credit: f64,
    pub line: Option<Line>,
}

impl Finding {
    const MISSING: Self = Self { coverage: Coverage::Missing, credit: 0.0, line: None };
}

/// `in_field` says that the resume is in the role's line of work, which bare years must be.
pub fn judge(demand: &Demand, candidate: &Digest, in_field: bool) -> Finding {
    if let Some(asked) = demand.degree {
        return by_degree(demand, asked, candidate, in_field);
    }
    if let Some(finding) = by_higher_degree(demand, candidate) {
        return finding;
    }
    let found = if demand.needs.is_empty() {
        let line = candidate
            .stints
            .iter()
            .find_map(|stint| stint.lines.first().copied())
            .filter(|_| in_field);
        line.map_or(Finding::MISSING, |_| Finding { coverage: Coverage::Met, credit: 1.0, line })
    } else {
        by_needs(&demand.needs, candidate)
    };
    let Some(asked) = demand.years else {
        return found;
    };
    let share = years_of(&demand.needs, candidate) / asked;
    if share >= 1.0 || asked == 0.0 {
        return found;
    }
    let coverage = if found.line.is_some() { Coverage::PartlyMet } else { Coverage::Missing };
    Finding { coverage, credit: found.credit * share.midpoint(1.0), ..found }
}

fn by_needs(needs: &[Need], candidate: &Digest) -> Finding {
    let places: Vec<Vec<Line>> = needs.iter().map(|need| lines_showing(need, candidate)).collect();
    let shown = || needs.iter().zip(&places);
    let weight_on = |line: Line| -> f32 {
        let here = shown().filter(|(_, lines)| lines.binary_search(&line).is_ok());
        here.map(|(need, _)| if need.is_vital { 2.0 * need.weight } else { need.weight }).sum()
    };
    let rank = |line: Line| (candidate.is_sentence(line), Reverse(line));
    let Some((_, best)) = (places.iter().flatten().map(|&line| (weight_on(line), line)))
        .max_by(|a, b| a.0.total_cmp(&b.0).then_with(|| rank(a.1).cmp(&rank(b.1))))
    else {
        return by_own_language(needs, candidate).unwrap_or(Finding::MISSING);
    };

    let earned = shown().filter(|(_, lines)| !lines.is_empty()).map(|(need, lines)| {
        need.weight * if need.is_vital || lines.contains(&best) { 1.0 } else { ELSEWHERE }
    });
    let share = earned.sum::<f32>() / needs.iter().map(|need| need.weight).sum::<f32>();
    let vital = shown().filter(|(need, _)| need.is_vital).count();
    let held = shown().filter(|(need, lines)| need.is_vital && !lines.is_empty()).count();
    let lacks_all_vital = vital > 0 && held == 0;
    // One plain word in common is chance: "distributed systems" is no "systems programming".
    let has_phrase = shown().filter(|(_, lines)| lines.contains(&best)).count() > 1;
    // With the very tool or licence in hand, the words around it matter less.
    let has_concrete = shown().any(|(need, lines)| {
        !lines.is_empty() && need.skills.iter().any(|skill| skill.is_concrete())
    });
    let allowance = if has_concrete { CONCRETE_ALLOWANCE } else { 0.0 };
    // The skill that a long requirement opens with is what it is about.
    let has_subject = shown().next().is_some_and(|(need, lines)| {
        need.is_vital && !need.skills.is_empty() && lines.contains(&best)
    });
    let coverage = if held == vital && share + allowance >= MET {
        Coverage::Met
    } else if has_subject
        || (held > 0 || (vital == 0 && has_phrase)) && share + allowance >= PARTLY_MET
    {
        Coverage::PartlyMet
    } else if let Some(finding) = by_own_language(needs, candidate) {
        return finding;
    } else {
        Coverage::Missing
    };
    let credit = match coverage {
        Coverage::Met => 1.0,
        _ if lacks_all_vital => share / 2.0,
        _ => share,
    };
    Finding {
        coverage,
        credit: credit.into(),
        line: (coverage != Coverage::Missing).then_some(best),
    }
}

fn lines_showing(need: &Need, candidate: &Digest) -> Vec<Line> {
    let mut lines: Vec<Line> =
        need.keys.iter().flat_map(|&key| candidate.lines_with(key)).collect();
    lines.sort_unstable();
    lines.dedup();
    lines
}

/// A resume written in English shows English, though no line of it says so.
fn by_own_language(needs: &[Need], candidate: &Digest) -> Option<Finding> {
    let language = candidate.written_in?;
    let is_asked = needs.iter().any(|need| need.keys.contains(&language));
    is_asked.then_some(Finding { coverage: Coverage::PartlyMet, credit: 0.7, line: None })
}

/// The years spent in jobs that show what the years are asked in.
fn years_of(needs: &[Need], candidate: &Digest) -> f64 {
    let total = candidate.years().unwrap_or_default();
    let subject = needs.iter().find(|need| need.is_vital).map_or(needs, std::slice::from_ref);
    let lines: Vec<Line> = subject.iter().flat_map(|need| lines_showing(need, candidate)).collect();
    let is_relevant = |stint: &&Stint| stint.lines.iter().any(|line| lines.contains(line));
    if subject.is_empty() || candidate.stints.iter().all(|stint| is_relevant(&stint)) {
        return if candidate.stints.is_empty() { 0.0 } else { total };
    }
    let months = candidate.stints.iter().filter(is_relevant).map(|stint| f64::from(stint.months));
    (months.sum::<f64>() / 12.0).min(total)
}

/// A bachelor's degree in nursing meets "an associate's degree in nursing" and "a high school diploma".
fn by_higher_degree(demand: &Demand, candidate: &Digest) -> Option<Finding> {
    if !demand.asks_lesser_degree {
        return None;
    }
    let subjects = || demand.needs.iter().filter(|need| !need.skills.is_empty());
    let is_bare = demand.text.split(' ').count() <= BARE_DEGREE_WORDS
        && ![" in ", " and ", " with "].iter().any(|more| demand.text.contains(more));
    let &(line, _) = candidate.degrees.iter().find(|(line, stated)| {
        !stated.unfinished
            && (is_bare || subjects().next().is_some())
            && subjects().all(|subject| lines_showing(subject, candidate).contains(line))
    })?;
    Some(Finding { coverage: Coverage::Met, credit: 1.0, line: Some(line) })
}

fn by_degree(demand: &Demand, asked: Degree, candidate: &Digest, in_field: bool) -> Finding {
    let in_subject = demand.needs.first().map(|subject| lines_showing(subject, candidate));
    let findings = candidate.degrees.iter().filter_map(|&(line, stated)| {
        let is_high_enough = stated.satisfies(asked);
        let is_in_subject = in_subject.as_ref().is_none_or(|lines| lines.contains(&line));
        let (coverage, credit) = match (is_high_enough, is_in_subject) {
            (true, true) => (Coverage::Met, 1.0),
            (true, false) if demand.allows_related || in_field => (Coverage::PartlyMet, 0.6),
            (false, true) => (Coverage::PartlyMet, 0.4),
            (true, false) => (Coverage::Missing, 0.3),
            (false, false) => return None,
        };
        Some(Finding { coverage, credit, line: (coverage != Coverage::Missing).then_some(line) })
    });
    findings.rev().max_by(|a, b| a.credit.total_cmp(&b.credit)).unwrap_or(Finding::MISSING)
}
