//! Phone numbers, told from the dates, amounts and identifiers that have as many digits.

use std::net::Ipv4Addr;
use std::sync::LazyLock;

use jobwire_text::contacts::LONG_NUMBER;
use jobwire_text::pattern;
use regex::Regex;

use super::details::{Found, Kind, Rule, rule};

/// In the international plan, with a prefix of two for dialling out.
const MOST_DIGITS: usize = 17;

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let date = r"\b(?:\d{1,2}[./-]){0,2}(?:18|19|20)\d\d(?:[./-]\d{1,2}\b){0,2}\b";
    pattern(&format!(r"{date}|^\d\d/\d\d(?:/\d\d)? ?\p{{Pd}} ?\d\d/\d\d(?:/\d\d)?$"))
});

/// A grouped or round number, a range of two, or a row of decimals.
static FIGURE: LazyLock<Regex> = LazyLock::new(|| {
    let grouped = r"[1-9]\d?(?:[\p{Zs}.]\d{3})+|[1-9]\d\d(?:[\p{Zs}.]\d{3})*[\p{Zs}.]000";
    let amount = format!(r"(?:{grouped}|[1-9]\d{{0,3}}00|[1-9]\d*0000|[1-9]\d0|[1-9]\d{{6}})");
    let (decimal, to) = (r"\d{1,3}\.\d{1,2}", r" ?[\p{Pd}/] ?");
    pattern(&format!(
        r"^[(+]?(?:{amount}(?:{to}{amount})?|{decimal}(?:{to}{decimal})+|\d\.\d+|\d+\.\d\d)$"
    ))
});

static BEFORE_PHONE: LazyLock<Regex> = LazyLock::new(|| {
    let labels =
        "phone|telephone|tel|telefon|teléfono|mobile|mobil|cell|fax|whatsapp|call me (?:on|at)";
    pattern(&format!(r"(?i)\b(?:{labels})[.:# ]*$"))
});

static BEFORE_FIGURE: LazyLock<Regex> = LazyLock::new(|| {
    let codes = "USD|EUR|GBP|CHF|INR|ISO|IEC|RFC|NIST|CVE|ISBN|ISSN|DOI";
    let numbered = "patent|ticket|order|invoice|serial|licen[cs]e|certificate|requisition|req|\
        meeting id|build|version";
    pattern(&format!(
        r"(?:\p{{Sc}}|\d,|#[A-Z]+|\b(?:{codes}):?|\b(?i:(?:{numbered})(?: no\.?| number)?):? ?#?)[ -]?$"
    ))
});

pub fn rules() -> Vec<Rule> {
    let digit = "(?:zero|oh|one|two|three|four|five|six|seven|eight|nine)";
    vec![
        rule(LONG_NUMBER, |found| is_phone(found).then_some(Kind::Phone)),
        rule(&format!(r"(?i-u)\b(?:{digit}[ ,-]{{1,3}}){{6,}}{digit}\b"), |_| Some(Kind::Phone)),
    ]
}

/// Seven digits or more are a phone number, unless they are plainly something else.
fn is_phone(&Found { before, text: number, .. }: &Found) -> bool {
    let digits = |text: &str| text.chars().filter(|c| c.is_numeric()).count();
    let is_international = number.contains('+') && digits(number) >= 10;
    let is_undated = digits(&DATE.replace_all(number, "")) >= 5;
    let is_serial = number.len() > MOST_DIGITS && number.bytes().all(|byte| byte.is_ascii_digit());
    let is_network = number.split('/').next().is_some_and(|host| host.parse::<Ipv4Addr>().is_ok());
    let is_other =
        is_serial || is_network || BEFORE_FIGURE.is_match(before) || FIGURE.is_match(number);
    is_international || (is_undated && (BEFORE_PHONE.is_match(before) || !is_other))
}
