//! Pairs of points to find paths between: a Moving AI `.scen` file, or a table.

use std::ops::Range;

use muster::TileMap;

use super::csv_table::{self, CsvRow};
use crate::Fault;
use crate::limits::MAX_TABLE_ROWS;
use crate::source::Source;

/// Each query's start and goal, with 2 or 3 numbers.
pub(crate) fn read(source: &Source, map: Option<&TileMap>) -> Result<Vec<[Vec<f64>; 2]>, Fault> {
    let is_version = |(line, _): &(&str, Range<usize>)| {
        let words: Vec<&str> = words(line).take(3).collect();
        matches!(words[..], [first, "1" | "1.0"] if first.eq_ignore_ascii_case("version"))
    };
    let filled = source.lines().filter(|(line, _)| words(line).next().is_some());
    let mut lines = filled.skip_while(|line| !is_version(line));
    let rows = match lines.next() {
        Some(_) => lines.take(MAX_TABLE_ROWS + 1).map(|line| scen_row(source, line, map)).collect(),
        None => csv_table::read(
            source,
            &["start_x", "start_y", "goal_x", "goal_y"],
            &["start_z", "goal_z"],
        ),
    }?;
    if rows.len() > MAX_TABLE_ROWS {
        let cause = format!("the file has more than {MAX_TABLE_ROWS} queries");
        return Err(Fault::new(&source.name, cause, "shorten it"));
    }
    let query = |row: CsvRow| match row.numbers[..] {
        [a, b, c, d] => Ok([vec![a, b], vec![c, d]]),
        [a, b, c, d, start_z, goal_z] => Ok([vec![a, b, start_z], vec![c, d, goal_z]]),
        _ => Err(source.fault(
            row.bytes,
            "only one of `start_z` and `goal_z` is given",
            "give both columns, or neither",
        )),
    };
    rows.into_iter().map(query).collect()
}

fn words(line: &str) -> impl DoubleEndedIterator<Item = &str> {
    line.split(|it: char| it.is_whitespace() || it == ';').filter(|word| !word.is_empty())
}

fn scen_row(
    source: &Source,
    (line, bytes): (&str, Range<usize>),
    map: Option<&TileMap>,
) -> Result<CsvRow, Fault> {
    // The map's name may have spaces in it, so the columns are counted from the end.
    let number = |word: &str| word.parse().ok().filter(|number: &f64| number.is_finite());
    match words(line).rev().skip(1).take(6).map_while(number).collect::<Vec<_>>()[..] {
        [goal_y, goal_x, start_y, start_x, height, width] => {
            let size = map.map(|map| [map.columns(), map.rows()].map(|side| side as f64));
            if let Some([columns, rows]) = size.filter(|&size| size != [width, height]) {
                let cause = format!(
                    "this query is for a map of {width} by {height} tiles, and the map has {columns} by {rows}"
                );
                return Err(source.fault(
                    bytes,
                    cause,
                    "give the map that the queries are for, at their size",
                ));
            }
            Ok(CsvRow { numbers: vec![start_x, start_y, goal_x, goal_y], bytes })
        }
        _ => {
            let remedy = "write `bucket map width height start_x start_y goal_x goal_y length`";
            Err(source.fault(bytes, "this is no query", remedy))
        }
    }
}
