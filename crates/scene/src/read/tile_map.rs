//! Tile maps in the Moving AI format.

use muster::TileMap;

use crate::Fault;
use crate::source::Source;

const HEADER_REMEDY: &str =
    "start the file with the lines `type octile`, `height H`, `width W` and `map`";

pub(crate) fn read(source: &Source) -> Result<TileMap, Fault> {
    let trimmed = source.lines().map(|(line, bytes)| (line.trim(), bytes));
    let mut lines = trimmed.filter(|(line, _)| !line.is_empty());
    let (mut width, mut height, mut is_title) = (None, None, true);
    let start = loop {
        let (line, bytes) = lines
            .next()
            .ok_or_else(|| source.fault(0..0, "the line `map` is missing", HEADER_REMEDY))?;
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let number = || {
            let count = rest
                .trim()
                .parse()
                .ok()
                .filter(|count| (1..=TileMap::LONGEST_SIDE).contains(count));
            let remedy = format!("give a whole number from 1 to {}", TileMap::LONGEST_SIDE);
            count.ok_or_else(|| {
                source.fault(bytes.clone(), format!("the map cannot have this {word}"), remedy)
            })
        };
        match word.trim_end_matches(':').to_lowercase().as_str() {
            "type" if rest.trim().eq_ignore_ascii_case("octile") => is_title = false,
            "type" => {
                let cause =
                    format!("the map is of the type `{}`, and Muster reads `octile`", rest.trim());
                return Err(source.fault(
                    bytes,
                    cause,
                    "if its tiles are squares, write `type octile`",
                ));
            }
            "width" => width = Some(number()?),
            "height" => height = Some(number()?),
            "map" if rest.is_empty() => break bytes,
            _ if word.starts_with('#') || (is_title && width.or(height).is_none()) => {}
            _ => {
                return Err(source.fault(
                    bytes,
                    "this is not a line of a Moving AI map's header",
                    HEADER_REMEDY,
                ));
            }
        }
    };
    let (Some(width), Some(height)) = (width, height) else {
        return Err(source.fault(start, "the header lacks the width or the height", HEADER_REMEDY));
    };
    let mut rows = Vec::new();
    for (line, bytes) in lines {
        if let Some(column) = line.find(|tile: char| !tile.is_ascii_graphic()) {
            let remedy = "write `.` for a free tile and `@` for a blocked one";
            return Err(source.fault(
                bytes.start + column..bytes.start + column + 1,
                "this is no tile",
                remedy,
            ));
        }
        if line.len() != width {
            let cause = format!("this row has {} tiles, but the width is {width}", line.len());
            return Err(source.fault(bytes, cause, "mend the row, or the header"));
        }
        if rows.len() == height {
            let cause = format!("this row is one too many for the height of {height}");
            return Err(source.fault(bytes, cause, "remove it, or mend the header"));
        }
        rows.push(line.as_bytes());
    }
    if rows.len() != height {
        let cause = format!("{} rows follow, but the height is {height}", rows.len());
        return Err(source.fault(start, cause, "check that the file is whole, or mend the header"));
    }
    TileMap::new(width, height, |column, row| {
        b".GS".contains(&rows[height - 1 - row][column].to_ascii_uppercase())
    })
    .map_err(|invalid| source.fault(start, invalid.cause(), invalid.remedy()))
}
