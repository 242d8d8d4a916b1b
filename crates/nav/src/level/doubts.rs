//! What looks like a mistake in a level's export.

use muster_geom::{DVec3, Invalid};

use super::{Triangle, box_round, normal_of};

/// A level looks like centimetres if it is wider than this, taller than this, and nine in ten of its
/// triangles have no side shorter than this.
const WIDE: f64 = 400.0;
const TALL: f64 = 150.0;
const COARSE: f64 = 5.0;
/// Nothing but centimetres makes a level wider than this, however flat.
const VAST: f64 = 2000.0;

/// Something about a level that its maker should hear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Doubt {
    /// This many triangles had no area, or a corner that is not a number, and were skipped.
    Degenerate(usize),
    /// This many lay far from the rest, and were skipped.
    Stray(usize),
    /// It is so large and coarse that it seems to be in centimetres.
    Centimetres,
    /// It seems to stand on its side.
    WrongAxis,
    /// Its floors face down.
    InsideOut,
}

impl Doubt {
    /// The doubt in words, with its remedy.
    pub fn explained(self) -> Invalid {
        let skipped = |count: usize, why: &str| {
            format!("{count} of the level's triangles {why}, and are skipped")
        };
        match self {
            Self::Degenerate(count) => Invalid::new(
                "level",
                skipped(count, "have no area"),
                "merge its vertices by distance before the export",
            ),
            Self::Stray(count) => Invalid::new(
                "level",
                skipped(count, "lie far from the rest"),
                "delete them, or leave their node out",
            ),
            Self::Centimetres => Invalid::new(
                "level",
                "the level seems to be in centimetres",
                "give it a `scale` of 0.01, or of 1 if these are metres",
            ),
            Self::WrongAxis => Invalid::new(
                "level",
                "the level seems to have the wrong axis up: its floors stand upright",
                "name the other axis as `up`: `y` or `z`",
            ),
            Self::InsideOut => Invalid::new(
                "level",
                "the level's floors face down",
                "flip its normals before the export",
            ),
        }
    }
}

pub(super) fn about(triangles: &[Triangle]) -> Vec<Doubt> {
    let [min, max] = box_round(triangles);
    let size = max - min;
    let shortest_side =
        |[a, b, c]: &Triangle| a.distance(*b).min(b.distance(*c)).min(c.distance(*a));
    let is_coarse = 10
        * triangles.iter().filter(|triangle| shortest_side(triangle) < COARSE).count()
        <= triangles.len();
    let is_large =
        size.max_element() > VAST || (size.max_element() > WIDE && size.min_element() > TALL);
    let normals: Vec<(DVec3, f64)> =
        triangles.iter().map(normal_of).map(|normal| (normal, normal.length())).collect();
    let facing = |way: DVec3| -> f64 {
        normals
            .iter()
            .map(|&(normal, area)| if normal.dot(way) > 0.7 * area { area } else { 0.0 })
            .sum()
    };
    let up = facing(DVec3::Z);
    // A level that lies on its side is thin along y, and shows the sky its walls.
    let is_on_its_side = size.y < size.z / 2.0
        && size.y < size.x / 2.0
        && facing(DVec3::Y).max(facing(DVec3::NEG_Y)) > 1.2 * up;
    let is_inside_out = !is_on_its_side && facing(DVec3::NEG_Z) > 10.0 * up;
    let doubts = [
        (is_large && is_coarse, Doubt::Centimetres),
        (is_on_its_side, Doubt::WrongAxis),
        (is_inside_out, Doubt::InsideOut),
    ];
    doubts.into_iter().filter_map(|(holds, doubt)| holds.then_some(doubt)).collect()
}
