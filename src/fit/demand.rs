//! One requirement of a posting, parsed into what a resume would have to show.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::cues::{Cue, Cues, spaced};
use super::degree::Degree;
use super::keys::Key;
use super::language::Language;
use super::passage::{Passage, weight_of};
use super::skills::{self, Kind, Skill};
use crate::protocol::Importance;

/// So many words at its start say what a requirement is mainly about.
const OPENING_WORDS: usize = 7;

const NUMBERS: [&str; 10] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

static YEARS: LazyLock<Regex> = LazyLock::new(|| {
    let number = format!("[0-9]{{1,2}}|{}", NUMBERS.join("|"));
    let unit = "years?|yrs?|jahren?|ans|anos|anni|ani|jaar";
    Regex::new(&format!(
        " ({number}) (?:(?:to |a |bis )?(?:{number}) )?(?:or more |plus )?(?:{unit}) "
    ))
    .expect("the pattern is valid")
});

/// Opens a list of which any one will do.
static EXAMPLES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?i)\(|\b(?:such as|e\.g|like|for example|one of|one or more|at least one|z\. ?b)\b",
    )
    .expect("the pattern is valid")
});

/// Opens a wish inside a requirement: "SQL, ideally PostgreSQL".
static ASIDE: LazyLock<Regex> = LazyLock::new(|| {
    let opener = "ideally|preferably|idealerweise|idéalement|idealmente";
    let closer = "preferred|a plus|a bonus|desirable";
    Regex::new(&format!(r"(?i)[,;( ]\s*(?:{opener})\b[^)]*|[;(][^;()]*\b(?:{closer})\b[^;()]*"))
        .expect("the pattern is valid")
});

/// Something that a posting asks of a candidate.
#[derive(Debug, Clone)]
pub struct Demand {
    /// The posting's words.
    pub text: String,
    pub importance: Importance,
    pub(super) needs: Vec<Need>,
    pub(super) years: Option<f64>,
    pub(super) degree: Option<Degree>,
    /// A related subject will do for the degree.
    pub(super) allows_related: bool,
}

/// One thing to show, by any one of its keys: "Java, Kotlin or Scala" is a single need.
#[derive(Debug, Clone)]
pub(super) struct Need {
    pub keys: Vec<Key>,
    pub skills: Vec<Skill>,
    pub weight: f32,
    /// A skill or a proper name. Without it the requirement is not met, whatever else is there.
    pub is_vital: bool,
    span: Range<usize>,
}

impl Demand {
    /// `None` when `text` asks nothing that a resume could show.
    pub(super) fn parse(text: &str, importance: Importance, language: &Language) -> Option<Self> {
        let core = ASIDE.replace_all(text, "");
        let cues = Cues::of(&core);
        let degree = Degree::asked(cues);
        let mut needs = needs_of(&core, language);
        if degree.is_some() {
            // All that is left to match is the subject, and any one of those named will do.
            needs.retain(|need| {
                Degree::stated(Cues::of(&core[need.span.clone()])).is_none()
                    || !need.skills.is_empty()
            });
            needs = needs.into_iter().reduce(Need::or).into_iter().collect();
        }
        let years = years_asked(&core).filter(|_| degree.is_none());
        // The wish makes a vague requirement plain: "programming, ideally in Go".
        if core.len() < text.len()
            && !needs.iter().any(|need| need.is_vital)
            && let Some(last) = needs.last_mut()
        {
            last.keys.extend(skills::find(text).into_iter().map(Key::of_skill));
        }
        let is_showable = if cues.has(Cue::Trait) {
            let opening = core.split(' ').take(OPENING_WORDS).collect::<Vec<_>>().join(" ");
            let is_mainly_trait = Cues::of(&opening).has(Cue::Trait);
            let mut skills =
                needs.iter().filter(|need| need.is_vital).flat_map(|need| &need.skills);
            skills.any(|skill| skill.is_concrete() || !is_mainly_trait)
        } else {
            !needs.is_empty()
        };
        (is_showable || years.is_some() || degree.is_some()).then(|| Self {
            text: text.to_owned(),
            importance: if cues.has(Cue::NiceToHave) { Importance::NiceToHave } else { importance },
            needs,
            years,
            degree,
            allows_related: cues.has(Cue::OrTheLike),
        })
    }

    /// The skills that it names, alternatives included.
    pub fn skills(&self) -> impl Iterator<Item = Skill> {
        self.needs.iter().flat_map(|need| &need.skills).copied()
    }

    /// It names something checkable, as against "has shipped products that people use".
    pub(super) fn is_specific(&self) -> bool {
        self.years.is_some() || self.degree.is_some() || self.needs.iter().any(|need| need.is_vital)
    }

    /// How much it counts among the role's requirements.
    pub(super) fn weight(&self) -> f64 {
        let importance = if self.importance == Importance::Must { 1.0 } else { 0.4 };
        importance * if self.is_specific() { 1.0 } else { 0.4 }
    }
}

impl Need {
    fn or(mut self, other: Self) -> Self {
        self.keys.extend(other.keys);
        self.skills.extend(other.skills);
        self.weight = self.weight.max(other.weight);
        self.is_vital |= other.is_vital;
        self.span.end = other.span.end;
        self
    }

    /// It can be met only by skills of this kind.
    pub fn is_only(&self, kind: Kind) -> bool {
        !self.skills.is_empty() && self.skills.iter().all(|skill| skill.kind() == kind)
    }
}

fn years_asked(text: &str) -> Option<f64> {
    let text = spaced(text);
    let number = YEARS.captures(&text)?.get(1)?.as_str();
    let spelled = NUMBERS.iter().zip(1..).find(|(word, _)| **word == number);
    spelled.map(|(_, value)| f64::from(value)).or_else(|| number.parse().ok())
}

fn needs_of(text: &str, language: &Language) -> Vec<Need> {
    let mut rest = single_needs(text, language);
    let mut needs = Vec::new();
    let mut from = 0;
    while let Some(opener) = EXAMPLES.find_at(text, from) {
        let list = &text[opener.end()..];
        from = opener.end() + list.find([')', ';']).unwrap_or(list.len());
        let list = opener.end()..from;
        // "(Python and SQL)" asks for both.
        if opener.as_str() == "(" && text[list.clone()].contains(" and ") {
            continue;
        }
        let mut examples: Vec<Need> =
            rest.extract_if(.., |need| list.contains(&need.span.start)).collect();
        let any_vital = examples.iter().any(|need| need.is_vital);
        examples.retain(|need| !is_narrowed(need, &text[list.start..need.span.start]));
        let examples = examples.into_iter().filter(|need| need.is_vital || !any_vital);
        needs.extend(examples.reduce(Need::or));
    }
    // An example stands for the words that it illustrates: "monitoring tools such as Grafana".
    for examples in needs.iter().filter(|examples| examples.is_vital) {
        let head = rest.iter_mut().rfind(|need| need.span.end <= examples.span.start);
        if let Some(head) = head.filter(|head| !head.skills.iter().any(|skill| skill.is_concrete()))
        {
            head.keys.extend(&examples.keys);
        }
    }
    needs.extend(join_alternatives(text, rest));
    needs.sort_by_key(|need| need.span.start);
    needs
}

/// "Secure software development" is not shown by software development alone. `before` is the list
/// up to the example.
fn is_narrowed(example: &Need, before: &str) -> bool {
    let word = before.trim_end().rsplit(|c: char| !c.is_alphabetic()).next();
    example.is_only(Kind::Practice) && !matches!(word, None | Some("" | "and" | "or" | "in" | "of"))
}

/// A need for each skill, and for each term outside a skill's name, in the order of the text.
fn single_needs(text: &str, language: &Language) -> Vec<Need> {
    let Passage { terms, mentions, .. } = Passage::read(text, language);
    let is_title_case =
        !text.split(' ').any(|word| word.len() > 4 && word.starts_with(char::is_lowercase));
    let skills = mentions.iter().map(|mention| Need {
        keys: vec![Key::of_skill(mention.skill)],
        skills: vec![mention.skill],
        weight: weight_of(mention.skill),
        is_vital: mention.skill.kind() != Kind::Soft,
        span: mention.span.clone(),
    });
    let words = (terms.into_iter())
        .filter(|term| !mentions.iter().any(|mention| mention.span.contains(&term.span.start)))
        .map(|term| {
            let is_name = term.weight >= 1.0
                && !(is_title_case || language.capitalises_nouns())
                && text[..term.span.start].trim_end().ends_with(|c: char| !":.".contains(c))
                && text[term.span.clone()].starts_with(char::is_uppercase);
            let weight = if is_name { 1.5 } else { term.weight };
            Need {
                keys: vec![term.key],
                skills: Vec::new(),
                weight,
                is_vital: is_name,
                span: term.span,
            }
        });
    let mut needs: Vec<Need> = Vec::new();
    for need in skills.chain(words) {
        if needs.iter().all(|earlier| earlier.keys != need.keys) {
            needs.push(need);
        }
    }
    needs.sort_by_key(|need| need.span.start);
    needs
}

/// Makes one need of "A, B or C" and of "A/B".
fn join_alternatives(text: &str, needs: Vec<Need>) -> Vec<Need> {
    let mut joined: Vec<Need> = Vec::new();
    // Backwards, because the "or" at the end of a list says what its commas mean.
    let mut in_choice = false;
    for need in needs.into_iter().rev() {
        let gap = joined.last().and_then(|next| text.get(need.span.end..next.span.start));
        let gap = gap.unwrap_or_default().trim();
        let is_or = matches!(
            gap.trim_start_matches([',', ' ']),
            "or" | "and/or" | "oder" | "ou" | "o" | "sau"
        );
        in_choice = is_or || (in_choice && gap == ",");
        // A plain word is no stand-in for a skill: "SQL or data tools".
        let next =
            joined.pop_if(|next| (in_choice || gap == "/") && next.is_vital == need.is_vital);
        joined.push(match next {
            Some(next) => need.or(next),
            None => need,
        });
    }
    joined
}
