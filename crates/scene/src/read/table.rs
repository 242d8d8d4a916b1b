//! Tables of numbers, as a program or a spreadsheet saves them.

use std::ops::Range;

use crate::Fault;
use crate::source::Source;

const DELIMITERS: [u8; 5] = *b",;\t| ";
/// The header may stand below this many lines of title.
const MOST_TITLE_LINES: usize = 50;

pub(crate) struct Row {
    /// One for each column that was asked for and found, in that order.
    pub numbers: Vec<f64>,
    pub bytes: Range<usize>,
}

/// Reads the `required` columns and those of the `optional` ones that the header names.
pub(crate) fn read(
    source: &Source,
    required: &[&str],
    optional: &[&str],
) -> Result<Vec<Row>, Fault> {
    let header = source.lines().take(MOST_TITLE_LINES).find_map(|(line, bytes)| {
        DELIMITERS.into_iter().find_map(|delimiter| {
            let names: Vec<String> =
                cells(line, delimiter).next()?.1.iter().map(|name| name.to_lowercase()).collect();
            required
                .iter()
                .all(|wanted| names.iter().any(|name| name == wanted))
                .then(|| (delimiter, names, bytes.clone()))
        })
    });
    let Some((delimiter, names, header)) = header else {
        let remedy = format!("put a header row such as `{}` above the numbers", required.join(","));
        return Err(source.fault(
            0..0,
            format!("no row names the columns {}", required.join(" and ")),
            remedy,
        ));
    };
    let mut columns = Vec::new();
    for &wanted in required.iter().chain(optional) {
        let mut found = (0..names.len()).filter(|&column| names[column] == wanted);
        columns.extend(found.next().map(|column| (column, wanted)));
        if found.next().is_some() {
            return Err(source.fault(
                header,
                format!("two columns are named `{wanted}`"),
                "rename one",
            ));
        }
    }
    let filled = |cells: &[String]| {
        cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    };
    let body = cells(&source.text[header.end..], delimiter);
    let rows = body.filter(|(_, cells)| filled(cells) > 0 && !is_comment(&cells[0])).map(
        |(bytes, cells)| {
            let bytes = header.end + bytes.start..header.end + bytes.end;
            if filled(&cells) > names.len() {
                let cause = format!(
                    "this row has {} cells, but the header has {}",
                    filled(&cells),
                    names.len()
                );
                return Err(source.fault(
                    bytes,
                    cause,
                    "write decimals with a point, or separate the cells with `;`",
                ));
            }
            let number = |&(column, name): &(usize, &str)| {
                let cell = cells.get(column).map_or("", String::as_str);
                let number = cell
                    .replace(',', ".")
                    .replace('−', "-")
                    .parse()
                    .ok()
                    .filter(|n: &f64| n.is_finite());
                let cause = || format!("`{cell}` in the column `{name}` is not a number");
                number.ok_or_else(|| {
                    source.fault(bytes.clone(), cause(), "write a plain number, such as 12.5")
                })
            };
            Ok(Row { numbers: columns.iter().map(number).collect::<Result<_, _>>()?, bytes })
        },
    );
    rows.collect()
}

/// Each record's bytes and trimmed cells.
fn cells(text: &str, delimiter: u8) -> impl Iterator<Item = (Range<usize>, Vec<String>)> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    reader.into_records().map_while(Result::ok).map(move |record| {
        let rest = text
            .get(record.position().map_or(0, |at| at.byte() as usize)..)
            .unwrap_or("")
            .trim_start_matches('\n');
        let start = text.len() - rest.len();
        let cells = record.iter().filter(|cell| delimiter != b' ' || !cell.is_empty());
        let cells = cells.map(|cell| cell.trim().trim_matches('"').to_owned()).collect();
        (start..start + rest.find('\n').unwrap_or(rest.len()), cells)
    })
}

/// A spreadsheet's error, such as `#N/A`, is no comment.
fn is_comment(first_cell: &str) -> bool {
    first_cell == "#" || first_cell.starts_with("# ")
}
