//! Finds figures and ranges, with the currency and period written onto them. Whether they are pay
//! is for `context` to say.

use std::sync::LazyLock;

use jobwire_text::lexicon::{Lexicon, Spelling};

use super::currency::{SIGNS, Sign};
use super::words::{AND, ASIDES, BOUNDS, Bound, PER, PERIODS, TO, UNITS};
use crate::posting::PayPeriod;

#[derive(Debug)]
pub(super) struct Figure<'a> {
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub sign: Option<Sign>,
    pub period: Option<PayPeriod>,
    /// All of the text on either side.
    pub before: &'a str,
    pub after: &'a str,
}

impl Figure<'_> {
    pub fn is_range(&self) -> bool {
        self.min.zip(self.max).is_some_and(|(min, max)| min < max)
    }
}

/// One end of a range.
struct Amount<'a> {
    number: f64,
    scale: Option<f64>,
    sign: Option<Sign>,
    period: Option<PayPeriod>,
    is_open_ended: bool,
    after: &'a str,
}

const LAKH: f64 = 1e5;

static SCALES: LazyLock<Lexicon<f64>> = LazyLock::new(|| {
    let scales = [
        ("k|t€|teur|tsd|tsd.|mil|thousand|千", 1e3),
        ("万|萬|만", 1e4),
        ("l|lpa|lakh|lakhs|lac|lacs", LAKH),
        ("m|mm|mn|mio|million|millions|millionen|millones|juta", 1e6),
        ("cr|crore|crores", 1e7),
        ("b|bn|billion|t|trillion|mrd|milliards", 1e9),
    ];
    let words = scales.iter().flat_map(|&(words, scale)| words.split('|').map(move |w| (scale, w)));
    Lexicon::new(Spelling::Literal, words)
});

/// Every figure in `text`, which is in the form that `words::plain` gives.
pub(super) fn figures(text: &str) -> impl Iterator<Item = Figure<'_>> {
    let mut position = 0;
    std::iter::from_fn(move || {
        loop {
            let start = position + text[position..].find(|c: char| c.is_ascii_digit())?;
            let (before, from) = text.split_at(start);
            let found = figure(before, from);
            let past_digits = || from.trim_start_matches(|c| matches!(c, '0'..='9' | ',' | '.'));
            position = text.len() - found.as_ref().map_or_else(past_digits, |it| it.after).len();
            if found.is_some() {
                return found;
            }
        }
    })
}

fn figure<'a>(before: &'a str, from: &'a str) -> Option<Figure<'a>> {
    let (sign, before) = SIGNS.closing(before).map_or((None, before), |(s, rest)| (Some(s), rest));
    if sign.is_none() && before.ends_with(|c: char| c.is_ascii_alphabetic()) {
        return None;
    }
    let first = amount(from, sign)?;
    let bound = BOUNDS.closing(before).map(|(bound, _)| bound);
    if let Some(second) = range_end(first.after, bound)
        && let Some((min, max)) = range(&first, &second)
    {
        return Some(Figure {
            min: Some(min),
            max: Some(max),
            sign: Sign::clearer(first.sign, second.sign),
            period: second.period.or(first.period),
            before,
            after: second.after,
        });
    }
    let value = first.value();
    let is_floor =
        bound == Some(Bound::Floor) || first.is_open_ended || first.after.starts_with(['~', '〜']);
    Some(Figure {
        min: Some(value).filter(|_| bound != Some(Bound::Ceiling)),
        max: Some(value).filter(|_| bound == Some(Bound::Ceiling) || !is_floor),
        sign: first.sign,
        period: first.period,
        before,
        after: first.after,
    })
}

/// What follows a mark of no ceiling, as in `$150k+` and `500万円以上`. `$150k+ bonus` is a sum.
fn open_end(text: &str) -> Option<&str> {
    let is_sum = |rest: &&str| {
        let next = rest.trim_start_matches(' ');
        ["bonus", "benefits", "equity", "commission"].iter().any(|word| next.starts_with(word))
    };
    text.strip_prefix('+').filter(|rest| !is_sum(rest)).or_else(|| text.strip_prefix("以上"))
}

fn range_end(after: &str, bound: Option<Bound>) -> Option<Amount<'_>> {
    // Some boards put each end, and the dash, on a line of its own.
    let on_own_line = after.trim_start().strip_prefix('—').map(str::trim_start);
    let joined = || AND.opening(after).filter(|_| bound == Some(Bound::Between));
    let rest = on_own_line.or_else(|| TO.opening(after).or_else(joined).map(|((), rest)| rest))?;
    let rest = rest.strip_prefix('\n').unwrap_or(rest);
    let (sign, rest) = SIGNS.opening(rest).map_or((None, rest), |(sign, rest)| (Some(sign), rest));
    amount(rest.trim_start_matches(' '), sign)
}

/// Both ends in full: the `k` of `95-125k` belongs to each.
fn range(first: &Amount, second: &Amount) -> Option<(f64, f64)> {
    const WIDEST: f64 = 12.0;
    let (min, max) = (first.value(), second.value());
    let shared = second.scale.unwrap_or(1e3);
    let readings = [(min, max), (min * shared, max), (min, max * first.scale.unwrap_or(1.0))];
    readings.into_iter().find(|&(min, max)| min <= max && max <= min * WIDEST)
}

impl Amount<'_> {
    fn value(&self) -> f64 {
        // A `k` after a figure that is already in thousands is a slip.
        let scale = self.scale.filter(|&scale| scale > 1e3 || self.number < 1e4);
        (self.number * scale.unwrap_or(1.0) * 100.0).round() / 100.0
    }
}

fn amount(text: &str, sign: Option<Sign>) -> Option<Amount<'_>> {
    let (number, after) = number(text)?;
    let after =
        [",-", ".-", ",–", ".–"].iter().find_map(|s| after.strip_prefix(s)).unwrap_or(after);
    let mut amount =
        Amount { number, scale: None, sign, period: None, is_open_ended: false, after };
    if let Some((scale, rest)) = SCALES.opening(after) {
        if scale == LAKH {
            amount.sign = sign.or(Some(Sign::Exact("INR")));
        }
        (amount.scale, amount.after) = (Some(scale), rest);
    }
    let mut rest = amount.after;
    loop {
        let inside = rest.trim_start_matches([' ', '(']);
        if let Some((sign, after)) = SIGNS.opening(inside).filter(|(_, it)| !starts_figure(it)) {
            amount.sign = Sign::clearer(amount.sign, Some(sign));
            rest = after.strip_prefix(')').unwrap_or(after);
            amount.after = rest;
        } else if let Some((period, after)) = period(inside).filter(|_| amount.period.is_none()) {
            amount.period = Some(period);
            rest = after.strip_prefix(')').unwrap_or(after);
            amount.after = rest;
        } else if let Some(after) = open_end(rest) {
            amount.is_open_ended = true;
            rest = after;
            amount.after = rest;
        } else if let Some(((), after)) = ASIDES.opening(inside) {
            rest = after;
        } else {
            break;
        }
    }
    let is_percentage = amount.after.trim_start_matches(' ').starts_with('%');
    (!is_percentage).then_some(amount)
}

fn starts_figure(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

fn period(text: &str) -> Option<(PayPeriod, &str)> {
    let counted = PER.opening(text).and_then(|((), rest)| UNITS.opening(rest));
    counted.or_else(|| PERIODS.opening(text.trim_start_matches('/')))
}

/// A space after a comma is a slip in `55, 000`, but parts two figures in `55, 120`.
fn after_separator(text: &str) -> Option<&str> {
    let after_slip = text.strip_prefix(", ").filter(|rest| rest.starts_with("000"));
    after_slip.or_else(|| text.strip_prefix([',', '.', '\'', ' ']))
}

/// `1,234.50`, `1.234,50`, `1 234`, `1'234` and `12,34,000`: a last group of one or two digits is
/// the fraction.
fn number(text: &str) -> Option<(f64, &str)> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let lead = digits(text);
    let mut written = text[..lead].to_owned();
    let mut rest = &text[lead..];
    while let Some(next) = after_separator(rest) {
        let (group, after) = next.split_at(digits(next));
        let is_spaced = rest.starts_with(' ');
        let is_indian = after.strip_prefix(',').is_some_and(|more| digits(more) >= 2);
        match group.len() {
            3 if lead <= 3 => written.push_str(group),
            _ if is_spaced || group.is_empty() => break,
            2 if is_indian && rest.starts_with(',') => written.push_str(group),
            1 | 2 => return Some((format!("{written}.{group}").parse().ok()?, after)),
            _ => return None,
        }
        rest = after;
    }
    Some((written.parse().ok()?, rest))
}
