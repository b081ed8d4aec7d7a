//! The resume's accounts of work, ranked for one role and put into the first person.

use super::super::eligibility::is_about_work_rights;
use super::super::gate::check_line;
use super::super::prose::{sentences, split, word_count};
use super::super::verbs::{Form, form};
use crate::fit::Role;
use crate::fit::addresses_a_model;
use crate::protocol::{Experience, ResumeFacts};
use crate::text;

/// Fewer words tell nothing, and more would be a quarter of the letter.
const WORDS: std::ops::RangeInclusive<usize> = 4..=50;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Origin<'a> {
    Job(&'a Experience),
    Project(&'a str),
}

#[derive(Debug, Clone)]
pub struct Line<'a> {
    pub origin: Origin<'a>,
    /// The whole bullet that it stands in.
    pub source: &'a str,
    /// One sentence, without its closing mark.
    pub text: String,
    pub relevance: f64,
}

/// Best first, each line once.
pub fn ranked<'a>(facts: &'a ResumeFacts, role: &Role) -> Vec<Line<'a>> {
    let jobs = facts.experience.iter().map(|job| (Origin::Job(job), &job.bullets));
    let projects = facts.projects.iter().map(|it| (Origin::Project(&it.name), &it.bullets));
    let mut lines: Vec<(f64, Line)> = Vec::new();
    for (place, (origin, bullets)) in jobs.chain(projects).enumerate() {
        for source in bullets {
            for (at, sentence) in sentences(source).enumerate() {
                let text = text::squeeze(sentence).trim_end_matches(['.', ';', ',', '。']).to_owned();
                let line = Line { origin, source, relevance: role.relevance(&text), text };
                // A later sentence that is no deed leans on the one before it.
                let stands_alone = at == 0 || line.told().is_some();
                let is_new = lines.iter().all(|(_, earlier)| earlier.text != line.text);
                if stands_alone && is_new && is_usable(&line) {
                    lines.push((merit(&line, place), line));
                }
            }
        }
    }
    lines.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    lines.into_iter().map(|(_, line)| line).collect()
}

fn is_usable(line: &Line) -> bool {
    let text = &line.text;
    WORDS.contains(&word_count(text))
        && !text.ends_with([':', '?', '…'])
        && !text.contains("://")
        && text.matches('(').count() == text.matches(')').count()
        && !is_about_work_rights(text)
        && !addresses_a_model(text)
        && check_line(text, line.source).is_ok()
}

/// Relevance decides. Between near equals, a measured result and a recent job do.
fn merit(line: &Line, place: usize) -> f64 {
    let measured = if line.text.contains(char::is_numeric) { 0.06 } else { 0.0 };
    line.relevance + measured + 0.08 / (1.0 + place as f64)
}

impl Line<'_> {
    /// The line as a clause in the first person, where its grammar is beyond doubt.
    pub fn told(&self) -> Option<String> {
        let text = &self.text;
        if text.starts_with("I ") {
            return Some(text.clone());
        }
        let words = split(text);
        let is_prefix = |word: &str| word.ends_with("ly") || matches!(word, "co" | "re" | "single");
        let at = words.iter().position(|word| !is_prefix(&word.folded))?;
        let (verb, next) = (&words[at], words.get(at + 1)?);
        let gap = &text[verb.span.end..next.span.start];
        let is_shouted = text[verb.span.clone()].chars().skip(1).any(char::is_uppercase);
        if is_shouted || words[0].span.start > 0 || !matches!(gap, " " | ", " | " & " | " $" | " ~") {
            return None;
        }
        let mut letters = text.chars();
        let rest: String = letters.next()?.to_lowercase().chain(letters).collect();
        let is_current = matches!(self.origin, Origin::Job(job) if super::is_current(job));
        let was = if is_current { "am" } else { "was" };
        // "Design of a bridge" and "Test automation" open with nouns.
        let object = next.folded.as_str();
        let takes_an_object = object != "of" && !text.contains(':');
        match (verb.folded.as_str(), form(&verb.folded)) {
            ("responsible" | "accountable", _) if object == "for" => Some(format!("I {was} {rest}")),
            ("selected" | "hired" | "ranked" | "recruited", _) if is_passive_cue(object) => {
                Some(format!("I was {rest}"))
            }
            (_, Some(Form::Passive)) if verb.folded != "promoted" || is_passive_cue(object) => {
                Some(format!("I was {rest}"))
            }
            (_, Some(Form::Past | Form::Passive)) if object != "by" => Some(format!("I {rest}")),
            (_, Some(Form::Base)) if takes_an_object && is_a_verb_here(&verb.folded, object) => {
                Some(format!("{} {rest}", if is_current { "I" } else { "my job was to" }))
            }
            (_, Some(Form::Gerund)) if takes_an_object => {
                Some(format!("my work {} {rest}", if is_current { "includes" } else { "included" }))
            }
            _ => None,
        }
    }
}

fn is_passive_cue(word: &str) -> bool {
    matches!(word, "as" | "for" | "to" | "by" | "from" | "in" | "among" | "twice" | "within" | "after")
}

/// A verb that is also a noun needs an article or the like after it.
fn is_a_verb_here(verb: &str, next: &str) -> bool {
    const ALSO_NOUNS: [&str; 16] = [
        "architect", "audit", "author", "care", "design", "direct", "document", "lead", "partner",
        "process", "report", "research", "result", "support", "test", "work",
    ];
    !ALSO_NOUNS.contains(&verb)
        || matches!(next, "a" | "an" | "the" | "and" | "with" | "on" | "all" | "closely")
        || next.starts_with(char::is_numeric)
}
