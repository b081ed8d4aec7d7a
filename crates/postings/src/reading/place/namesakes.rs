//! Which Cambridge a posting means, where its location does not say.
//!
//! The text decides: by giving the address, by naming the country in which a hire must be allowed
//! to work, by that country's visas and benefits, or by the currency of the pay. Employers paste the
//! same paragraphs under jobs abroad, so the less known a namesake is, the more signs it needs. A
//! country that the signs do not rule out stays possible.

use std::cmp::Reverse;
use std::sync::LazyLock;

use jobwire_geo::{self as geo, Guess, Odds};
use jobwire_text::pattern;
use regex::Regex;

use super::statements;
use crate::posting::Posting;

/// What a statement about the place counts for, and what a mere hint does.
const STATEMENT: u8 = 2;
const HINT: u8 = 1;
const DOLLARS: [&str; 5] = ["USD", "CAD", "AUD", "NZD", "SGD"];

static LOCAL_WORDS: LazyLock<Vec<(&str, Regex)>> = LazyLock::new(|| {
    let rows = include_str!("signs.tsv").lines().filter_map(|line| line.split_once('\t'));
    rows.map(|(country, words)| (country, pattern(&format!(r"(?-u:\b)({words})(?-u:\b)"))))
        .collect()
});

/// An amount of the size of a wage, which `$40M raised` is not.
static PAY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) (?<before>[$£€]|[A-Z]{3})\ ?\$?[0-9]{2,3}(?:[,.][0-9]{2,3}|[kK])(?:\ ?(?<code>[A-Z]{3}))?
        | [0-9]{2,3}(?:[,.\ ][0-9]{3}|[kK])\ ?(?<after>€|[A-Z]{3})",
    )
});

struct Candidate {
    country: &'static str,
    /// What each kind of sign gives it.
    signs: [u8; 4],
    /// The points without which it is not worth a thought.
    handicap: u8,
}

/// The countries that `guess` may mean in this posting, likeliest first. There is at least one.
pub(super) fn settle(guess: &Guess, posting: &Posting) -> Vec<&'static str> {
    let text = &posting.description;
    let places = [(guess.country, Odds::Even)].into_iter().chain(guess.rivals.iter().copied());
    if posting.stated.countries.iter().any(|name| geo::country_code(name) == Some(guess.country)) {
        return vec![guess.country];
    }
    let addresses = [guess.addresses_in(&posting.title), guess.addresses_in(text)].concat();
    let (demanded, currencies) = (statements::work_rights(text), currencies(text));
    let candidate = |(country, odds)| {
        let has_words =
            LOCAL_WORDS.iter().any(|(own, words)| *own == country && words.is_match(text));
        let is_paid = geo::currency_of(country).is_some_and(|code| currencies.contains(&code));
        let signs = [
            STATEMENT * u8::from(addresses.contains(&country)),
            STATEMENT * u8::from(demanded.contains(&country)),
            HINT * u8::from(has_words),
            HINT * u8::from(is_paid),
        ];
        let handicap = match odds {
            Odds::Even => 0,
            Odds::Unlikely => HINT,
            Odds::Slight => STATEMENT,
        };
        Candidate { country, signs, handicap }
    };
    let mut candidates: Vec<Candidate> = places.map(candidate).collect();
    candidates.retain(|it| it.lead().is_some());
    candidates.sort_by_key(|it| Reverse(it.lead()));
    let open = candidates.iter().filter(|it| !candidates.iter().any(|other| other.rules_out(it)));
    open.map(|it| it.country).collect()
}

impl Candidate {
    fn lead(&self) -> Option<u8> {
        self.signs.iter().sum::<u8>().checked_sub(self.handicap)
    }

    /// It has every sign that `other` has, and more.
    fn rules_out(&self, other: &Self) -> bool {
        self.lead() > other.lead()
            && self.signs.iter().zip(other.signs).all(|(own, its)| *own >= its)
    }
}

fn currencies(text: &str) -> Vec<&str> {
    let marks = PAY
        .captures_iter(text)
        .filter_map(|pay| ["code", "before", "after"].into_iter().find_map(|name| pay.name(name)));
    let codes = marks.flat_map(|mark| match mark.as_str() {
        "$" => DOLLARS.to_vec(),
        "£" => vec!["GBP"],
        "€" => vec!["EUR"],
        code => vec![code],
    });
    codes.collect()
}
