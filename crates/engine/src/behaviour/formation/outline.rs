//! The ground that a formation covers at one moment.

use muster_geom::{Area, Bounds, DVec2, dvec2, plane};
use serde::{Deserialize, Serialize};

use super::frame::Formation;
use super::trajectory::FrameState;

/// A formation that flows through a tube is covered by pieces of about this length.
const PIECE_LENGTH_SPACINGS: f64 = 3.0;
const MAX_PIECES: f64 = 24.0;

/// Convex pieces that hold all of a formation's slots.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Outline {
    pieces: Vec<([DVec2; 4], Bounds)>,
    pub bounds: Bounds,
}

impl Formation {
    /// Where a box in the formation's own coordinates lies in this frame.
    pub(super) fn outline(&self, frame: FrameState, Bounds { min, max }: Bounds) -> Outline {
        let to_world = self.slot_to_world(frame);
        let count = ((max.x - min.x) / (PIECE_LENGTH_SPACINGS * self.layout.spacing))
            .ceil()
            .clamp(1.0, MAX_PIECES);
        let count = if frame.flow > 0.0 { count } else { 1.0 };
        let piece = |k: u32| {
            let [rear, front] = [k, k + 1].map(|k| min.x + (max.x - min.x) * f64::from(k) / count);
            let corners = Bounds { min: dvec2(rear, min.y), max: dvec2(front, max.y) }
                .corners()
                .map(to_world);
            (corners, Bounds::of(corners))
        };
        let pieces: Vec<_> = (0..count as u32).map(piece).collect();
        Outline {
            bounds: pieces.iter().fold(Bounds::EMPTY, |all, piece| all.union(piece.1)),
            pieces,
        }
    }
}

impl Outline {
    /// Whether the two come nearer than `gap`, as far as lines along their sides can tell.
    pub fn is_within(&self, gap: f64, other: &Self) -> bool {
        let is_near = |own: Bounds, theirs: Bounds| own.grown(gap).touches(theirs);
        is_near(self.bounds, other.bounds)
            && self.pieces.iter().filter(|own| is_near(own.1, other.bounds)).any(|own| {
                other
                    .pieces
                    .iter()
                    .any(|theirs| is_near(own.1, theirs.1) && !are_apart([&own.0, &theirs.0], gap))
            })
    }

    pub fn areas(&self) -> impl Iterator<Item = Area> {
        self.pieces.iter().map(|piece| Area::polygon(piece.0)).filter(|area| area.check().is_ok())
    }

    pub fn encloses(&self, point: DVec2) -> bool {
        self.pieces.iter().any(|piece| plane::encloses(&piece.0, point))
    }
}

/// The separating axis test.
fn are_apart(quads: [&[DVec2; 4]; 2], gap: f64) -> bool {
    let sides = quads.into_iter().flat_map(|quad| [quad[1] - quad[0], quad[2] - quad[1]]);
    sides.filter_map(DVec2::try_normalize).flat_map(|side| [side, side.perp()]).any(|axis| {
        let [own, theirs] =
            quads.map(|quad| Bounds::of(quad.map(|corner| DVec2::splat(corner.dot(axis)))));
        (own.min.x - theirs.max.x).max(theirs.min.x - own.max.x) >= gap
    })
}
