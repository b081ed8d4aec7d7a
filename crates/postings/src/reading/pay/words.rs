//! The vocabulary of pay, from `words.txt`.

use std::sync::LazyLock;

use jobwire_text::lexicon::{Lexicon, Spelling, class_named, entries};
use jobwire_text::replace_beyond_ascii;
use serde::Deserialize;

use self::Class::*;
use crate::posting::PayPeriod;

/// Lower case, without footnote marks, and with plain spaces, apostrophes and digits.
pub(super) fn plain(text: &str) -> String {
    const FULL_WIDTH_OFFSET: u32 = 0xfee0;
    // One sign at a time, which the standard library does in bulk.
    let spaces = ['\t', '\r', '\u{b}', '\u{c}'].into_iter();
    let text = spaces.fold(text.replace('*', ""), |text, space| text.replace(space, " "));
    replace_beyond_ascii(&text.to_ascii_lowercase(), |letter, plain| match letter {
        '\u{200e}' | '\u{200f}' => {}
        '’' => plain.push('\''),
        '￥' => plain.push('¥'),
        '！'..='～' => plain.extend(char::from_u32(u32::from(letter) - FULL_WIDTH_OFFSET)),
        _ if letter.is_whitespace() => plain.push(' '),
        _ => plain.extend(letter.to_lowercase()),
    })
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Class {
    Pay,
    Other,
    Neutral,
    Per,
    HourUnit,
    DayUnit,
    WeekUnit,
    MonthUnit,
    YearUnit,
    Hour,
    Day,
    Week,
    Month,
    Year,
    Aside,
    To,
    And,
    Between,
    Floor,
    Ceiling,
    Addition,
    Exclusion,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Topic {
    Pay,
    /// Money that is not base pay: a bonus, a benefit, funding, a deal.
    Other,
    Neutral,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Bound {
    Floor,
    Ceiling,
    Between,
}

type Words<T> = LazyLock<Lexicon<T>>;

pub(super) static TOPICS: Words<Topic> = Words::new(|| {
    listed([
        (Class::Pay, Topic::Pay),
        (Class::Other, Topic::Other),
        (Class::Neutral, Topic::Neutral),
    ])
});
pub(super) static PERIODS: Words<PayPeriod> =
    Words::new(|| periods([Hour, Day, Week, Month, Year]));
pub(super) static UNITS: Words<PayPeriod> =
    Words::new(|| periods([HourUnit, DayUnit, WeekUnit, MonthUnit, YearUnit]));
pub(super) static BOUNDS: Words<Bound> = Words::new(|| {
    listed([(Floor, Bound::Floor), (Ceiling, Bound::Ceiling), (Between, Bound::Between)])
});
pub(super) static PER: Words<()> = Words::new(|| listed([(Per, ())]));
pub(super) static ASIDES: Words<()> = Words::new(|| listed([(Aside, ())]));
pub(super) static TO: Words<()> = Words::new(|| listed([(To, ())]));
pub(super) static AND: Words<()> = Words::new(|| listed([(And, ())]));
pub(super) static ADDITIONS: Words<()> = Words::new(|| listed([(Addition, ()), (Exclusion, ())]));
pub(super) static EXCLUSIONS: Words<()> = Words::new(|| listed([(Exclusion, ())]));

fn listed<T: Copy + PartialEq, const N: usize>(meanings: [(Class, T); N]) -> Lexicon<T> {
    let phrases = entries(include_str!("words.txt")).filter_map(|(name, phrase)| {
        let (_, meaning) = meanings.iter().find(|(class, _)| *class == class_named(name))?;
        Some((*meaning, phrase))
    });
    Lexicon::new(Spelling::Literal, phrases)
}

fn periods([hour, day, week, month, year]: [Class; 5]) -> Lexicon<PayPeriod> {
    use PayPeriod::{Day, Hour, Month, Week, Year};
    listed([(hour, Hour), (day, Day), (week, Week), (month, Month), (year, Year)])
}
