//! The candidate's name: the text that looks like one and stands out most, wherever it comes.

use jobwire_text::{fold, words};

use super::headings::is_heading;
use super::wording::{self, word_count};
use super::{contact, places};
use crate::document::Line;
use crate::vocabulary::List;

/// In type no larger than the rest, a name must be among the first lines.
const TOP_LINES: usize = 8;
const LONGEST_NAME: usize = 6;

pub fn find(lines: &[Line], email: Option<&str>) -> Option<String> {
    let mut sizes: Vec<f32> = lines.iter().map(|line| line.style().size).collect();
    sizes.sort_by(f32::total_cmp);
    let body = *sizes.get(sizes.len() / 2)?;
    let mailbox = fold(email.and_then(|email| email.split('@').next()).unwrap_or_default());
    let mut best: Option<(f32, String)> = None;
    for (index, line) in lines.iter().enumerate() {
        let labelled = labelled_name(line).filter(|_| index < 3 * TOP_LINES);
        let cells =
            line.cells.iter().filter(|cell| index < TOP_LINES || cell.style.size > 1.4 * body);
        let plain = cells.filter_map(|cell| {
            let text = with_next_line(&cell.text, cell.style.size, lines.get(index + 1), body);
            Some((as_name(&text)?, (cell.style.size / body).min(3.0)))
        });
        for (name, prominence) in labelled.map(|name| (name, 2.0)).into_iter().chain(plain) {
            let in_mailbox =
                words(&name).iter().any(|word| word.len() > 2 && mailbox.contains(word));
            let is_doubtful = reads_as_something_else(&name);
            let is_single = words(&name).len() == 1;
            let score = prominence + 0.8 * f32::from(in_mailbox)
                - 0.9 * f32::from(is_doubtful && index > 0)
                - 0.3 * f32::from(is_doubtful)
                - 0.6 * f32::from(is_single)
                - 0.04 * index.min(TOP_LINES) as f32;
            if score > best.as_ref().map_or(0.6, |(best, _)| *best) {
                best = Some((score, name));
            }
        }
    }
    best.map(|(_, name)| name)
}

/// Ruby Baker is a person, and a Pastry Cook is not.
fn reads_as_something_else(name: &str) -> bool {
    let mut rest = words(name);
    if rest.len() > 1 && !List::KindsOfATrade.occurs_in(name) {
        rest.retain(|word| !List::AlsoNames.is(word));
    }
    let rest = rest.join(" ");
    [List::Titles, List::Organisations, List::Schools, List::Streets]
        .iter()
        .any(|kind| kind.occurs_in(&rest))
        || places::is_place(name)
}

/// The short line under the name that says what the person does.
pub fn headline(lines: &[Line], name: &str) -> Option<String> {
    let surname = name.rsplit(' ').next()?;
    let at = lines.iter().position(|line| line.text().contains(surname))?;
    let mut near = lines[at..].iter().take(4).map(Line::text).take_while(|text| !is_heading(text));
    let is_headline = |text: &String| {
        !text.contains(surname)
            && !contact::has_details(text)
            && word_count(text) <= 14
            && List::Titles.occurs_in(text)
    };
    near.find(is_headline)
}

fn labelled_name(line: &Line) -> Option<String> {
    let text = line.text();
    let (label, value) = wording::labelled(&text).or_else(|| text.split_once(" | "))?;
    as_name(value).filter(|name| List::NameLabels.is(label) && word_count(name) > 1)
}

/// A large name may take two lines.
fn with_next_line(text: &str, size: f32, next: Option<&Line>, body: f32) -> String {
    let rest = next.map(|next| &next.cells[0]).filter(|next| {
        size > 1.4 * body
            && (next.style.size - size).abs() < 1.0
            && word_count(text) + word_count(&next.text) <= LONGEST_NAME
            && as_name(&next.text).is_some()
            && !List::Titles.occurs_in(&next.text)
    });
    rest.map_or_else(|| text.to_owned(), |rest| format!("{text} {}", rest.text))
}

/// The name in `Resume: Dr. Ada Obi, PhD`.
fn as_name(text: &str) -> Option<String> {
    let parts = wording::parts(text)
        .into_iter()
        .flat_map(|part| part.split([',', ':', '–', '—', '(']))
        .flat_map(|part| part.split(" - "));
    let part = parts.map(str::trim).find(|part| !List::DocumentTitles.covers(part))?;
    let is_prefix = |word: &&str| {
        List::Honorifics.covers(word)
            || List::DocumentTitles.is(word)
            || matches!(*word, "Vitae" | "VITAE" | "of" | "de" | "von")
    };
    let is_detail =
        |word: &&str| word.contains(|letter: char| letter.is_ascii_digit() || letter == '@');
    let words: Vec<&str> = part
        .split(' ')
        .skip_while(is_prefix)
        .take_while(|word| !is_detail(word) && !List::DocumentTitles.is(word))
        .collect();
    let name = words.join(" ");
    let is_lower_throughout =
        !name.contains(char::is_uppercase) && words.len() < 4 && !name.contains('.');
    let is_name_word = |word: &&str| {
        word.chars().all(|letter| letter.is_alphabetic() || "-.'’\"“”".contains(letter))
            && (!word.starts_with(char::is_lowercase)
                || is_lower_throughout
                || List::NameParticles.is(word)
                || word.contains(char::is_uppercase))
    };
    let is_label = wording::labelled(text).is_some_and(|(label, _)| label == part);
    ((1..=LONGEST_NAME).contains(&words.len())
        && name.contains(char::is_alphabetic)
        && words.iter().all(is_name_word)
        && !is_heading(&name)
        && !is_label)
        .then_some(name)
}
