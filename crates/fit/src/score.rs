//! The score of a resume against a posting: four measures of likeness, less what the person
//! plainly lacks, and never more than the findings allow.

use jiff::civil::Date;
use jobwire_protocol::{Confidence, Coverage, Importance, RequirementKind, Verdict};

use super::demand::Demand;
use super::digest::{Digest, Stint};
use super::evidence::{Finding, Judge};
use super::occupation;
use super::role::Role;
use super::skills::{Kind, Skill};
use super::topic::Topic;

const REQUIREMENTS_WEIGHT: f64 = 0.40;
const FIELD_WEIGHT: f64 = 0.26;
const WORDING_WEIGHT: f64 = 0.20;
const TITLE_WEIGHT: f64 = 0.14;

/// The cosine of wording that earns about two thirds of its weight. Two texts on the same work
/// share far less than all their words.
const TYPICAL_WORDING: f64 = 0.2;
/// The share of the score lost with none of the years asked.
const YEARS_PENALTY: f64 = 0.4;
/// What is left of the score for each essential or required language that is lacking.
const BAR_FACTOR: f64 = 0.82;
/// From this cosine on, a resume is in the role's line of work.
const IN_FIELD: f64 = 0.6;
/// The highest scores that are not `strong`, `good` and `stretch`.
const TOP_OF_GOOD: f64 = 79.0;
const TOP_OF_STRETCH: f64 = 64.0;
const TOP_OF_WEAK: f64 = 44.0;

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

/// How like the role one text is: all of a resume, or only its work.
#[derive(Clone, Copy)]
struct Likeness {
    field: f64,
    wording: f64,
}

impl Likeness {
    fn of(topic: &Topic, role: &Role) -> Self {
        let wording = role.topic.shared_wording(topic) / TYPICAL_WORDING;
        Self {
            field: role.topic.fields.shared(&topic.fields),
            wording: 1.0 - (-wording.powf(1.5)).exp(),
        }
    }
}

pub(super) struct Comparison<'a> {
    pub candidate: &'a Digest,
    pub role: &'a Role,
    /// One for each of the role's requirements.
    pub findings: Vec<Finding>,
    day: Option<Date>,
    related: Vec<f64>,
    borne_out: f64,
    all: Likeness,
    work: Likeness,
}

impl<'a> Comparison<'a> {
    pub fn new(candidate: &'a Digest, role: &'a Role) -> Self {
        Self::on(role.day, candidate, role)
    }

    /// Licences must be in date on `day`, if one is given.
    pub fn on(day: Option<Date>, candidate: &'a Digest, role: &'a Role) -> Self {
        let (all, work) =
            (Likeness::of(&candidate.topic, role), Likeness::of(&candidate.work, role));
        let related: Vec<f64> =
            candidate.stints.iter().map(|stint| relatedness(stint, role)).collect();
        let by_field = ramp(work.field, 0.45, 0.8) * f64::from(role.topic.field_confidence);
        let borne_out =
            related.iter().copied().fold(by_field.max(ramp(work.wording, 0.15, 0.5)), f64::max);
        let mut this =
            Self { candidate, role, day, findings: Vec::new(), related, borne_out, all, work };
        this.findings =
            role.requirements().iter().map(|demand| this.judge().judge(demand)).collect();
        this
    }

    pub fn judge(&self) -> Judge<'_> {
        let Self { candidate, role, related, borne_out, .. } = self;
        Judge {
            candidate,
            role,
            related,
            borne_out: *borne_out,
            month: self.day.map(super::credential::month_of),
        }
    }

    pub fn merit(&self) -> f64 {
        let asked: f64 = self.role.requirements().iter().map(Demand::weight).sum();
        // Lists and a summary add to the likeness only as far as work bears them out.
        let believed = |all: f64, work: f64| work + (all - work).max(0.0) * self.borne_out;
        // A measure that the posting gives little ground for yields its weight to the others.
        let field_weight = FIELD_WEIGHT * f64::from(self.role.topic.field_confidence);
        let measures = [
            (REQUIREMENTS_WEIGHT * (asked / 2.0).min(1.0), self.requirements_shown(asked)),
            (field_weight, believed(self.all.field, self.work.field)),
            (WORDING_WEIGHT, believed(self.all.wording, self.work.wording)),
            (TITLE_WEIGHT, self.title_shown()),
        ];
        let earned: f64 = measures.iter().map(|(weight, value)| weight * value).sum();
        let likeness = earned / measures.iter().map(|(weight, _)| weight).sum::<f64>();
        let bars = self.lacking_languages().count() + self.lacking_essentials().len();
        let factor = (1.0 - YEARS_PENALTY * self.shortfall()) * BAR_FACTOR.powi(bars.min(2) as i32);
        under(self.ceiling(), (100.0 * likeness * factor).clamp(0.0, 100.0))
    }

    /// The most that the findings allow.
    pub fn ceiling(&self) -> f64 {
        let (met, counted) = self.tally(|finding| finding.coverage == Coverage::Met);
        let (lacking, _) = self.tally(|it| it.coverage == Coverage::Missing && it.is_settled);
        let (open, _) = self.tally(|it| it.coverage != Coverage::Met && !it.is_settled);
        if self.echoes_posting() {
            TOP_OF_WEAK
        } else if self.role.says_little || 2 * lacking > counted || 3 * (met + open) < counted {
            TOP_OF_STRETCH
        } else if 5 * met < 2 * counted || counted == 0 {
            TOP_OF_GOOD
        } else {
            100.0
        }
    }

    /// How many of the findings on required items pass `test`, and of how many.
    fn tally(&self, test: impl Fn(&Finding) -> bool) -> (usize, usize) {
        let counted =
            self.judged().filter(|(it, _)| it.weight() > 0.0 && it.importance == Importance::Must);
        counted.fold((0, 0), |(passed, all), (_, it)| (passed + usize::from(test(it)), all + 1))
    }

    pub fn judged(&self) -> impl Iterator<Item = (&Demand, &Finding)> {
        self.role.requirements().iter().zip(&self.findings)
    }

    pub fn confidence(&self) -> Confidence {
        match self.tally(|finding| !finding.is_settled) {
            _ if self.role.says_little => Confidence::Low,
            (unsettled, all) if 2 * unsettled >= all => Confidence::Medium,
            _ => Confidence::High,
        }
    }

    /// Its lists or its summary are much like the posting, and its work is not.
    pub fn echoes_posting(&self) -> bool {
        self.borne_out < 0.5 && self.all.wording - self.work.wording > 0.35
    }

    /// Nobody's resume spells out every wish of a posting, so the curve is steepest at the start.
    fn requirements_shown(&self, asked: f64) -> f64 {
        let shown: f64 =
            self.judged().map(|(demand, finding)| demand.weight() * finding.credit).sum();
        if asked > 0.0 { 1.0 - (1.0 - shown / asked).max(0.0).powf(1.5) } else { 0.0 }
    }

    /// By the likest job title, in its words or its occupation. Elsewhere the words count less.
    fn title_shown(&self) -> f64 {
        let mentioned = share_of_title(self.role, |key| {
            let lines = self.candidate.lines_with(key).count() as f64;
            self.borne_out * lines / (lines + 3.0)
        });
        self.candidate
            .stints
            .iter()
            .map(|stint| title_likeness(stint, self.role))
            .fold(mentioned, f64::max)
    }

    /// The years in work that is related to the role.
    pub fn related_years(&self) -> Option<f64> {
        let years = self.candidate.years()?;
        Some(if self.related.is_empty() {
            years
        } else {
            self.candidate.years_in(|at, _| self.related[at])
        })
    }

    /// The most years that a requirement asks, or `None` if one of them is not met.
    pub fn years_met(&self) -> Option<f64> {
        self.judged()
            .filter(|(it, _)| {
                it.kind == RequirementKind::Years && it.importance == Importance::Must
            })
            .try_fold(0.0, |most: f64, (demand, finding)| {
                (finding.coverage == Coverage::Met).then(|| most.max(demand.years.unwrap_or(0.0)))
            })
    }

    /// The share of the years asked that the person lacks. More years than asked never cost
    /// anything, since that would mark people down for their age.
    pub fn shortfall(&self) -> f64 {
        let asked = self.role.reading.yoe_min.map(|years| years as f64).or(self.role.implied_years);
        let met = self.years_met().unwrap_or(0.0);
        match (asked.filter(|&asked| asked > met), self.related_years()) {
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
        let is_lacking = |(demand, finding): &(&Demand, &Finding)| {
            demand.importance == Importance::Must
                && demand.kind == RequirementKind::Credential
                && !demand.allows_related
                && finding.coverage != Coverage::Met
        };
        let credentials = self.judged().filter(is_lacking).flat_map(|(demand, finding)| {
            let named = demand.needs.iter().filter(|need| need.is_only(Kind::Credential));
            let is_held = |skills: &[Skill]| finding.line.is_some() && self.has_any(skills);
            named.filter(move |need| !is_held(&need.skills)).map(|need| need.skills[0])
        });
        let of_title =
            self.role.title_skills.first().filter(|_| !self.has_any(&self.role.title_skills));
        let mut lacking: Vec<Skill> = credentials.chain(of_title.copied()).collect();
        lacking.sort_unstable();
        lacking.dedup();
        lacking
    }

    fn has_any(&self, skills: &[Skill]) -> bool {
        skills.iter().any(|&skill| self.candidate.has(skill))
    }

    pub fn is_in_other_field(&self) -> bool {
        self.work.field < IN_FIELD / 2.0
            && self.role.topic.field_confidence >= 1.0
            && self.borne_out < 0.5
    }
}

/// How far a job is the role's kind of work, by its title or by what was done in it.
fn relatedness(stint: &Stint, role: &Role) -> f64 {
    let by_title = ramp(title_likeness(stint, role), 0.25, 0.7);
    let by_work = ramp(stint.fields.shared(&role.topic.fields), 0.45, 0.8);
    // Where the table of fields cannot read the posting, no job is ruled out.
    let doubt = if role.occupations.is_empty() {
        0.45 * (1.0 - f64::from(role.topic.field_confidence))
    } else {
        0.0
    };
    by_title.max(by_work).max(doubt)
}

fn title_likeness(stint: &Stint, role: &Role) -> f64 {
    let by_words = share_of_title(role, |key| f64::from(stint.title.contains(&key)));
    by_words.max(0.9 * occupation::likeness(&stint.occupations, &role.occupations))
}

fn share_of_title(role: &Role, shown: impl Fn(super::keys::Key) -> f64) -> f64 {
    let earned: f64 = role.title.iter().map(|&(key, weight)| f64::from(weight) * shown(key)).sum();
    earned
        / role
            .title
            .iter()
            .map(|(_, weight)| f64::from(*weight))
            .fold(f64::MIN_POSITIVE, |a, b| a + b)
}

/// 0 up to `low` and 1 from `high`.
pub fn ramp(value: f64, low: f64, high: f64) -> f64 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}

/// Squeezes what lies near or over `ceiling` in under it, so that the order of scores is kept.
fn under(ceiling: f64, score: f64) -> f64 {
    const KNEE: f64 = 8.0;
    let start = ceiling - KNEE;
    if score <= start { score } else { start + KNEE * (score - start) / (100.0 - start) }
}
