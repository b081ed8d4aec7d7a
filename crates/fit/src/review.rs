//! Lets an agent or a person overrule findings. Code checks that what they cite is there, and the
//! score is made again under the same caps.

use jobwire_protocol::{Coverage, Ruling};
use jobwire_resume::section_named;
use jobwire_text::layout::after_marker;
use jobwire_text::{sentences, spaced};
use serde::{Deserialize, Serialize};

use super::candidate::Candidate;
use super::digest::Line;
use super::evidence::Finding;
use super::role::Role;
use super::score::Comparison;

/// A ruling, with who made it. It holds for as long as its requirement and its lines stand.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Review {
    pub ruling: Ruling,
    pub by: String,
}

/// Why a ruling does not hold.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum RulingError {
    #[error("The posting has no requirement \"{0}\". Copy the `text` of one from the fit.")]
    UnknownRequirement(String),
    #[error(
        "The resume has no line \"{0}\" that can count. Copy a whole line about work, study or skills."
    )]
    UnknownLine(String),
    #[error("\"{0}\" can be met only by a line of the resume. Name one in `lines`.")]
    NoLine(String),
}

/// The place of the requirement that `ruling` is on, and its best line.
pub fn check(
    ruling: &Ruling,
    candidate: &Candidate,
    role: &Role,
) -> Result<(usize, Option<Line>), RulingError> {
    let asked = spaced(&ruling.requirement);
    let at = role.requirements().iter().position(|demand| spaced(&demand.text) == asked);
    let at = at.ok_or_else(|| RulingError::UnknownRequirement(ruling.requirement.clone()))?;
    let mut cited = Vec::new();
    for quote in &ruling.lines {
        let find = |sentence| {
            let at = candidate.lines.iter().position(|line| spaced(line) == spaced(sentence))?;
            // Nothing is read from a heading, a date or a wish.
            let says_something = candidate.index.iter().any(|(_, line)| usize::from(line) == at);
            (says_something && section_named(&candidate.lines[at]).is_none()).then_some(at)
        };
        let lines: Option<Vec<usize>> =
            sentences(after_marker(quote).unwrap_or(quote)).map(find).collect();
        cited.extend(lines.ok_or_else(|| RulingError::UnknownLine(quote.clone()))?);
    }
    let best =
        cited.into_iter().map(|at| at as Line).rev().max_by_key(|&line| candidate.strength(line));
    match (ruling.coverage, best) {
        (Coverage::Missing, _) => Ok((at, None)),
        (_, None) => Err(RulingError::NoLine(ruling.requirement.clone())),
        (_, line) => Ok((at, line)),
    }
}

/// Puts the reviews that still hold in place of the rules' findings, and says who judged each.
pub(super) fn apply<'a>(
    reviews: &'a [Review],
    candidate: &Candidate,
    comparison: &mut Comparison,
) -> Vec<Option<&'a str>> {
    let mut judges = vec![None; comparison.findings.len()];
    for Review { ruling, by } in reviews {
        let Ok((at, line)) = check(ruling, candidate, comparison.role) else { continue };
        let by_rules = &comparison.findings[at];
        let credit = match ruling.coverage {
            Coverage::Met => 1.0,
            // Lowering a finding must never raise the score.
            Coverage::PartlyMet if by_rules.coverage != Coverage::Missing => {
                by_rules.credit.min(0.5)
            }
            Coverage::PartlyMet => 0.5,
            Coverage::Missing => 0.0,
        };
        comparison.findings[at] = Finding::new(ruling.coverage, credit, line);
        judges[at] = Some(by.as_str());
    }
    judges
}
