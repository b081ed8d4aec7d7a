//! The score of a resume against a posting: four measures of likeness, less what the person
//! plainly lacks.

use jobwire_protocol::{Importance, Verdict};

use super::digest::Digest;
use super::evidence::{Finding, judge};
use super::role::Role;
use super::skills::{Kind, Skill};

const REQUIREMENTS_WEIGHT: f64 = 0.36;
const FIELD_WEIGHT: f64 = 0.28;
const WORDING_WEIGHT: f64 = 0.24;
const TITLE_WEIGHT: f64 = 0.12;

/// The cosine of wording that earns about two thirds of its weight. Two texts on the same work
/// share far less than all their words.
const TYPICAL_WORDING: f64 = 0.2;
/// The share of the score lost with none of the years asked.
const YEARS_PENALTY: f64 = 0.4;
/// What is left of the score for each essential or required language that is lacking.
const BAR_FACTOR: f64 = 0.82;
/// From this cosine on, a resume is in the role's line of work.
const IN_FIELD: f64 = 0.6;

/// The score alone, unrounded, from 0 to 100: what candidates are ranked by.
pub fn merit(candidate: &Digest, role: &Role) -> f64 {
    Comparison::new(candidate, role).merit()
}

pub fn verdict(score: i64) -> Verdict {
    match score {
        80.. => Verdict::Strong,
        65.. => Verdict::Good,
        45.. => Verdict::Stretch,
        _ => Verdict::Weak,
    }
}

pub(super) struct Comparison<'a> {
    pub candidate: &'a Digest,
    pub role: &'a Role,
    /// One for each of the role's requirements.
    pub findings: Vec<Finding>,
    field: f64,
}

impl<'a> Comparison<'a> {
    pub fn new(candidate: &'a Digest, role: &'a Role) -> Self {
        let field = role.topic.shared_field(&candidate.topic);
        let judged = role.requirements().iter().map(|d| judge(d, candidate, field >= IN_FIELD));
        Self { candidate, role, findings: judged.collect(), field }
    }

    pub fn merit(&self) -> f64 {
        let wording = self.role.topic.shared_wording(&self.candidate.topic);
        let asked: f64 = self.role.requirements().iter().map(|demand| demand.weight()).sum();
        // A measure that the posting gives little ground for yields its weight to the others.
        let measures = [
            (REQUIREMENTS_WEIGHT * (asked / 3.0).min(1.0), self.requirements_shown(asked)),
            (FIELD_WEIGHT * f64::from(self.role.topic.field_confidence), self.field),
            (WORDING_WEIGHT, 1.0 - (-(wording / TYPICAL_WORDING).powf(1.5)).exp()),
            (TITLE_WEIGHT, self.title_shown()),
        ];
        let earned: f64 = measures.iter().map(|(weight, value)| weight * value).sum();
        let likeness = earned / measures.iter().map(|(weight, _)| weight).sum::<f64>();
        let bars = self.lacking_languages().count() + self.lacking_essentials().len();
        let factor = (1.0 - YEARS_PENALTY * self.shortfall()) * BAR_FACTOR.powi(bars.min(2) as i32);
        (100.0 * likeness * factor).clamp(0.0, 100.0)
    }

    /// Nobody's resume spells out every wish of a posting, so the curve is steepest at the start.
    fn requirements_shown(&self, asked: f64) -> f64 {
        let judged = self.role.requirements().iter().zip(&self.findings);
        let shown: f64 = judged.map(|(demand, finding)| demand.weight() * finding.credit).sum();
        if asked > 0.0 { 1.0 - (1.0 - shown / asked).max(0.0).powf(1.5) } else { 0.0 }
    }

    /// A word of the role's title counts in full in a job title, and less elsewhere.
    fn title_shown(&self) -> f64 {
        let (mut shown, mut total) = (0.0, f64::MIN_POSITIVE);
        for &(key, weight) in &self.role.title {
            let lines = self.candidate.lines_with(key).count() as f64;
            let share =
                if self.candidate.has_title_with(key) { 1.0 } else { lines / (lines + 3.0) };
            shown += f64::from(weight) * share;
            total += f64::from(weight);
        }
        shown / total
    }

    /// The share of the years asked that the person lacks. More years than asked never cost
    /// anything, since that would mark people down for their age.
    pub fn shortfall(&self) -> f64 {
        let asked = self.role.reading.yoe_min.map(|years| years as f64).or(self.role.implied_years);
        match (asked.filter(|&asked| asked > 0.0), self.candidate.years()) {
            (None, _) => 0.0,
            // Over at least four years, so that lacking one of one is not like lacking ten of ten.
            (Some(asked), Some(years)) => (asked - years).max(0.0) / asked.max(4.0),
            (Some(_), None) => 0.25,
        }
    }

    pub fn lacking_languages(&self) -> impl Iterator<Item = Skill> {
        self.role.languages.iter().copied().filter(|&language| !self.candidate.speaks(language))
    }

    /// For each lacking licence, certificate or tool of the title, the first that would do.
    pub fn lacking_essentials(&self) -> Vec<Skill> {
        let required = (self.role.requirements().iter())
            .filter(|demand| demand.importance == Importance::Must && !demand.allows_related)
            .filter(|demand| demand.degree.is_none())
            .flat_map(|demand| &demand.needs)
            .filter(|need| need.is_only(Kind::Credential))
            .map(|need| &need.skills);
        let mut lacking: Vec<Skill> = (required.chain([&self.role.title_skills]))
            .filter(|choice| !choice.iter().any(|&skill| self.candidate.has(skill)))
            .filter_map(|choice| choice.first().copied())
            .collect();
        lacking.sort_unstable();
        lacking.dedup();
        lacking
    }

    pub fn is_in_other_field(&self) -> bool {
        self.field < IN_FIELD / 2.0 && self.role.topic.field_confidence >= 1.0
    }
}
