//! `[ground]`.

use muster::{Ground, Point};

use super::entry::Entry;
use super::level::{self, LevelOptions};
use super::tile_map;
use crate::limits::MAX_FILE_MEGABYTES;
use crate::{Fault, Resolver};

const FORMS: &[&str] = &["size", "outline", "map", "level"];
/// Each of these keys, and the form that it goes with.
const EXTRAS: [(&str, &str); 4] =
    [("tile", "map"), ("up", "level"), ("scale", "level"), ("leave_out", "level")];

pub(super) fn read(
    table: Entry<'_>,
    resolver: &dyn Resolver,
    warnings: &mut Vec<Fault>,
) -> Result<Ground, Fault> {
    let extras = EXTRAS.map(|(key, _)| key);
    table.allow("the ground", &[FORMS, &extras, &["ceiling"]])?;
    for (key, form) in EXTRAS.into_iter().filter(|(_, form)| table.get(form).is_none()) {
        if let Some(entry) = table.get(key) {
            return Err(entry.fault(
                format!("only a `{form}` has `{key}`"),
                format!("remove it, or name a `{form}`"),
            ));
        }
    }
    let ground = match table.one_of(FORMS)? {
        Some(("map", name)) => {
            let tile = table.optional("tile")?.unwrap_or(1.0);
            Ok(Ground::map(tile_map::read(&name.open(resolver)?)?, tile))
        }
        Some(("level", name)) => {
            let options: LevelOptions = table.parse_where(|key| extras.contains(&key))?;
            let level = level::read(
                &name.bytes(resolver, MAX_FILE_MEGABYTES)?,
                &name.parse::<String>()?,
                resolver,
                &options,
            );
            let (level, doubts) = level.map_err(|invalid| table.blame(invalid))?;
            warnings.extend(doubts.into_iter().map(|doubt| table.blame(doubt)));
            Ok(Ground::level(resolver.baked(level)))
        }
        Some(("size", size)) => match size.parse::<Vec<f64>>()?[..] {
            [width, depth] => Ok(Ground::size(width, depth)),
            _ => Err(size.fault("a size has 2 numbers", "write `size = [width, depth]`")),
        },
        Some((_, outline)) => Ok(Ground::outline(outline.parse::<Vec<Point>>()?)),
        None => Ok(Ground::endless()),
    };
    table.get("ceiling").into_iter().try_fold(ground?, |ground, z| Ok(ground.ceiling(z.parse()?)))
}
