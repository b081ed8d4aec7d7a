//! What the shape of a text tells: whether it is a sentence, a name or a label with its value.

use crate::vocabulary::List;

const LONGEST_TITLE: usize = 11;
const SEPARATORS: [char; 7] = ['|', '•', '·', '∙', '●', '▪', '◆'];

pub fn word_count(text: &str) -> usize {
    text.split(' ').filter(|word| word.contains(char::is_alphanumeric)).count()
}

/// The parts that bars and dots set apart.
pub fn parts(text: &str) -> Vec<&str> {
    text.split(SEPARATORS).map(str::trim).filter(|part| !part.is_empty()).collect()
}

/// Splits `Label: value`.
pub fn labelled(text: &str) -> Option<(&str, &str)> {
    let (label, value) = text.split_once([':', '：'])?;
    (word_count(label) <= 6 && !value.starts_with('/')).then(|| (label.trim(), value.trim()))
}

/// Whether `text` reads as a sentence, and not as names, which are short or capitalised.
pub fn is_prose(text: &str) -> bool {
    parts(text).into_iter().any(|part| {
        let clauses = part.split([',', '(', ')', '–', '—']).flat_map(|clause| clause.split(" - "));
        let longest = clauses.map(word_count).max().unwrap_or(0);
        let plain = plain_words(part);
        longest > 11
            || longest > 5 && plain > 3
            || plain > 6
            || part.ends_with(['.', ';']) && longest > 3 && plain > 1
    })
}

/// As [`is_prose`], but sparing long titles, which many languages write in lower case.
pub fn is_description(text: &str) -> bool {
    let mut words = text.trim_start_matches([' ', ':']).split(' ');
    let opens_as_title = words.next().is_some_and(|first| List::Titles.is(first))
        && words.next().is_some_and(|second| !List::Articles.is(second));
    is_prose(text) && !(opens_as_title && word_count(text) <= LONGEST_TITLE && !text.ends_with('.'))
}

/// How many words are in lower case, other than those that names leave so, such as `of`.
pub fn plain_words(text: &str) -> usize {
    text.split(' ')
        .filter(|word| word.starts_with(char::is_lowercase) && !List::Joiners.is(word))
        .count()
}

pub fn is_in_capitals(text: &str) -> bool {
    text.contains(char::is_uppercase) && !text.contains(char::is_lowercase)
}

/// `text` without the punctuation that parted it from its neighbours.
pub fn trim(text: &str) -> &str {
    let is_loose = |letter: char| {
        letter.is_whitespace() || ",;:–—-/@*".contains(letter) || SEPARATORS.contains(&letter)
    };
    let text = text.trim_matches(is_loose);
    let last_word = text.rsplit(' ').next().unwrap_or_default();
    let is_abbreviation =
        last_word.matches('.').count() > 1 && last_word.len() < 9 || List::LegalForms.is(last_word);
    if is_abbreviation { text } else { text.trim_end_matches('.').trim_end() }
}
