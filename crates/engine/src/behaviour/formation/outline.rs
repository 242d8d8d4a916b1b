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
            let cut = |k: u32| min.x + (max.x - min.x) * f64::from(k) / count;
            let (rear, front) = (cut(k), cut(k + 1));
            let [a, b, c, d] = Bounds { min: dvec2(rear, min.y), max: dvec2(front, max.y) }.corners();
            [to_world(a), to_world(b), to_world(c), to_world(d)]
        };
        Outline::of_quads((0..count as u32).map(piece))
    }
}

impl Outline {
    pub fn of_quads(quads: impl Iterator<Item = [DVec2; 4]>) -> Self {
        let pieces: Vec<_> = quads.map(|quad| (quad, Bounds::of(quad))).collect();
        Self { bounds: pieces.iter().fold(Bounds::EMPTY, |all, piece| all.union(piece.1)), pieces }
    }

    /// Whether the two come nearer than `gap`, as far as lines along their sides can tell.
    #[inline]
    pub fn is_within(&self, gap: f64, other: &Self) -> bool {
        self.bounds.grown(gap).touches(other.bounds) && self.has_piece_within(gap, other)
    }

    fn has_piece_within(&self, gap: f64, other: &Self) -> bool {
        let is_near = |own: Bounds, theirs: Bounds| own.grown(gap).touches(theirs);
        self.pieces.iter().filter(|own| is_near(own.1, other.bounds)).any(|own| {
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
    let is_apart_along = |side: DVec2| {
        let shadow = |quad: &[DVec2; 4]| {
            Bounds::of(quad.iter().map(|at| dvec2(at.dot(side), at.dot(side.perp()))))
        };
        let (own, theirs) = (shadow(quads[0]), shadow(quads[1]));
        (own.min - theirs.max).max(theirs.min - own.max).max_element() >= gap
    };
    quads.iter().any(|quad| {
        (0..2).any(|k| (quad[k + 1] - quad[k]).try_normalize().is_some_and(is_apart_along))
    })
}
