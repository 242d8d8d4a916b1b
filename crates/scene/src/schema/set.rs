//! The ground, and what stands or lies on it.

use muster_geom::check::{MAX_LENGTH_METRES, MAX_POLYGON_CORNERS};
use serde_json::Value;

use super::forms::*;

pub fn ground() -> Value {
    table(
        &[],
        [
            ("size", list_of(2..=2, size()), "A rectangle centred on the origin: [width, depth]."),
            ("outline", polygon(), "A polygon that does not cross itself."),
            ("map", text(), "A Moving AI tile map."),
            ("tile", number(0.01..=MAX_LENGTH_METRES), "The width of a map's tiles (1)."),
            ("level", text(), "A 3D level: .obj, .glb, .gltf or .navmesh."),
            ("up", choice(&["y", "z"]), "The axis that is up in the level's file (y)."),
            ("scale", number(1e-6..=1e6), "Metres for each of the level's units (1)."),
            ("leave_out", list(text()), "The nodes, objects or groups that are no part of it."),
            ("ceiling", coordinate(), "The z below which flyers keep."),
        ],
    )
}

pub fn polygon() -> Value {
    // The first corner may stand again at the end.
    list_of(3..=MAX_POLYGON_CORNERS + 1, point())
}

pub fn circle() -> Value {
    table(&["at", "radius"], [("at", point(), "Its centre."), ("radius", size(), "In metres.")])
}

pub fn rectangle() -> Value {
    table(
        &["at", "size"],
        [
            ("at", point(), "Its centre."),
            ("size", list_of(2..=2, size()), "[width, depth]."),
            ("angle", angle(), "How far it is turned anticlockwise (0)."),
        ],
    )
}

pub fn with_area(required: &[&str], keys: impl IntoIterator<Item = Key>) -> Value {
    let areas = [
        ("circle", named("circle"), "A disc."),
        ("box", named("box"), "A rectangle."),
        ("polygon", polygon(), "A polygon that does not cross itself."),
    ];
    with_one_of(
        &areas.each_ref().map(|area| area.0),
        table(required, areas.into_iter().chain(keys)),
    )
}

fn timed(keys: impl IntoIterator<Item = Key>) -> impl Iterator<Item = Key> {
    keys.into_iter().chain([
        ("from", time(), "When it comes (the start)."),
        ("until", time(), "When it goes (never)."),
    ])
}

pub fn obstacle() -> Value {
    let keys = [
        ("name", text(), "For edits, and in glTF and USD."),
        ("base", coordinate(), "The z of its foot (0)."),
        ("height", size(), "Walkers pass under what is above their heads (3)."),
    ];
    with_area(&[], timed(keys))
}

pub fn edit() -> Value {
    let keys = [("time", time(), "When it changes."), ("obstacle", text(), "Its name.")];
    with_area(&["time", "obstacle"], keys)
}

pub fn zone() -> Value {
    let keys = [
        ("cost", number(0.01..=1000.0), "Each metre in it counts as this many (1)."),
        ("closed_to", one_or_many(text()), "The groups for which it is an obstacle."),
    ];
    with_area(&[], timed(keys))
}

pub fn link() -> Value {
    let keys = [
        ("ends", list_of(2..=2, point()), "Its two points."),
        ("one_way", flag(), "Only from the first end to the second (false)."),
        ("cost", number(1.0..=1000.0), "Each metre of it counts as this many (1)."),
    ];
    table(&["ends"], timed(keys))
}
