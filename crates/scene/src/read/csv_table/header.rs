//! The row that names a table's columns.

use std::ops::Range;

use super::records;
use crate::Fault;
use crate::source::Source;

const MAX_TITLE_LINES: usize = 50;
const MAX_HEADER_BYTES: usize = 1 << 20;
/// Whether a `#` starts the line, and the delimiters: the likeliest headers come first, so that
/// neither a comment nor a title such as "Positions x and y" is taken for one.
const HEADER_STYLES: [(bool, &[u8]); 3] = [(false, b",;\t|"), (false, b" "), (true, b",;\t| ")];
const ACCEPTED_UNITS: [&str; 10] =
    ["", "m", "metre", "metres", "meter", "meters", "s", "sec", "seconds", "tiles"];

pub(super) struct CsvHeader {
    pub delimiter: u8,
    pub cells: Vec<String>,
    /// Where each column that was asked for and found stands, and its name.
    pub columns: Vec<(usize, &'static str)>,
    /// The byte of the text after the header.
    pub end: usize,
}

impl CsvHeader {
    pub fn find(
        source: &Source,
        required: &[&'static str],
        optional: &[&'static str],
    ) -> Result<Self, Fault> {
        let (delimiter, cells, bytes) = row_with(source, required)?;
        let mut columns = Vec::new();
        for &wanted in required.iter().chain(optional) {
            let mut found = (0..cells.len()).filter(|&column| names(&cells[column], wanted));
            let Some(column) = found.next() else { continue };
            if found.next().is_some() {
                let cause = format!("two columns are named `{wanted}`");
                return Err(source.fault(bytes, cause, "rename one"));
            }
            let unit = name_and_unit(&cells[column]).1;
            if !is_accepted_unit(unit) {
                let cause = format!("the column `{wanted}` is in `{unit}`");
                return Err(source.fault(bytes, cause, "convert it to metres or seconds"));
            }
            columns.push((column, wanted));
        }
        Ok(Self { delimiter, cells, columns, end: bytes.end })
    }

    /// Of a row's cells, those that were asked for, each with its column's name.
    pub fn pick<'a>(&self, cells: &'a [String]) -> impl Iterator<Item = (&'a str, &'static str)> {
        let cell = |column: usize| cells.get(column).map_or("", String::as_str);
        self.columns.iter().map(move |&(column, name)| (cell(column), name))
    }
}

/// The delimiter, cells and bytes of the row that names all the required columns.
fn row_with(source: &Source, required: &[&str]) -> Result<(u8, Vec<String>, Range<usize>), Fault> {
    let filled = source.lines().filter(|(line, _)| line.contains(char::is_alphanumeric));
    let lines: Vec<_> = filled.take(MAX_TITLE_LINES).collect();
    for (is_comment, delimiters) in HEADER_STYLES {
        for (line, bytes) in lines.iter().filter(|(line, _)| line.len() <= MAX_HEADER_BYTES) {
            for &delimiter in delimiters.iter().filter(|_| line.starts_with("# ") == is_comment) {
                let own = line.strip_prefix("# ").unwrap_or(line);
                let mut cells = records(own, 0, delimiter).next().unwrap_or_default().1;
                if delimiter == b' ' {
                    cells = with_units_joined(cells);
                }
                if required.iter().all(|wanted| cells.iter().any(|cell| names(cell, wanted))) {
                    return Ok((delimiter, cells, bytes.clone()));
                }
            }
        }
    }
    let remedy = format!("put a header row such as `{}` above the numbers", required.join(","));
    Err(source.fault(0..0, format!("no row names the columns {}", required.join(" and ")), remedy))
}

/// Between spaces, `x (m)` is still one cell.
fn with_units_joined(cells: Vec<String>) -> Vec<String> {
    cells.chunk_by(|_, next| next.starts_with(['(', '['])).map(<[String]>::concat).collect()
}

/// `Start X`, `startX` and `start-x (m)` all name `start_x`.
fn names(cell: &str, wanted: &str) -> bool {
    let letters = |text: &str| text.replace([' ', '_', '-', '.'], "").to_lowercase();
    let name = letters(name_and_unit(cell).0);
    name == letters(wanted) || (name == "t" && wanted == "time")
}

fn name_and_unit(cell: &str) -> (&str, &str) {
    let (name, unit) = cell.split_once(['(', '[']).unwrap_or((cell, ""));
    (name, unit.trim_end_matches([')', ']']))
}

/// Whether the cell names metres, seconds or no unit.
pub(super) fn is_accepted_unit(cell: &str) -> bool {
    let unit = cell.trim_matches(['(', ')', '[', ']', '-', ' ']);
    ACCEPTED_UNITS.iter().any(|own| unit.eq_ignore_ascii_case(own))
}
