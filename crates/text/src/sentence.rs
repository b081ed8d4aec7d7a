//! Where a sentence ends.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use crate::finder;

/// A stop after one of these, or after an initial, seldom ends a sentence.
const ABBREVIATIONS: [&str; 31] = [
    "inc", "ltd", "corp", "co", "vs", "min", "mind", "max", "ca", "approx", "incl", "excl", "inkl",
    "zzgl", "bzw", "ggf", "mtl", "sr", "jr", "dr", "mr", "ms", "mrs", "st", "dept", "assoc", "dir",
    "ph", "sc", "prof", "exp",
];
const OPENERS: [&str; 16] = [
    "I",
    "We",
    "You",
    "Your",
    "Our",
    "This",
    "The",
    "A",
    "An",
    "No",
    "If",
    "Must",
    "Please",
    "Applicants",
    "Candidates",
    "Visa",
];

/// The sentences of `text`, each a slice of it. None crosses a line break.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let of_line = |mut rest| {
        std::iter::from_fn(move || {
            let sentence;
            (sentence, rest) = str::split_at(rest, first_end(rest)?);
            Some(sentence.trim())
        })
    };
    text.lines().flat_map(of_line).filter(|sentence| sentence.contains(char::is_alphanumeric))
}

fn first_end(line: &str) -> Option<usize> {
    let mut ends = stops(line).filter_map(|(at, stop)| {
        let (before, after) = line.split_at(at + stop.len());
        let after = after.strip_prefix([')', '"', '”']).unwrap_or(after);
        let is_end = match after.strip_prefix(char::is_whitespace) {
            _ if stop == "。" => true,
            Some(next) => ends_sentence(before, next.trim_start()),
            None => has_lost_its_space(&line[..at], after),
        };
        is_end.then_some(line.len() - after.len())
    });
    ends.next().or((!line.is_empty()).then_some(line.len()))
}

fn stops(line: &str) -> impl Iterator<Item = (usize, &str)> {
    static STOPS: LazyLock<AhoCorasick> = LazyLock::new(|| finder([".", "!", "?", "。"]));
    STOPS.find_iter(line).map(|stop| (stop.start(), &line[stop.range()]))
}

/// `before` ends in a stop, and a space stands between the two.
pub(crate) fn ends_sentence(before: &str, after: &str) -> bool {
    let Some(before) = before.strip_suffix('.') else {
        return !after.starts_with(char::is_lowercase);
    };
    let mut earlier = before.rsplit([' ', '(']);
    let (token, previous) =
        (earlier.next().unwrap_or_default(), earlier.next().unwrap_or_default());
    let word = token.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let mut next = after.split([' ', ',', '\'', '’']);
    let (first, second) = (next.next().unwrap_or_default(), next.next().unwrap_or_default());
    let is_short = match word.as_bytes() {
        // "Written in C. It runs", but not "Ada K. Marsh", "U.S. Army" or "z. B. Rust".
        [b'A'..=b'Z'] => {
            token.len() > 1 || !previous.starts_with(char::is_lowercase) || previous.ends_with('.')
        }
        [b'a'..=b'z'] => !token.contains(['\'', '’']),
        // "13. Gehalt".
        [b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9'] => token == word && previous.is_empty(),
        _ => ABBREVIATIONS.iter().any(|short| short.eq_ignore_ascii_case(word)),
    };
    // "Outside the U.S. Sponsorship is available."
    let has_verb = token.contains('.')
        && matches!(previous, "the" | "in")
        && matches!(second, "is" | "are" | "will" | "may");
    !first.starts_with(char::is_lowercase) && (!is_short || has_verb || opens_sentences(first))
}

/// "The team.We offer", but not "Node.Js".
fn has_lost_its_space(before: &str, after: &str) -> bool {
    let word = before.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let first = after.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let is_capitalised =
        first.starts_with(char::is_uppercase) && first.ends_with(char::is_lowercase);
    word.len() > 1 && opens_sentences(first) || word.len() > 3 && is_capitalised && first.len() > 3
}

pub(crate) fn opens_sentences(word: &str) -> bool {
    OPENERS.contains(&word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stop_ends_a_sentence_unless_it_shortens_a_word() {
        for expected in [
            &["Be a U.S. Citizen, e.g. by birth.", "Live in the U.S.", "We pay 2.5% more."][..],
            &["I was Sr. Analyst at Orrery Inc. in Leeds.", "Really?", "Yes"],
            &["We write Go.", "Experience with C.", "Ask Ada K. Marsh about Node.Js."],
            &["No move is paid outside the U.S.", "Training is free."],
            &["Sprachen, z. B. Rust, ab ca. 50.000 Euro."],
        ] {
            assert_eq!(sentences(&expected.join(" ")).collect::<Vec<_>>(), expected);
        }
        assert_eq!(sentences("Join the team.Apply now").count(), 2);
    }
}
