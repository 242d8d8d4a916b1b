//! Detects likely mistakes in a level's export.

use muster_geom::{DVec3, Invalid};

use super::{Triangle, bounding_box, normal_of};

/// A level seems to be in centimetres if it is both large and coarse. It is large if its box
/// exceeds these sizes along its longest and its shortest axis.
const LARGE_LONGEST_AXIS_METRES: f64 = 400.0;
const LARGE_SHORTEST_AXIS_METRES: f64 = 150.0;
/// A level is coarse if nine in ten of its triangles have no side shorter than this.
const COARSE_SIDE_METRES: f64 = 5.0;
/// A level this long is large, however flat it is.
const VAST_LONGEST_AXIS_METRES: f64 = 2000.0;

/// A likely mistake in a level, to be reported to its author.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Doubt {
    /// This many triangles had no area, or a corner that is not a number, and were skipped.
    Degenerate(usize),
    /// This many triangles lay far from the rest, and were skipped.
    Stray(usize),
    /// The level is so large and coarse that it seems to be in centimetres.
    Centimetres,
    /// The level seems to lie on its side.
    WrongAxis,
    /// The level's floors face down.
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

pub(super) fn find(triangles: &[Triangle]) -> Vec<Doubt> {
    let [min, max] = bounding_box(triangles);
    let size = max - min;
    let shortest_side =
        |[a, b, c]: &Triangle| a.distance(*b).min(b.distance(*c)).min(c.distance(*a));
    let is_coarse = 10
        * triangles.iter().filter(|triangle| shortest_side(triangle) < COARSE_SIDE_METRES).count()
        <= triangles.len();
    let is_large = size.max_element() > VAST_LONGEST_AXIS_METRES
        || (size.max_element() > LARGE_LONGEST_AXIS_METRES
            && size.min_element() > LARGE_SHORTEST_AXIS_METRES);
    let normals: Vec<(DVec3, f64)> =
        triangles.iter().map(normal_of).map(|normal| (normal, normal.length())).collect();
    let area_facing = |direction: DVec3| -> f64 {
        normals
            .iter()
            .map(|&(normal, area)| if normal.dot(direction) > 0.7 * area { area } else { 0.0 })
            .sum()
    };
    let up = area_facing(DVec3::Z);
    // A level that lies on its side is thin along y, and its floors face along y.
    let is_on_its_side = size.y < size.z / 2.0
        && size.y < size.x / 2.0
        && area_facing(DVec3::Y).max(area_facing(DVec3::NEG_Y)) > 1.2 * up;
    let is_inside_out = !is_on_its_side && area_facing(DVec3::NEG_Z) > 10.0 * up;
    let doubts = [
        (is_large && is_coarse, Doubt::Centimetres),
        (is_on_its_side, Doubt::WrongAxis),
        (is_inside_out, Doubt::InsideOut),
    ];
    doubts.into_iter().filter_map(|(holds, doubt)| holds.then_some(doubt)).collect()
}
