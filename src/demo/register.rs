//! Writes a fictional export of the H-1B hub, whose newest year is the present one.

use jiff::civil::Date;

use crate::catalog::sponsors::fiscal_year_of;

const HEADER: &str = "Fiscal Year,Employer,Initial Approval,Continuing Approval\n";

/// Each petitioner's new hires and other approvals, oldest year first.
const FILINGS: [(&str, [(u32, u32); 6]); 4] = [
    ("LARKSPUR PAY INC", [(11, 14), (19, 23), (26, 38), (22, 47), (34, 58), (12, 19)]),
    ("QUILLFEATHER LABS INC", [(3, 1), (6, 4), (9, 8), (12, 9), (14, 15), (4, 5)]),
    ("MOSSGATE HEALTH LLC", [(2, 5), (1, 6), (0, 7), (2, 4), (1, 6), (0, 2)]),
    ("BRINDLE ROBOTICS INC", [(9, 12), (12, 16), (14, 19), (2, 5), (0, 4), (0, 1)]),
];

pub fn csv(today: Date) -> String {
    let rows = FILINGS.iter().flat_map(|(name, years)| {
        let years = years.iter().rev().zip((0..=fiscal_year_of(today)).rev());
        years.map(move |((new, other), year)| format!("{year},{name},{new},{other}\n"))
    });
    HEADER.to_owned() + &rows.collect::<String>()
}
