//! Currencies: how each is written, and what pay in it can plausibly be.

use std::sync::LazyLock;

use jobwire_geo as geo;
use jobwire_text::lexicon::{Lexicon, Spelling};

#[derive(Debug, PartialEq)]
pub(super) struct Currency {
    pub code: &'static str,
    /// Loose bounds of a year's full-time pay.
    pub least: f64,
    pub most: f64,
    pub is_quoted_monthly: bool,
    spellings: &'static str,
}

/// A currency as it is written beside a figure.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Sign {
    Exact(&'static str),
    /// A sign that several currencies share. The first is meant, unless the job's place uses another.
    Shared(&'static [&'static str]),
}

const DOLLAR: Sign = Sign::Shared(&["USD", "CAD", "AUD", "NZD", "SGD", "HKD"]);
const YEN: Sign = Sign::Shared(&["JPY", "CNY"]);
const CROWN: Sign = Sign::Shared(&["SEK", "NOK", "DKK"]);

static CURRENCIES: LazyLock<Vec<Currency>> = LazyLock::new(|| {
    let row = |line: &'static str| {
        let mut cells = line.split('\t');
        Some(Currency {
            code: cells.next()?,
            least: cells.next()?.parse().ok()?,
            most: cells.next()?.parse().ok()?,
            is_quoted_monthly: cells.next()? == "month",
            spellings: cells.next().unwrap_or_default(),
        })
    };
    include_str!("currencies.tsv").lines().filter_map(row).collect()
});

pub(super) static SIGNS: LazyLock<Lexicon<Sign>> = LazyLock::new(|| {
    let exact = CURRENCIES.iter().flat_map(|currency| {
        let spellings = currency.spellings.split_terminator('|').chain([currency.code]);
        spellings.map(|spelling| (spelling.to_lowercase(), Sign::Exact(currency.code)))
    });
    let shared = [("$", DOLLAR), ("dollars", DOLLAR), ("¥", YEN), ("kr", CROWN), ("kr.", CROWN)];
    let exact: Vec<(String, Sign)> = exact.collect();
    let signs = exact.iter().map(|(spelling, sign)| (spelling.as_str(), *sign)).chain(shared);
    Lexicon::new(Spelling::Literal, signs.map(|(spelling, sign)| (sign, spelling)))
});

pub(super) fn by_code(code: &str) -> Option<&'static Currency> {
    CURRENCIES.iter().find(|currency| currency.code == code)
}

/// The currency that all of `countries` share.
pub(super) fn local(countries: &[String]) -> Option<&'static str> {
    let mut currencies = countries.iter().map(|code| geo::currency_of(code));
    let first = currencies.next()??;
    currencies.all(|other| other == Some(first)).then_some(first)
}

impl Sign {
    pub fn code(self, local: Option<&'static str>) -> &'static str {
        match self {
            Self::Exact(code) => code,
            Self::Shared(codes) => local.filter(|code| codes.contains(code)).unwrap_or(codes[0]),
        }
    }

    /// The more telling of two signs: in `$90,000 CAD`, the second.
    pub fn clearer(first: Option<Self>, second: Option<Self>) -> Option<Self> {
        match (first, second) {
            (None, _) | (Some(Self::Shared(_)), Some(Self::Exact(_))) => second,
            _ => first,
        }
    }
}
