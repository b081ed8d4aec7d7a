//! Standard output, which `println!` would panic on once its reader has gone.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;

pub fn line(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout().lock(), "{text}")
}

pub fn json_line(value: &impl Serialize) -> io::Result<()> {
    line(serde_json::to_string(value)?)
}

/// Columns under their headings.
pub fn table<const N: usize>(headings: [&str; N], rows: Vec<[String; N]>) -> io::Result<()> {
    let rows = [vec![headings.map(str::to_owned)], rows].concat();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: [usize; N] = std::array::from_fn(|column| width(column).unwrap_or_default());
    rows.iter().try_for_each(|row| {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  "));
        line(plain(cells.collect::<String>().trim_end()))
    })
}

/// Text from a file or a board, made unable to steer a terminal.
pub fn plain(text: impl Display) -> String {
    text.to_string().replace(char::is_control, " ")
}

pub fn is_closed(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
