//! The floors of a level within one tile: the parts of the surface that are connected inside the
//! tile.
//!
//! A floor is carved as if it were flat, so it must not lie over itself. A tile is split until no
//! floor does.

use std::sync::Arc;

use muster_geom::{Bounds, DVec2, plane};

use crate::level::{Floor, SurfaceTile};

/// Rings that come this near to each other count as touching.
const TOUCH_TOLERANCE_METRES: f64 = 0.002;

/// `tile` lies within the surface's tile.
pub(super) fn within(tile: Bounds, surface: &Arc<SurfaceTile>) -> Vec<Floor> {
    let mut unclaimed = surface.patches_near(tile);
    unclaimed.retain(|&patch| touch(&surface.patch(patch).ring, &tile.corners()));
    let mut floors = Vec::new();
    while let Some(seed) = unclaimed.pop() {
        let (mut floor, mut done) = (vec![seed], 0);
        while let Some(patch) = floor.get(done).map(|&patch| surface.patch(patch)) {
            done += 1;
            for ((a, b), beyond) in plane::edges(&patch.ring).zip(&patch.beyond) {
                let index = beyond
                    .filter(|_| tile.meets(a, b))
                    .and_then(|other| unclaimed.binary_search(&other).ok());
                floor.extend(index.map(|index| unclaimed.remove(index)));
            }
        }
        floor.sort_unstable();
        floors.push(Floor::new(surface, floor));
    }
    floors
}

pub(super) fn lies_over_itself(floor: &Floor, climb: f64) -> bool {
    let patches: Vec<_> = floor.patches().collect();
    patches.iter().enumerate().any(|(index, upper)| {
        patches[..index].iter().any(|lower| {
            let heights = upper.ring.iter().zip(&upper.heights);
            let mut pairs =
                heights.flat_map(|a| lower.ring.iter().zip(&lower.heights).map(move |b| (a, b)));
            touch(&upper.ring, &lower.ring)
                && !pairs.any(|(a, b)| a.0 == b.0 && (a.1 - b.1).abs() <= climb)
        })
    })
}

/// Whether two convex, anticlockwise rings share a point, or nearly.
fn touch(first: &[DVec2], second: &[DVec2]) -> bool {
    let has_separating_edge = |ring, other: &[DVec2]| {
        plane::edges(ring).any(|(a, b)| {
            other.iter().all(|&corner| {
                (b - a).perp_dot(corner - a) < -TOUCH_TOLERANCE_METRES * (b - a).abs().element_sum()
            })
        })
    };
    !has_separating_edge(first, second) && !has_separating_edge(second, first)
}
