mod files;
mod pages;
mod replies;

use std::ops::ControlFlow;

use super::{FileError, read_from};
use crate::posting::{PayPeriod, Posting, StatedPay};

/// All that reading one file gave.
#[derive(Debug, Default)]
struct Read {
    postings: Vec<Posting>,
    faults: Vec<String>,
    format: &'static str,
    note: String,
}

fn try_read(name: &str, company: Option<&str>, bytes: &[u8]) -> Result<Read, FileError> {
    let mut read = Read::default();
    let report = read_from(bytes, name, company, &mut |record| {
        match record {
            Ok(posting) => read.postings.push(posting),
            Err(fault) => read.faults.push(fault.to_string()),
        }
        ControlFlow::Continue(())
    })?;
    Ok(Read { format: report.format, note: report.note.unwrap_or_default(), ..read })
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Read {
    try_read(name, None, bytes.as_ref()).unwrap()
}

/// The one posting of a file that has nothing wrong with it.
fn only(content: impl ToString) -> Posting {
    let mut read = read("saved", content.to_string());
    assert!(read.faults.is_empty() && read.postings.len() == 1, "{read:?}");
    read.postings.remove(0)
}

fn pay(min: f64, max: f64, currency: &str, period: PayPeriod) -> Option<StatedPay> {
    let currency = Some(currency.to_owned());
    Some(StatedPay { min: Some(min), max: Some(max), currency, period: Some(period) })
}

fn day(posting: &Posting) -> String {
    posting.posted_at.map(|at| at.strftime("%F").to_string()).unwrap_or_default()
}
