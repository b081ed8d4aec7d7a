//! Dates and numbers as spreadsheets in different countries write them.
//!
//! A spelling with two possible meanings is refused, never guessed.

use std::sync::LazyLock;

use jiff::ToSpan;
use jiff::civil::Date;
use regex::Regex;

use crate::{clip, fold, pattern};

const SPREADSHEET_EPOCH: Date = Date::constant(1899, 12, 30);
/// In English, German, French and Spanish.
const MONTHS: [&str; 12] = [
    "january januar janvier enero",
    "february februar fevrier febrero",
    "march marz mrz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august aout agosto",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember decembre diciembre",
];

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum CellError {
    #[error("\"{0}\" is not a date; write it as YYYY-MM-DD")]
    NotDate(String),
    #[error("\"{0}\" could have the day or the month first; write it as YYYY-MM-DD")]
    AmbiguousDate(String),
    #[error("\"{0}\" is not a number")]
    NotNumber(String),
    #[error("\"{0}\" is not a whole number")]
    NotWhole(String),
    #[error("the point in \"{0}\" could mark decimals or thousands; write it without thousands")]
    AmbiguousNumber(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DayOrder {
    DayFirst,
    MonthFirst,
}

impl DayOrder {
    /// The only order in which all of `dates` can be read, if there is just one.
    pub fn proved_by(dates: impl IntoIterator<Item = impl AsRef<str>>) -> Option<Self> {
        let mut proofs = dates.into_iter().filter_map(|date| {
            let date = fold(date.as_ref());
            match date_parts(&date)?.map(str::parse::<u16>) {
                [Ok(13..=31), Ok(1..=12), _] => Some(Self::DayFirst),
                [Ok(1..=12), Ok(13..=31), _] => Some(Self::MonthFirst),
                _ => None,
            }
        });
        let first = proofs.next()?;
        proofs.all(|order| order == first).then_some(first)
    }
}

/// Reads `2026-04-03`, `3.4.2026`, `25/04/26`, `3 Apr 2026` or `April 3rd, 2026`, ignoring a time
/// after it. `03/04/2026` needs an `order`. `46115` is a spreadsheet's number for a day.
pub fn parse_date(text: &str, order: Option<DayOrder>) -> Result<Date, CellError> {
    let not_date = || CellError::NotDate(quoted(text));
    if let Ok(days @ 30_000..70_000) = text.trim().parse::<i32>() {
        return Ok(SPREADSHEET_EPOCH.saturating_add(days.days()));
    }
    let folded = fold(text);
    let [first, second, third] = date_parts(&folded).ok_or_else(not_date)?;
    let date = if first.len() == 4 && month_named(first).is_none() {
        calendar_date(first, second, third)
    } else {
        let day_first = calendar_date(third, second, first);
        let month_first = calendar_date(third, first, second);
        // No country writes the month first with points.
        let dotted = folded.contains(&format!("{first}.")).then_some(DayOrder::DayFirst);
        match (day_first, month_first, order.or(dotted)) {
            (Some(_), Some(date), Some(DayOrder::MonthFirst)) => Some(date),
            (Some(one), Some(other), None) if one != other => {
                return Err(CellError::AmbiguousDate(quoted(text)));
            }
            _ => day_first.or(month_first),
        }
    };
    date.ok_or_else(not_date)
}

fn date_parts(folded: &str) -> Option<[&str; 3]> {
    static DATE: LazyLock<Regex> = LazyLock::new(|| {
        let part = r"([0-9]{1,4}|[a-z]{3,10})(?:st|nd|rd|th|er)?[-/., ]+(?:de )?";
        let weekday = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?";
        pattern(&format!(r"^{weekday}{part}{part}([0-9]{{1,4}})(?:$|[t, ])"))
    });
    DATE.captures(folded.trim()).map(|found| found.extract().1)
}

fn calendar_date(year: &str, month: &str, day: &str) -> Option<Date> {
    let year = match (year.len(), year.parse::<i16>().ok()?) {
        (2, year) => 2000 + year,
        (4, year) => year,
        _ => return None,
    };
    let month = month.parse().ok().or_else(|| month_named(month))?;
    Date::new(year, month, day.parse().ok()?).ok()
}

fn month_named(name: &str) -> Option<i8> {
    let is_named = |names: &str| names.split(' ').any(|month| month.starts_with(name));
    (1..).zip(MONTHS).find_map(|(number, names)| is_named(names).then_some(number))
}

/// Reads a count: `1234`, `1,234`, `1.234`, `1 234` or `12.0`.
pub fn parse_count(text: &str) -> Result<u64, CellError> {
    let (whole, fraction) = split_number(text).ok_or_else(|| CellError::NotNumber(quoted(text)))?;
    let is_whole = fraction.bytes().all(|digit| digit == b'0');
    whole.parse().ok().filter(|_| is_whole).ok_or_else(|| CellError::NotWhole(quoted(text)))
}

/// Reads money: `1234.5`, `$1,234.50`, `1.234,50 €` or `45.000`. `17.125` could be a wage or a
/// salary, and is refused.
pub fn parse_amount(text: &str) -> Result<f64, CellError> {
    let not_number = || CellError::NotNumber(quoted(text));
    let bare = text.trim_matches(|sign: char| sign.is_whitespace() || "$€£¥₹".contains(sign));
    let (whole, fraction) = split_number(bare).ok_or_else(not_number)?;
    if fraction.is_empty() && bare.matches('.').count() == 1 && !bare.ends_with('0') {
        return Err(CellError::AmbiguousNumber(quoted(text)));
    }
    format!("{whole}.{fraction}0").parse().map_err(|_| not_number())
}

/// The digits before and after the decimal mark. One mark before three digits groups thousands.
fn split_number(text: &str) -> Option<(String, &str)> {
    static SPELLINGS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
        [
            r"^([1-9][0-9]{0,2}(?:,[0-9]{2,3})*,[0-9]{3})(?:\.([0-9]+))?$",
            r"^([1-9][0-9]{0,2}(?:\.[0-9]{3})+)(?:,([0-9]+))?$",
            r"^([1-9][0-9]{0,2}(?:[ '’\u{a0}\u{202f}][0-9]{3})+)(?:[.,]([0-9]+))?$",
            r"^([0-9]{1,15})(?:[.,]([0-9]+))?$",
        ]
        .map(pattern)
    });
    let text = text.trim();
    // Nearly every cell of a large register is plain digits.
    if (1..=15).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some((text.to_owned(), ""));
    }
    let found = SPELLINGS.iter().find_map(|spelling| spelling.captures(text))?;
    let whole = found[1].chars().filter(char::is_ascii_digit).collect();
    Some((whole, found.get(2).map_or("", |fraction| fraction.as_str())))
}

fn quoted(text: &str) -> String {
    clip(text.trim(), 40).to_owned()
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn dates_are_read_in_their_common_spellings() {
        for text in [
            "2026-04-03",
            "2026/4/3 09:30",
            "2026-04-03T09:30:00Z",
            "3.4.2026",
            "46115",
            "03-Apr-26",
            "April 3rd, 2026",
            "3. April 2026",
            "3 avr. 2026",
            "3 de abril de 2026",
            "Fri, 3 Apr 2026 09:30",
        ] {
            assert_eq!(parse_date(text, None), Ok(date(2026, 4, 3)), "{text}");
        }
        assert_eq!(parse_date("June 5, 2026", None), Ok(date(2026, 6, 5)));
        assert_eq!(parse_date("4/25/26", None), Ok(date(2026, 4, 25)));
        assert_eq!(parse_date("25/4/2026", None), Ok(date(2026, 4, 25)));
    }

    #[test]
    fn a_date_with_two_meanings_needs_an_order() {
        assert!(matches!(parse_date("03/04/2026", None), Err(CellError::AmbiguousDate(_))));
        assert_eq!(parse_date("03/04/2026", Some(DayOrder::MonthFirst)), Ok(date(2026, 3, 4)));
        assert_eq!(DayOrder::proved_by(["13/01/2026", "01/13/2026"]), None);
        assert!(matches!(parse_date("2026-02-30", None), Err(CellError::NotDate(_))));
    }

    #[test]
    fn numbers_are_read_with_either_mark() {
        for text in ["1234.5", "$1,234.50", "1.234,50 €", "1 234,5", "1'234.5"] {
            assert_eq!(parse_amount(text), Ok(1234.5), "{text}");
        }
        for text in ["1234", "1,234", "1.234", "1234.0"] {
            assert_eq!(parse_count(text), Ok(1234), "{text}");
        }
        assert_eq!(parse_amount("12,50,000"), Ok(1_250_000.0));
        assert!(matches!(parse_amount("17.125"), Err(CellError::AmbiguousNumber(_))));
        assert!(matches!(parse_count("2.5"), Err(CellError::NotWhole(_))));
        assert!(matches!(parse_count("-3"), Err(CellError::NotNumber(_))));
    }
}
