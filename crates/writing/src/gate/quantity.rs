//! Reads the numbers of a sentence, however they are written, with what each one measures.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use jobwire_text::{Word, pattern, words_of};
use regex::{Captures, Regex};

use super::terms::term;
use crate::verbs::{Form, form};

const SMALL: &str = "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|\
                     fourteen|fifteen|sixteen|seventeen|eighteen|nineteen";
const TENS: &str = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety";

/// How many words on each side of a number tell what it is said of. No real sentence has more.
const REACH: usize = 60;

const PERIODS: [[&str; 2]; 15] = [
    ["year", "yearly"],
    ["semester", ""],
    ["term", ""],
    ["minute", ""],
    ["shift", ""],
    ["shift", "night"],
    ["night", "nightly"],
    ["second", ""],
    ["hour", "hourly"],
    ["day", "daily"],
    ["week", "weekly"],
    ["month", "monthly"],
    ["quarter", "quarterly"],
    ["year", "annually"],
    ["year", "annual"],
];

const ENDS_A_NOUN: [&str; 32] = [
    "a", "an", "the", "of", "in", "on", "at", "to", "for", "with", "by", "from", "and", "or",
    "per", "each", "every", "that", "who", "i", "is", "are", "was", "were", "across", "over",
    "through", "after", "as", "would", "you", "while",
];

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"(?xi)
        (?: (?<sign>[$€£¥₹])\ ? | \b(?<code>usd|eur|gbp)\ ? | \b )
        (?: (?<digits>[0-9]+(?:[.,][0-9]+)*)
          | (?<spelled>(?:(?:{SMALL}|a)\ hundred\ (?:and\ )?)?(?:{TENS})(?:[-\ ](?:{SMALL}))? | (?:{SMALL})(?:\ and\ a\ half)? | half\ a | quarter(?:\ of\ a)? | a)(?<fold>fold)?\b
          | (?<idiom>doubl(?:ed|ing|e) | tripl(?:ed|ing|e) | quadrupl(?:ed|ing) | halv(?:ed|ing) | twice | half
              | dozens | hundreds | thousands | millions | billions | decades )\b )
        (?: [-\ ]?(?<scale>k|mm|m|bn|b|hundred|thousand|million|billion|dozen|decade|thirds?|fifths?)\b )? \+?
        (?: [-\ ]?(?<unit>[%×€] | (?:percent|per\ cent|x|times|fold|dollar|euro|pound|ms|millisecond|s|sec|second
              |min|minute|h|hr|hour|day|week|month|yr|year|[kmgtp]b|(?:giga|tera|peta)byte)s?\b) )?"
    ))
});

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Precision {
    #[default]
    Exact,
    /// "Over 3,000".
    Floor,
    /// "Under 2%".
    Ceiling,
    /// "Nearly 20%".
    Rounded,
    /// "Thousands".
    Magnitude,
}

#[derive(Debug, Clone, Default)]
pub struct Quantity {
    pub span: Range<usize>,
    pub value: f64,
    /// Empty for a count.
    pub unit: &'static str,
    pub precision: Precision,
    /// Part of a name: "Level 2", "OSHA 30".
    pub is_label: bool,
    /// The week of "5 hours a week".
    pub period: Option<&'static str>,
    /// The word before it: "to 15%" is not "by 15%".
    pub preposition: String,
    /// The last term before it, unless that is a verb: what is measured.
    pub measured: Option<String>,
    /// The terms that follow at once: what is counted.
    pub counted: Vec<String>,
    /// The terms around it, the nearest weighing 1.
    pub context: HashMap<String, f64>,
}

impl Quantity {
    pub fn is_calendar_year(&self) -> bool {
        self.unit.is_empty() && self.span.len() == 4 && (1950.0..2100.0).contains(&self.value)
    }

    /// How far two numbers are said of the same thing.
    pub fn affinity(&self, other: &Self) -> f64 {
        let both = |(term, weight): (&String, &f64)| Some(weight * other.context.get(term)?);
        self.context.iter().filter_map(both).sum()
    }
}

pub fn quantities(text: &str) -> Vec<Quantity> {
    let numbers: Vec<_> = NUMBER.captures_iter(text).filter_map(|found| number(&found)).collect();
    let words = if numbers.is_empty() { Vec::new() } else { words_of(text) };
    let terms: Vec<Option<String>> = words.iter().map(|word| term(&word.folded)).collect();
    let mut all: Vec<Quantity> =
        numbers.into_iter().map(|it| in_context(it, text, &words, &terms)).collect();
    // "From 40 to 12 minutes" names its unit once.
    for at in 1..all.len() {
        let gap = text[all[at - 1].span.end..all[at].span.start].trim();
        let is_bare =
            all[at].unit.is_empty() && all[at].counted.is_empty() && all[at].value < 100.0;
        let follows_a_time =
            matches!(all[at - 1].unit, "ms" | "second" | "minute" | "hour" | "day" | "week");
        if is_bare && follows_a_time && !gap.ends_with(" of")
            || matches!(gap, "to" | "from" | "-" | "–" | "down to" | "to just" | "to under")
        {
            let unit = all[at].unit.max(all[at - 1].unit);
            for quantity in all[at - 1..=at].iter_mut().filter(|it| it.unit.is_empty()) {
                quantity.unit = unit;
            }
        }
    }
    all
}

fn number(found: &Captures) -> Option<Quantity> {
    let part = |name| found.name(name).map(|part| part.as_str().to_lowercase()).unwrap_or_default();
    let (spelled, scale, idiom) = (part("spelled"), part("scale"), part("idiom"));
    let mut unit = unit(&[part("sign"), part("code"), part("unit"), part("fold")]);
    // "A week" and "one of" count nothing, and "a third party" is no fraction.
    let scale = scale.trim_end_matches('s');
    let is_fraction = matches!(scale, "third" | "fifth");
    let is_article =
        matches!(spelled.as_str(), "a" | "one" | "half a" | "quarter" | "quarter of a" | "zero")
            && scale.len() < 3;
    if is_article && (spelled != "one" || unit.is_empty()) {
        return None;
    }
    let mut precision = Precision::Exact;
    let mut value = match idiom.get(..4) {
        None if spelled.is_empty() => digits(&part("digits"))?,
        None => spelled_out(&spelled),
        Some(start) => {
            let (value, its_unit) = match start {
                "doub" | "twic" => (2.0, "times"),
                "trip" => (3.0, "times"),
                "quad" => (4.0, "times"),
                "half" if unit == "year" => (0.5, "year"),
                "half" | "halv" => (50.0, "%"),
                "deca" => (10.0, "year"),
                _ => (multiplier(idiom.trim_end_matches('s')), ""),
            };
            if idiom.ends_with('s') {
                precision = Precision::Magnitude;
            }
            unit = its_unit;
            value
        }
    };
    value *= multiplier(scale);
    if is_fraction {
        (unit, precision) = ("%", Precision::Rounded);
    } else if scale == "decade" {
        unit = "year";
    }
    let whole = found.get(0)?;
    if whole.as_str().contains('+') {
        precision = Precision::Floor;
    }
    Some(Quantity { span: whole.range(), value, unit, precision, ..Quantity::default() })
}

/// A mark before exactly three digits groups thousands, in any language: 3,200 and 3.200.
fn digits(written: &str) -> Option<f64> {
    let groups: Vec<&str> = written.split(['.', ',']).collect();
    let (last, others) = groups.split_last()?;
    let is_whole = others.is_empty() || last.len() == 3 && !matches!(others, ["0" | "99"]);
    let point = if is_whole { "" } else { "." };
    format!("{}{point}{last}", others.concat()).parse().ok()
}

fn spelled_out(words: &str) -> f64 {
    let place = |list: &str, word: &str| list.split('|').position(|listed| listed == word);
    let value = |word| place(SMALL, word).or_else(|| Some(20 + 10 * place(TENS, word)?));
    match words {
        "a" => 1.0,
        "half a" => 0.5,
        "quarter" | "quarter of a" => 0.25,
        _ => words.split(['-', ' ']).fold(0.0, |sum, word| match word {
            "hundred" => f64::max(sum, 1.0) * 100.0,
            "half" => sum + 0.5,
            _ => sum + value(word).unwrap_or_default() as f64,
        }),
    }
}

fn multiplier(scale: &str) -> f64 {
    match scale {
        "decade" => 10.0,
        "dozen" => 12.0,
        "fifth" => 20.0,
        "third" => 100.0 / 3.0,
        "hundred" => 1e2,
        "k" | "thousand" => 1e3,
        "m" | "mm" | "million" => 1e6,
        "b" | "bn" | "billion" => 1e9,
        _ => 1.0,
    }
}

fn unit(written: &[String]) -> &'static str {
    const UNITS: [&[&str]; 18] = [
        &["%", "percent", "per cent"],
        &["times", "x", "×", "fold"],
        &["$", "usd", "dollar"],
        &["€", "eur", "euro"],
        &["£", "gbp", "pound"],
        &["¥"],
        &["₹"],
        &["ms", "millisecond"],
        &["second", "s", "sec"],
        &["minute", "min"],
        &["hour", "h", "hr"],
        &["day"],
        &["week"],
        &["month"],
        &["year", "yr"],
        &["gb", "gigabyte"],
        &["tb", "terabyte"],
        &["pb", "petabyte"],
    ];
    let named = |word: &str| UNITS.iter().find(|names| names.contains(&word)).map(|names| names[0]);
    let unit = |word: &String| named(word).or_else(|| named(word.strip_suffix('s')?));
    written.iter().find_map(unit).unwrap_or_default()
}

fn in_context(
    mut quantity: Quantity,
    text: &str,
    words: &[Word],
    terms: &[Option<String>],
) -> Quantity {
    let before = &words[..words.partition_point(|word| word.span.end <= quantity.span.start)];
    let after = &words[words.partition_point(|word| word.span.start < quantity.span.end)..];
    let previous = before.last().map_or("", |word| word.folded.as_str());
    match previous {
        _ if quantity.precision == Precision::Magnitude => {}
        "under" | "below" => quantity.precision = Precision::Ceiling,
        "than" if matches!(before, [.., word, _] if ["less", "fewer"].contains(&&*word.folded)) => {
            quantity.precision = Precision::Ceiling
        }
        "over" | "than" | "least" | "above" => quantity.precision = Precision::Floor,
        "about" | "around" | "roughly" | "nearly" | "almost" | "approximately" | "some" => {
            quantity.precision = Precision::Rounded;
        }
        "from" | "to" => drop(quantity.context.insert(previous.to_owned(), 1.0)),
        _ => {}
    }
    quantity.preposition = previous.to_owned();
    let is_a_name = |word: &Word| {
        word.span.end + 1 == quantity.span.start
            && text[word.span.clone()].starts_with(char::is_uppercase)
    };
    quantity.is_label = quantity.unit.is_empty()
        && before.len() > 1
        && before.last().is_some_and(is_a_name)
        && previous != "i";
    if text[..quantity.span.start].ends_with("factor of ") {
        quantity.unit = "times";
    }
    let nearest = before.iter().rev().take(3).find(|word| term(&word.folded).is_some());
    // In "a service that issues 40,000 invoices", the word after "that" is a verb too.
    let follows_that = matches!(before, [.., that, _] if matches!(&*that.folded, "that" | "which"));
    let is_noun = |word: &&Word| form(&word.folded).is_none() && !follows_that;
    quantity.measured = nearest.filter(is_noun).and_then(|it| term(&it.folded));
    let is_unbroken =
        |word: &&Word| !text[quantity.span.end..word.span.start].contains([',', ';', ')']);
    let phrase: Vec<&Word> = after.iter().take(5).take_while(is_unbroken).collect();
    // "8,000 supervised hours".
    if let [first, second, ..] = &phrase[..]
        && quantity.unit.is_empty()
        && !ENDS_A_NOUN.contains(&&*first.folded)
        && ["hours", "days", "weeks"].contains(&&*second.folded)
    {
        quantity.unit = unit(&[second.folded.to_string()]);
    }
    let is_of_the_noun = |(at, word): &(usize, &&Word)| {
        !ENDS_A_NOUN.contains(&&*word.folded)
            && (*at == 0 || form(&word.folded) != Some(Form::Gerund))
    };
    quantity.counted = phrase
        .iter()
        .take(4)
        .enumerate()
        .take_while(is_of_the_noun)
        .filter_map(|(_, word)| term(&word.folded))
        .collect();
    // "$1M in new business" has only plain words to be known by.
    let plain =
        phrase.iter().take(3).filter(|it| it.folded.len() > 4 && term(&it.folded).is_none());
    quantity.context.extend(plain.map(|word| (word.folded.to_string(), 0.1)));
    quantity.period = period(&phrase, text);
    let earlier: Vec<usize> = (0..before.len()).rev().take(REACH).collect();
    for side in [earlier, (words.len() - after.len()..words.len()).take(REACH).collect()] {
        let (mut distance, mut edge) = (1.0, quantity.span.clone());
        for (word, term) in side.into_iter().map(|at| (&words[at], &terms[at])) {
            let gap = &text[edge.end.min(word.span.end)..edge.start.max(word.span.start)];
            if gap.contains([',', ';']) || matches!(word.folded.as_str(), "and" | "while") {
                distance += 3.0;
            }
            if let Some(term) = term {
                let weight = quantity.context.entry(term.clone()).or_default();
                *weight = weight.max(1.0 / distance);
                distance += 1.0;
            }
            edge = word.span.clone();
        }
    }
    quantity
}

/// Whether a line speaks of weeks at all, where `period` is "week".
pub fn names_period(words: &[Word], period: &str) -> bool {
    let names = PERIODS.iter().filter(|[noun, _]| *noun == period).flatten();
    names.copied().any(|name| words.iter().any(|word| word.folded == name))
}

/// The one rate that a clause names: "each month I prepare…".
pub fn period_of(words: &[Word], text: &str) -> Option<&'static str> {
    let mut named = words.iter().filter_map(|word| period(&[word], text));
    named.next().filter(|_| named.next().is_none())
}

fn period(phrase: &[&Word], text: &str) -> Option<&'static str> {
    phrase.iter().take_while(|word| word.folded != "and").find_map(|word| {
        let before = &text[..word.span.start];
        let is_rate =
            ["per ", " a ", " an ", "each ", "every ", "Each ", "Every ", "typical ", "/"]
                .iter()
                .any(|it| before.ends_with(it))
                && !["half a ", "in a ", "for a ", "after a ", "under a "]
                    .iter()
                    .any(|it| before.ends_with(it));
        let names = |[noun, adverb]: &&[&str; 2]| {
            word.folded == *adverb && *noun != "shift" || is_rate && word.folded == *noun
        };
        PERIODS.iter().find(names).map(|[noun, _]| *noun)
    })
}
