//! `[ground]`.

use muster::{Ground, Point};

use super::entry::Entry;
use super::tile_map;
use crate::{Fault, Resolver};

const FORMS: &[&str] = &["size", "outline", "map"];

pub(super) fn read(table: Entry<'_>, resolver: &dyn Resolver) -> Result<Ground, Fault> {
    table.allow("the ground", &[FORMS, &["tile"]])?;
    match (table.one_of(FORMS)?, table.get("tile")) {
        (Some(("map", name)), tile) => {
            let tile = tile.map_or(Ok(1.0), Entry::parse)?;
            Ok(Ground::map(tile_map::read(&name.open(resolver)?)?, tile))
        }
        (_, Some(tile)) => {
            Err(tile.fault("only a `map` has a `tile`", "remove it, or name a `map`"))
        }
        (Some(("size", size)), _) => match size.parse::<Vec<f64>>()?[..] {
            [width, depth] => Ok(Ground::size(width, depth)),
            _ => Err(size.fault("a size has 2 numbers", "write `size = [width, depth]`")),
        },
        (Some((_, outline)), _) => Ok(Ground::outline(outline.parse::<Vec<Point>>()?)),
        (None, _) => Ok(Ground::endless()),
    }
}
