//! Every country, and the groups that they form.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::rows;

pub(super) struct Country {
    pub code: &'static str,
    pub alpha3: &'static str,
    continent: &'static str,
    currency: &'static str,
    pub name: &'static str,
    pub other_names: &'static str,
}

#[derive(Debug, PartialEq)]
pub(super) struct Region {
    id: &'static str,
    pub members: BTreeSet<&'static str>,
    pub names: &'static str,
}

/// In order of code.
pub(super) static COUNTRIES: LazyLock<Vec<Country>> = LazyLock::new(|| {
    rows(include_str!("data/countries.tsv"))
        .map(|[code, alpha3, continent, currency, name, other_names]| Country {
            code,
            alpha3,
            continent,
            currency,
            name,
            other_names,
        })
        .collect()
});

pub(super) static REGIONS: LazyLock<Vec<Region>> = LazyLock::new(|| {
    let mut regions: Vec<Region> = Vec::new();
    for [id, terms, names] in rows(include_str!("data/regions.tsv")) {
        let earlier = |id| regions.iter().filter(move |r| r.id == id).flat_map(|r| &r.members);
        let mut members = BTreeSet::new();
        for term in terms.split(' ') {
            match term.split_at(1) {
                ("@", continent) => members
                    .extend(COUNTRIES.iter().filter(|c| c.continent == continent).map(|c| c.code)),
                ("+", id) => members.extend(earlier(id)),
                ("-", id) => members.retain(|code| !earlier(id).any(|other| other == code)),
                _ => members.extend([term]),
            }
        }
        regions.push(Region { id, members, names });
    }
    regions
});

impl Region {
    /// Whether the region lies in Europe or takes all of it in.
    pub fn is_european(&self) -> bool {
        self.members.iter().any(|code| is_eu(code))
    }
}

fn country(code: &str) -> Option<&'static Country> {
    let code = code.to_ascii_uppercase();
    let index = COUNTRIES.binary_search_by_key(&code.as_str(), |country| country.code).ok()?;
    COUNTRIES.get(index)
}

pub(super) fn is_member(region: &str, code: &str) -> bool {
    REGIONS.iter().any(|known| known.id == region && known.members.contains(code))
}

/// Every ISO 3166-1 code, and `XK` for Kosovo.
pub fn all_countries() -> impl Iterator<Item = &'static str> {
    COUNTRIES.iter().map(|country| country.code)
}

/// The English name.
pub fn country_name(code: &str) -> Option<&'static str> {
    country(code).map(|country| country.name)
}

/// The ISO 4217 code of the country's currency.
pub fn currency_of(code: &str) -> Option<&'static str> {
    country(code).map(|country| country.currency).filter(|currency| !currency.is_empty())
}

pub fn is_eu(code: &str) -> bool {
    is_member("EU", &code.to_ascii_uppercase())
}

/// The EU, the rest of the EEA, and Switzerland: a citizen of one may work in all.
pub fn has_free_movement(code: &str) -> bool {
    let code = code.to_ascii_uppercase();
    code == "CH" || is_member("EEA", &code)
}

/// The countries of a region that a search may name: `EU`, `AMER`, `EUR`, `ASIA`, `OCE` or `MEA`.
pub fn region(name: &str) -> Option<Vec<&'static str>> {
    let id = ["EU", "AMER", "EUR", "ASIA", "OCE", "MEA"]
        .into_iter()
        .find(|id| id.eq_ignore_ascii_case(name.trim()))?;
    let region = REGIONS.iter().find(|region| region.id == id)?;
    Some(region.members.iter().copied().collect())
}
