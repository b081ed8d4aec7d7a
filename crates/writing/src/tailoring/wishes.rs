//! What was asked of a draft. A wish can only point at lines that the user wrote; one that points
//! at none is refused, with the skill, figure or words that are lacking.

use std::collections::HashSet;

use jobwire_fit::skills::{self, Skill};
use jobwire_fit::{Candidate, Seeker};
use jobwire_text::words;

use crate::gate::{self, Rejection};
use crate::prose::stem;

/// Words of a request that say nothing of its subject.
const FILLER: &str = "a an the and or of in on at to for with by my our your their his her i that \
    add mention say show highlight emphasize emphasise include more experience work skill skills";

pub struct Wishes {
    emphasized: HashSet<String>,
    omitted: Vec<Vec<String>>,
    pub(super) most_bullets: usize,
}

impl Wishes {
    pub fn new(
        seeker: &Seeker,
        emphasize: &[String],
        omit: &[String],
        most_bullets: usize,
    ) -> Result<Self, Rejection> {
        let facts = &seeker.facts;
        let candidate = Candidate::new(facts, &seeker.resume_text);
        let bullets = facts.experience.iter().flat_map(|job| &job.bullets);
        let projects = facts.projects.iter().flat_map(|it| it.bullets.iter().chain([&it.name]));
        let movable = bullets.chain(projects).chain(&facts.skills).map(String::as_str);
        let lines: Vec<&str> = movable.chain(seeker.resume_text.lines()).collect();
        let mut emphasized = HashSet::new();
        for wish in emphasize {
            emphasized.extend(backing(wish, &lines, &candidate)?.into_iter().map(str::to_owned));
        }
        Ok(Self { emphasized, omitted: omit.iter().map(|it| words(it)).collect(), most_bullets })
    }

    pub(super) fn emphasizes(&self, line: &str) -> bool {
        self.emphasized.contains(line)
    }

    pub(super) fn omits(&self, line: &str) -> bool {
        self.omitted.iter().any(|phrase| has_phrase(line, phrase))
    }
}

/// The lines that bear `wish` out.
fn backing<'a>(
    wish: &str,
    lines: &[&'a str],
    candidate: &Candidate,
) -> Result<Vec<&'a str>, Rejection> {
    let (asked, phrase) = (skills_in(wish), words(wish));
    let is_quoted = lines.iter().any(|line| has_phrase(line, &phrase));
    if let Some(lacking) = asked.iter().find(|it| !candidate.has(**it) && !is_quoted) {
        return Err(Rejection::Skill(lacking.name()));
    }
    let subject = stems(wish);
    let speaks_of_it = |line: &&str| {
        let shown: Vec<Skill> = skills_in(line).into_iter().flat_map(Skill::with_broader).collect();
        asked.iter().any(|skill| shown.contains(skill))
            || !subject.is_empty()
                && 3 * subject.intersection(&stems(line)).count() >= 2 * subject.len()
    };
    let has_figures = |line: &&str| gate::check_figures(wish, line).is_ok();
    let backs = |line: &&str| has_phrase(line, &phrase) || speaks_of_it(line) && has_figures(line);
    let found: Vec<&str> = lines.iter().copied().filter(backs).collect();
    if found.is_empty() {
        gate::check_figures(wish, lines.iter().copied().find(speaks_of_it).unwrap_or_default())?;
        return Err(Rejection::Unsupported(wish.to_owned()));
    }
    // A tool that our vocabulary lacks must not ride along with one that it has.
    let mut names =
        wish.split([' ', ',', '/']).skip(1).filter(|it| it.starts_with(char::is_uppercase));
    let is_unknown = |name: &&str| {
        let is_written = lines.iter().any(|line| has_phrase(line, &words(name)));
        !is_written
            && !stems(name).is_empty()
            && !asked.iter().any(|it| it.name().contains(name))
            && skills_in(name).is_empty()
    };
    names.find(is_unknown).map_or(Ok(found), |name| Err(Rejection::Name(name.to_owned())))
}

fn skills_in(text: &str) -> Vec<Skill> {
    skills::named(text).map_or_else(|| skills::find(text), |skill| vec![skill])
}

fn stems(text: &str) -> HashSet<String> {
    let is_telling = |word: &&String| !FILLER.split_whitespace().any(|filler| filler == *word);
    words(text).iter().filter(is_telling).map(|word| stem(word)).collect()
}

fn has_phrase(line: &str, phrase: &[String]) -> bool {
    !phrase.is_empty() && words(line).windows(phrase.len()).any(|run| run == phrase)
}
