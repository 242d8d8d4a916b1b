//! Pairs of points to find ways between: a Moving AI `.scen` file, or a table.

use super::table;
use crate::Fault;
use crate::source::Source;

/// Each query's start and goal, with 2 or 3 numbers.
pub(crate) fn read(source: &Source) -> Result<Vec<[Vec<f64>; 2]>, Fault> {
    let mut lines = source.lines().filter(|(line, _)| !line.trim().is_empty()).peekable();
    if lines.next_if(|(line, _)| line.trim().to_lowercase().starts_with("version")).is_none() {
        return from_table(source);
    }
    let query = |(line, bytes): (&str, _)| {
        // The map's name may have spaces in it, so the columns are counted from the end.
        let numbers: Vec<f64> =
            line.split_whitespace().rev().take(5).map_while(|word| word.parse().ok()).collect();
        let [_, goal_y, goal_x, start_y, start_x] = numbers[..] else {
            return Err(source.fault(
                bytes,
                "this is no query",
                "write `bucket map width height start_x start_y goal_x goal_y length`",
            ));
        };
        Ok([vec![start_x, start_y], vec![goal_x, goal_y]])
    };
    lines.map(query).collect()
}

fn from_table(source: &Source) -> Result<Vec<[Vec<f64>; 2]>, Fault> {
    let rows =
        table::read(source, &["start_x", "start_y", "goal_x", "goal_y"], &["start_z", "goal_z"])?;
    let query = |row: table::Row| match row.numbers[..] {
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
