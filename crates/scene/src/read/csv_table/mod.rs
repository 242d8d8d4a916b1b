//! Tables of numbers, as a program, a spreadsheet or a person saves them.

mod header;
mod numbers;

use std::ops::Range;

use muster::Point;
use muster_geom::check;

use self::header::{CsvHeader, is_accepted_unit};
use self::numbers::{MarkUsage, ParsedNumber};
use crate::Fault;
use crate::limits::MAX_TABLE_ROWS;
use crate::source::Source;

/// A row with one of these words in a cell sums up other rows.
const SUMMARY_WORDS: [&str; 7] =
    ["total", "totals", "subtotal", "grand total", "sum", "average", "mean"];

/// As many as a spreadsheet has. Further columns are ignored.
const MAX_COLUMNS: usize = 16_384;

pub(crate) struct CsvRow {
    /// One number for each column that was asked for and found, in that order.
    pub numbers: Vec<f64>,
    pub bytes: Range<usize>,
}

/// Reads the `required` columns and those of the `optional` ones that the header names.
pub(crate) fn read(
    source: &Source,
    required: &[&'static str],
    optional: &[&'static str],
) -> Result<Vec<CsvRow>, Fault> {
    let header = CsvHeader::find(source, required, optional)?;
    let (mut rows, mut mark_usage, mut ambiguous) = (Vec::new(), MarkUsage::default(), Vec::new());
    for (bytes, cells) in records(&source.text, header.end, header.delimiter) {
        let fault = |cause: String, remedy: &str| source.fault(bytes.clone(), cause, remedy);
        check_shape(&source.text[bytes.clone()], &cells, &header)
            .map_err(|(cause, remedy)| fault(cause, remedy))?;
        if !holds_data(&cells, &header, rows.is_empty()) {
            continue;
        }
        if rows.len() == MAX_TABLE_ROWS {
            return Err(fault(
                format!("the table has more than {MAX_TABLE_ROWS} rows"),
                "shorten it",
            ));
        }
        let mut numbers = Vec::with_capacity(header.columns.len());
        for (cell, name) in header.pick(&cells) {
            let Some(parsed) = ParsedNumber::of(cell) else {
                let cause = match cell {
                    "" => format!("the column `{name}` is empty in this row"),
                    _ => format!("`{cell}` in the column `{name}` is not a number"),
                };
                return Err(fault(
                    cause,
                    "write a plain number of metres or seconds, such as 12.5",
                ));
            };
            mark_usage.note(parsed);
            if parsed.is_ambiguous() {
                ambiguous.push((rows.len(), numbers.len(), parsed));
            }
            numbers.push(parsed.value);
        }
        rows.push(CsvRow { numbers, bytes });
    }
    for (row, column, parsed) in ambiguous {
        let CsvRow { numbers, bytes } = &mut rows[row];
        numbers[column] =
            mark_usage.disambiguate(parsed, header.delimiter).map_err(|[small, large]| {
                let name = header.columns[column].1;
                let cause =
                    format!("the number in the column `{name}` can mean {small} or {large}");
                let remedy = "save the table with one decimal mark, and none between thousands";
                source.fault(bytes.clone(), cause, remedy)
            })?;
    }
    Ok(rows)
}

/// The columns `x`, `y` and perhaps `z`.
pub(crate) fn points(source: &Source) -> Result<Vec<Point>, Fault> {
    let point = |row: CsvRow| point(source, &row.numbers, row.bytes);
    read(source, &["x", "y"], &["z"])?.into_iter().map(point).collect()
}

/// The point of 2 or 3 numbers that stand at these bytes.
pub(crate) fn point(source: &Source, numbers: &[f64], bytes: Range<usize>) -> Result<Point, Fault> {
    let point = Point::on([numbers[0], numbers[1]].into(), numbers.get(2).copied());
    check::point("coordinate", point)
        .map_err(|invalid| source.fault(bytes, invalid.cause(), invalid.remedy()))?;
    Ok(point)
}

/// The columns `time`, `x` and `y`.
pub(crate) fn track(source: &Source) -> Result<Vec<[f64; 3]>, Fault> {
    let mut before = f64::NEG_INFINITY;
    let key = |CsvRow { numbers, bytes }| {
        let (time, at) = (numbers[0], point(source, &numbers[1..], bytes.clone())?);
        if time <= std::mem::replace(&mut before, time) {
            let cause = format!("the time {time} does not come after that of the row above");
            return Err(source.fault(bytes, cause, "sort the rows by time, and give each its own"));
        }
        Ok([time, at.x(), at.y()])
    };
    read(source, &["time", "x", "y"], &[])?.into_iter().map(key).collect()
}

/// Refuses a row whose cells cannot be told apart as they were meant.
fn check_shape(
    text: &str,
    cells: &[String],
    header: &CsvHeader,
) -> Result<(), (String, &'static str)> {
    if text.contains('\n') && text.matches('"').count() % 2 == 1 {
        return Err(("a quote in this row is never closed".into(), "close it, or remove it"));
    }
    let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    if filled > header.cells.len() && !is_comment(&cells[0]) {
        let cause =
            format!("this row has {filled} cells, but the header has {}", header.cells.len());
        return Err((cause, "write decimals with a point, or separate the cells with `;`"));
    }
    Ok(())
}

/// False for an empty row, a comment, a sum, a repeated header, or the units under the header.
fn holds_data(cells: &[String], header: &CsvHeader, is_first: bool) -> bool {
    let is_summary = |cell: &String| {
        SUMMARY_WORDS.iter().any(|word| cell.trim_end_matches(':').eq_ignore_ascii_case(word))
    };
    !(cells.iter().all(String::is_empty)
        || is_comment(&cells[0])
        || cells.iter().any(is_summary)
        || cells == header.cells
        || (is_first && header.pick(cells).all(|(cell, _)| is_accepted_unit(cell))))
}

/// A spreadsheet's error, such as `#N/A`, is no comment.
fn is_comment(first_cell: &str) -> bool {
    first_cell == "#" || first_cell.starts_with("# ") || first_cell.starts_with("```")
}

/// From this byte of the text on, each record's bytes and trimmed cells.
fn records(
    text: &str,
    start: usize,
    delimiter: u8,
) -> impl Iterator<Item = (Range<usize>, Vec<String>)> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(&text.as_bytes()[start..]);
    let mut record = csv::StringRecord::new();
    std::iter::from_fn(move || {
        let from = start + reader.position().byte() as usize;
        reader.read_record(&mut record).ok().filter(|&is_read| is_read)?;
        let taken = text.get(from..start + reader.position().byte() as usize)?;
        let own = taken.trim_start_matches('\n');
        let from = from + taken.len() - own.len();
        let cells = record.iter().filter(|cell| delimiter != b' ' || !cell.is_empty());
        let cells = cells.take(MAX_COLUMNS).map(|cell| cell.trim().trim_matches('"').to_owned());
        Some((from..from + own.trim_end_matches('\n').len(), cells.collect()))
    })
}
