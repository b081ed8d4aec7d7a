//! What each imported year of the H-1B hub covers.
//!
//! The hub's files never say whether a year is over, or which filters were on. So a year counts as
//! full only on evidence, and exports of different reach are kept side by side.

use jiff::civil::{Date, date};

/// The hub opened during this fiscal year, so it never offered part of an earlier one.
const HUB_OPENED: i64 = 2019;
/// With this many petitioners an export is taken to be unfiltered.
const NATIONAL_PETITIONERS: i64 = 20_000;
/// Fewer approvals than any full year has had since the hub opened.
const NATIONAL_YEAR: i64 = 350_000;
/// A full year has at least this percentage of the year before.
const FULL_SHARE: i64 = 80;

/// One fiscal year of one file.
#[derive(Debug, Clone, sqlx::FromRow)]
pub struct Export {
    pub id: i64,
    /// Shared by the years of one file, which had the same filters.
    pub file: String,
    pub fiscal_year: i64,
    pub petitioners: i64,
    pub approvals: i64,
    /// The last day that it covers, as `YYYY-MM-DD`, where that is known.
    pub through: Option<String>,
    /// Whether the fiscal year had ended by the time of the import.
    pub had_ended: bool,
}

pub fn fiscal_year_of(day: Date) -> i64 {
    i64::from(day.year()) + i64::from(day.month() >= 10)
}

pub fn last_day(fiscal_year: i64) -> Date {
    date(fiscal_year as i16, 9, 30)
}

impl Export {
    pub fn is_national(&self) -> bool {
        self.petitioners >= NATIONAL_PETITIONERS
    }

    /// Whether this is a newer copy of `old`, given how many petitioners the two share.
    pub fn replaces(&self, old: &Self, shared: i64) -> bool {
        let is_earlier_in_year = old.is_national() && self.approvals * 100 < old.approvals * 95;
        shared * 100 >= old.petitioners * 90 && self.has_reach_of(old) && !is_earlier_in_year
    }

    pub fn is_full_year(&self, all: &[Self]) -> bool {
        if let Some(day) = self.through() {
            return day == last_day(self.fiscal_year);
        }
        let matches_year = |year: i64| {
            let peers = all.iter().filter(|one| one.fiscal_year == year && one.has_reach_of(self));
            let most = peers.map(|peer| peer.approvals).max();
            most.map(|most| self.approvals * 100 >= most * FULL_SHARE)
        };
        let as_before = matches_year(self.fiscal_year - 1);
        let has_full_volume = if self.is_national() {
            self.approvals >= NATIONAL_YEAR && as_before != Some(false)
        } else {
            as_before.or_else(|| matches_year(self.fiscal_year + 1)) == Some(true)
        };
        self.had_ended && (self.fiscal_year < HUB_OPENED || has_full_volume)
    }

    pub fn label(&self, is_full_year: bool) -> String {
        let (year, start) = (self.fiscal_year, self.fiscal_year - 1);
        match self.through() {
            _ if is_full_year => format!("FY{year} (1 October {start} to 30 September {year})"),
            Some(day) => {
                format!("FY{year} to date (1 October {start} to {})", day.strftime("%-d %B %Y"))
            }
            None => {
                format!("FY{year} to date (from 1 October {start}; the file gives no end date)")
            }
        }
    }

    fn through(&self) -> Option<Date> {
        self.through.as_deref()?.parse().ok()
    }

    fn has_reach_of(&self, other: &Self) -> bool {
        match (self.is_national(), other.is_national()) {
            (false, false) => {
                self.petitioners <= 3 * other.petitioners
                    && other.petitioners <= 3 * self.petitioners
            }
            (this, that) => this == that,
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub fn export(fiscal_year: i64, petitioners: i64, approvals: i64) -> Export {
        let (id, file) = (fiscal_year + approvals, format!("{fiscal_year} {approvals}"));
        Export { id, file, fiscal_year, petitioners, approvals, through: None, had_ended: true }
    }

    fn full_years(all: &[Export]) -> Vec<i64> {
        all.iter().filter(|one| one.is_full_year(all)).map(|one| one.fiscal_year).collect()
    }

    #[test]
    fn a_year_is_full_only_on_evidence() {
        let (whole, part) = (export(2022, 52_000, 466_000), export(2023, 28_000, 177_000));
        assert_eq!(full_years(&[whole.clone(), part.clone(), export(2024, 30, 900)]), [2022]);
        assert_eq!(full_years(&[export(2022, 3_000, 38_000), part]), [0; 0]);
        assert_eq!(full_years(&[whole, export(2023, 48_000, 355_000)]), [2022]);
        assert_eq!(full_years(&[export(2022, 40, 900), export(2023, 38, 880)]), [2022, 2023]);
        assert_eq!(
            full_years(&[Export { had_ended: false, ..export(2026, 55_000, 400_000) }]),
            [0; 0]
        );
    }

    #[test]
    fn a_stated_last_day_settles_it() {
        let until =
            |day: &str| Export { through: Some(day.into()), ..export(2025, 55_000, 400_000) };
        assert!(until("2025-09-30").is_full_year(&[]));
        assert!(!until("2025-06-30").is_full_year(&[]));
        assert_eq!(
            until("2025-06-30").label(false),
            "FY2025 to date (1 October 2024 to 30 June 2025)"
        );
    }

    #[test]
    fn only_an_export_of_the_same_reach_replaces_another() {
        let (whole, filtered) = (export(2022, 52_000, 466_000), export(2022, 3_000, 38_000));
        assert!(whole.replaces(&whole, 52_000));
        assert!(!filtered.replaces(&whole, 3_000));
        assert!(!export(2022, 48_000, 380_000).replaces(&whole, 48_000));
        assert!(!export(2022, 28_000, 177_000).replaces(&filtered, 2_900));
    }
}
