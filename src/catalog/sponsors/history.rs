//! One employer's filings, summed up as `company.h1b`.

use std::collections::BTreeMap;

use jobwire_protocol::{H1b, H1bYear};

use super::exports::Export;

const FILER_NEW_HIRES: i64 = 10;
const FILER_APPROVALS_TO_DATE: i64 = 25;
/// A fall is sharp from at least this many approvals to under this percentage of them.
const FALL_FROM: i64 = 20;
const FALL_TO_SHARE: i64 = 35;

/// One petitioner in one export.
#[derive(Debug, Clone, sqlx::FromRow)]
pub struct Filed {
    pub entry: String,
    pub export_id: i64,
    pub tax_id: Option<i64>,
    pub approvals: i64,
    pub new_hires: i64,
}

pub struct Year {
    pub figures: H1bYear,
    pub is_full: bool,
}

pub fn summarise(filed: &[Filed], exports: &[Export]) -> Option<H1b> {
    let years = years(filed, exports);
    let current = years.last()?.figures.clone();
    let latest_full_year = years.iter().rfind(|year| year.is_full).map(|year| year.figures.clone());
    let hires_often =
        latest_full_year.as_ref().is_some_and(|year| year.initial_approvals >= FILER_NEW_HIRES);
    Some(H1b {
        petitioners: largest_first(filed),
        filer: hires_often || current.approvals >= FILER_APPROVALS_TO_DATE,
        possibly_incomplete_from: sharp_fall(&years),
        latest_full_year,
        current: Some(current),
    })
}

/// Each year of which something is known, oldest first, from the export that shows the most.
pub fn years(filed: &[Filed], exports: &[Export]) -> Vec<Year> {
    let rows = |id: i64| filed.iter().filter(move |row| row.export_id == id);
    let mut years: BTreeMap<i64, Year> = BTreeMap::new();
    for export in exports {
        let is_full = export.is_full_year(exports);
        let is_telling = if export.is_national() {
            !filed.is_empty()
        } else {
            (!is_full && rows(export.id).next().is_some()) || lets_through(export, filed, exports)
        };
        if !is_telling {
            continue;
        }
        let figures = H1bYear {
            fiscal_year: export.fiscal_year,
            approvals: rows(export.id).map(|row| row.approvals).sum(),
            initial_approvals: rows(export.id).map(|row| row.new_hires).sum(),
            label: export.label(is_full),
        };
        let is_fuller =
            |known: &Year| (figures.approvals, is_full) >= (known.figures.approvals, known.is_full);
        if years.get(&export.fiscal_year).is_none_or(is_fuller) {
            years.insert(export.fiscal_year, Year { figures, is_full });
        }
    }
    years.into_values().collect()
}

/// Whether the filter behind `filtered` keeps most of the employer's petitions. A file of one
/// industry lacks most employers, and holds a stray row of others.
fn lets_through(filtered: &Export, filed: &[Filed], exports: &[Export]) -> bool {
    let approvals = |export: &Export| -> i64 {
        filed.iter().filter(|row| row.export_id == export.id).map(|row| row.approvals).sum()
    };
    let file = || exports.iter().filter(|export| export.file == filtered.file);
    let national = exports.iter().filter(|export| export.is_national());
    let pairs = national.flat_map(|whole| file().map(move |part| (part, whole)));
    let nearest = pairs.min_by_key(|(part, whole)| {
        (part.fiscal_year.abs_diff(whole.fiscal_year), -approvals(whole))
    });
    file().any(|export| filed.iter().any(|row| row.export_id == export.id))
        && nearest.is_none_or(|(part, whole)| approvals(part) * 2 >= approvals(whole))
}

/// The first full year from which approvals stayed far below those of the year before it.
fn sharp_fall(years: &[Year]) -> Option<i64> {
    (1..years.len()).find_map(|index| {
        let (before, since) = (years[index - 1].figures.approvals, &years[index..]);
        let is_low = |year: &Year| year.figures.approvals * 100 < before * FALL_TO_SHARE;
        (before >= FALL_FROM && since[0].is_full && since.iter().all(is_low))
            .then_some(since[0].figures.fiscal_year)
    })
}

fn largest_first(filed: &[Filed]) -> Vec<String> {
    let mut totals: BTreeMap<&str, i64> = BTreeMap::new();
    for row in filed {
        *totals.entry(&row.entry).or_default() += row.approvals;
    }
    let mut totals: Vec<_> = totals.into_iter().collect();
    totals.sort_by_key(|&(_, approvals)| -approvals);
    totals.into_iter().map(|(entry, _)| entry.to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::sponsors::exports::tests::export;

    fn filed(export: &Export, approvals: i64, new_hires: i64) -> Filed {
        Filed {
            entry: "QUILLON INC".into(),
            export_id: export.id,
            tax_id: None,
            approvals,
            new_hires,
        }
    }

    /// The summary of an employer with these approvals and new hires in FY2021, FY2022 and part of
    /// FY2023. It is also absent from a filtered export of FY2024.
    fn summary(counts: [(i64, i64); 3]) -> H1b {
        let exports = [
            export(2021, 52_000, 475_000),
            export(2022, 52_000, 466_000),
            export(2023, 28_000, 177_000),
            export(2024, 3_000, 32_000),
        ];
        let rows = exports.iter().zip(counts).filter(|(_, (approvals, _))| *approvals > 0);
        let filed =
            rows.map(|(export, (approvals, new_hires))| filed(export, approvals, new_hires));
        summarise(&filed.collect::<Vec<_>>(), &exports).unwrap()
    }

    #[test]
    fn the_part_year_is_current_and_the_one_before_is_full() {
        let h1b = summary([(40, 9), (50, 12), (5, 1)]);
        let (full, current) = (h1b.latest_full_year.unwrap(), h1b.current.unwrap());
        assert_eq!((full.fiscal_year, full.approvals, full.initial_approvals), (2022, 50, 12));
        assert_eq!((current.fiscal_year, current.approvals), (2023, 5));
        assert!(current.label.contains("to date"));
        assert_eq!(h1b.possibly_incomplete_from, None);
    }

    #[test]
    fn a_filer_has_ten_new_hires_or_twenty_five_approvals_to_date() {
        assert!(summary([(0, 0), (10, 10), (0, 0)]).filer);
        assert!(summary([(0, 0), (0, 0), (25, 0)]).filer);
        assert!(!summary([(90, 90), (90, 9), (24, 24)]).filer);
    }

    #[test]
    fn a_filtered_file_counts_only_for_an_employer_that_it_mostly_holds() {
        let filtered = |year: i64| Export {
            file: "one industry".into(),
            through: Some(format!("{year}-09-30")),
            ..export(year, 3_000, 30_000)
        };
        let exports = [export(2022, 52_000, 466_000), filtered(2022), filtered(2023)];
        let latest_full_year = |counts: [i64; 3]| {
            let filed = exports.iter().zip(counts).map(|(export, count)| filed(export, count, 0));
            let h1b = summarise(&filed.collect::<Vec<_>>(), &exports).unwrap();
            h1b.latest_full_year.map(|year| (year.fiscal_year, year.approvals))
        };
        assert_eq!(latest_full_year([900, 880, 700]), Some((2023, 700)));
        assert_eq!(latest_full_year([900, 2, 1]), Some((2022, 900)));
    }

    #[test]
    fn a_lasting_fall_is_flagged() {
        assert_eq!(summary([(300, 50), (0, 0), (0, 0)]).possibly_incomplete_from, Some(2022));
        assert_eq!(summary([(300, 50), (20, 2), (150, 9)]).possibly_incomplete_from, None);
        assert_eq!(summary([(6, 2), (0, 0), (0, 0)]).possibly_incomplete_from, None);
    }
}
