//! Puts a score into words: each requirement with its evidence, the strengths and the gaps.

use jobwire_protocol::{
    Confidence, Coverage, Fit, Importance, Requirement, RequirementKind, Verdict,
};
use jobwire_text::{abridge, counted, join_and};

use super::candidate::Candidate;
use super::demand::Demand;
use super::digest::{Digest, Line};
use super::evidence::Finding;
use super::keys::Key;
use super::language::Language;
use super::passage::Passage;
use super::review::{self, Review};
use super::role::Role;
use super::score::{Comparison, verdict};
use super::skills::{Kind, Skill};

/// In bytes.
const LONGEST_QUOTE: usize = 160;
const MOST_NEAREST: usize = 2;
const MOST_KEYWORDS: usize = 12;
const MOST_NAMED: usize = 6;

/// The fit of the pair alone, as hiring sees it. Who the person is and where they may work do not
/// enter into it.
pub fn explain(candidate: &Candidate, role: &Role) -> Fit {
    explain_reviewed(candidate, role, &[])
}

/// As [`explain`], with `reviews` in place of the findings that they overrule.
pub fn explain_reviewed(candidate: &Candidate, role: &Role, reviews: &[Review]) -> Fit {
    explain_with_merit(candidate, role, reviews).0
}

/// As [`explain_reviewed`], with the unrounded score that candidates are ranked by.
pub fn explain_with_merit(candidate: &Candidate, role: &Role, reviews: &[Review]) -> (Fit, f64) {
    let mut comparison = Comparison::new(candidate, role);
    let judges = review::apply(reviews, candidate, &mut comparison);
    let merit = comparison.merit();
    (describe(candidate, &comparison, &judges, merit), merit)
}

pub(super) fn describe(
    candidate: &Candidate,
    comparison: &Comparison,
    judges: &[Option<&str>],
    exact: f64,
) -> Fit {
    let role = comparison.role;
    let language = Language::of(&candidate.lines.join("\n"));
    let line = |line: Line| &candidate.lines[usize::from(line)];
    let requirement = |((demand, finding), judge): ((&Demand, &Finding), &Option<&str>)| {
        let quoted = |at| quote(line(at), language, demand);
        let nearest = || {
            let others = comparison
                .judge()
                .nearest(demand)
                .into_iter()
                .filter(|at| Some(*at) != finding.line);
            let room = MOST_NEAREST - usize::from(finding.line.is_some());
            others
                .take(if demand.kind == RequirementKind::Trait { 0 } else { room })
                .map(quoted)
                .collect()
        };
        Requirement {
            text: demand.text.clone(),
            importance: demand.importance,
            kind: Some(demand.kind),
            coverage: finding.coverage,
            evidence: finding.line.map(quoted),
            evidence_kind: finding.line.map(|at| candidate.kind_of(at)),
            unsettled: (!finding.is_settled).then(nearest),
            judged_by: judge.map(str::to_owned),
        }
    };
    let requirements: Vec<Requirement> = comparison.judged().zip(judges).map(requirement).collect();
    // The lists of skills must not contradict a finding that overruled the rules.
    let is_ruled = |skill: &Skill, coverage: Coverage| {
        let mut reviewed = comparison.judged().zip(judges).filter(|(_, judge)| judge.is_some());
        reviewed.any(|((demand, it), _)| {
            it.coverage == coverage && demand.skills().any(|s| s == *skill)
        })
    };
    let is_matched = |skill: &Skill| candidate.has(*skill) && !is_ruled(skill, Coverage::Missing);
    let matched: Vec<Skill> = role.skills().iter().copied().filter(is_matched).collect();
    let mut missing = missing_skills(candidate, role);
    missing
        .retain(|skill| !is_ruled(skill, Coverage::Met) && !is_ruled(skill, Coverage::PartlyMet));
    let keywords = |skills: &[Skill]| {
        skills.iter().take(MOST_KEYWORDS).map(|skill| skill.name().to_lowercase()).collect()
    };
    let score = exact.round() as i64;
    let mut fit = Fit {
        score,
        verdict: verdict(score),
        confidence: Some(comparison.confidence()),
        echoes_posting: comparison.echoes_posting().then_some(true),
        summary: String::new(),
        strengths: strengths(comparison, &matched),
        gaps: gaps(comparison, &missing),
        requirements,
        keywords_matched: keywords(&matched),
        keywords_missing: keywords(&missing),
    };
    rescore(&mut fit, score);
    fit
}

/// The line, or the stretch of a long one that holds what was asked.
fn quote(text: &str, language: &Language, demand: &Demand) -> String {
    let passage = Passage::read(text, language);
    let is_asked = |key| demand.needs.iter().any(|need| need.keys.contains(&key));
    let skill = (passage.mentions.iter())
        .find(|m| m.skill.with_broader().into_iter().map(Key::of_skill).any(is_asked));
    let term = passage.terms.iter().find(|term| is_asked(term.key));
    match skill.map(|mention| &mention.span).or(term.map(|term| &term.span)) {
        Some(span) if text.len() > LONGEST_QUOTE && span.end + 20 > LONGEST_QUOTE => {
            let lead = text.floor_char_boundary(span.start.saturating_sub(LONGEST_QUOTE / 3));
            let start = text[lead..span.start].find(' ').map_or(span.start, |at| lead + at + 1);
            format!("…{}", abridge(&text[start..], LONGEST_QUOTE))
        }
        _ => abridge(text, LONGEST_QUOTE),
    }
}

/// A skill is not missing when the posting accepts another that the person has.
fn missing_skills(candidate: &Digest, role: &Role) -> Vec<Skill> {
    // The degree's own finding speaks for its subjects.
    let is_subject = |skill: &Skill| {
        let mut naming =
            role.requirements().iter().filter(|d| d.skills().any(|s| s == *skill)).peekable();
        naming.peek().is_some() && naming.all(|demand| demand.degree.is_some())
    };
    let has = |skill: Skill| match skill.kind() {
        Kind::Language => candidate.speaks(skill),
        _ => candidate.has(skill),
    };
    let is_excused = |skill: &Skill| {
        let needs = role.requirements().iter().flat_map(|demand| &demand.needs);
        let mut naming = needs.filter(|need| need.skills.contains(skill)).peekable();
        naming.peek().is_some() && naming.all(|need| need.keys.iter().any(|&k| candidate.holds(k)))
    };
    role.skills()
        .iter()
        .copied()
        .filter(|skill| !has(*skill) && !is_excused(skill) && !is_subject(skill))
        .collect()
}

/// Gives `fit` another score, with the verdict and summary that go with it.
pub fn rescore(fit: &mut Fit, score: i64) {
    (fit.score, fit.verdict) = (score, verdict(score));
    fit.summary = summary(fit);
}

fn summary(fit: &Fit) -> String {
    let opening = match fit.verdict {
        Verdict::Strong => "Strong match",
        Verdict::Good => "Good match",
        Verdict::Stretch => "A stretch",
        Verdict::Weak => "Weak match",
    };
    let judged = || fit.requirements.iter().filter(|it| it.kind != Some(RequirementKind::Trait));
    if fit.confidence == Some(Confidence::Low) {
        return format!("{opening}, with low confidence: the posting says too little to judge by.");
    }
    if judged().next().is_none() {
        return format!("{opening}, judged by wording alone: the posting lists no requirements.");
    }
    let count = |coverage| judged().filter(|it| it.coverage == coverage).count();
    let (met, total) = (count(Coverage::Met), counted(judged().count(), "requirement"));
    let partly = match count(Coverage::PartlyMet) {
        0 => String::new(),
        partly => format!(", and {partly} in part"),
    };
    let unsettled = match judged().filter(|it| it.unsettled.is_some()).count() {
        0 => String::new(),
        unsettled => format!(" Words alone cannot settle {unsettled}."),
    };
    format!("{opening}: the resume meets {met} of {total}{partly}.{unsettled}")
}

fn strengths(comparison: &Comparison, matched: &[Skill]) -> Vec<String> {
    let mut strengths = Vec::new();
    if !matched.is_empty() {
        strengths.push(format!("Asked for, and on the resume: {}", named(matched)));
    }
    let unnamed = without_skills(comparison, Coverage::Met);
    strengths.extend(unnamed.map(|text| format!("Meets: {text}")));
    if let (Some(asked @ 1..), Some(years)) =
        (comparison.role.reading.yoe_min, comparison.related_years())
        && years >= asked as f64
        && comparison.years_met().is_some()
        && !comparison.is_in_other_field()
    {
        let years = counted(years as i64, "year");
        strengths.push(format!("{years} of related work, where the role asks for {asked}"));
    }
    strengths
}

fn gaps(comparison: &Comparison, missing: &[Skill]) -> Vec<String> {
    let mut gaps = Vec::new();
    if comparison.echoes_posting() {
        gaps.push("Its lists or summary repeat the posting, but no job bears them out".to_owned());
    }
    if comparison.is_in_other_field() {
        gaps.push("The resume is mostly in another line of work".to_owned());
    }
    let mut barring = comparison.lacking_essentials();
    barring.extend(comparison.lacking_languages());
    if !barring.is_empty() {
        gaps.push(format!("Required, and not on the resume: {}", named(&barring)));
    }
    if comparison.shortfall() > 0.0 {
        let asked = match comparison.role.reading.yoe_min {
            Some(years) => format!("The role asks for {}", counted(years, "year")),
            None => "The title is a senior one".to_owned(),
        };
        gaps.push(match comparison.related_years().map(|years| years as i64) {
            None => format!("{asked}; the resume has no dates to count from"),
            Some(0) => format!("{asked}; the resume shows less than a year of related work"),
            Some(years) => {
                format!("{asked}; the resume shows {} of related work", counted(years, "year"))
            }
        });
    }
    let others: Vec<Skill> = missing.iter().copied().filter(|s| !barring.contains(s)).collect();
    if !others.is_empty() {
        gaps.push(format!("Not on the resume: {}", named(&others)));
    }
    let elsewhere = comparison.judged().filter(|(demand, finding)| {
        !demand.places.is_empty() && finding.coverage == Coverage::PartlyMet
    });
    gaps.extend(
        elsewhere
            .map(|(it, _)| format!("Not for that place: {}", abridge(&it.text, LONGEST_QUOTE))),
    );
    let unnamed = without_skills(comparison, Coverage::Missing);
    gaps.extend(unnamed.map(|text| format!("Not shown: {text}")));
    gaps
}

/// The first few required items so covered that a list of skills does not speak for.
fn without_skills(comparison: &Comparison, coverage: Coverage) -> impl Iterator<Item = String> {
    let names_skill = |demand: &Demand| demand.skills().any(|skill| skill.kind() != Kind::Soft);
    (comparison.judged())
        .filter(|(demand, finding)| finding.is_settled && demand.kind != RequirementKind::Trait)
        .filter(move |(demand, finding)| {
            demand.importance == Importance::Must && finding.coverage == coverage
        })
        .filter(move |(demand, _)| demand.degree.is_some() || !names_skill(demand))
        .map(|(demand, _)| abridge(&demand.text, LONGEST_QUOTE))
        .take(2)
}

/// Tools and licences first: "Rust" says more than "Software development".
fn named(skills: &[Skill]) -> String {
    let mut skills = skills.to_vec();
    skills.sort_by_key(|skill| !skill.is_concrete());
    join_and(&skills.iter().take(MOST_NAMED).map(|skill| skill.name()).collect::<Vec<_>>())
}
