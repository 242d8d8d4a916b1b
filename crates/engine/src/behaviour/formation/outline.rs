//! The ground that a formation covers at one moment.

use muster_geom::order::lesser;
use muster_geom::{Area, Bounds, DVec2, dvec2, plane};
use serde::{Deserialize, Serialize};

use super::frame::Formation;
use super::trajectory::FrameState;

/// A formation that flows through a tube is covered by pieces of about this length.
const PIECE_LENGTH_SPACINGS: f64 = 3.0;
const MAX_PIECES: f64 = 24.0;

type Piece = ([DVec2; 4], Bounds);

/// Convex pieces that hold all of a formation's slots.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Outline {
    /// Most outlines have only this piece, which then needs no memory of its own.
    first: Piece,
    later: Vec<Piece>,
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
            let [a, b, c, d] =
                Bounds { min: dvec2(rear, min.y), max: dvec2(front, max.y) }.corners();
            [to_world(a), to_world(b), to_world(c), to_world(d)]
        };
        Outline::of_quads((0..count as u32).map(piece))
    }
}

impl Outline {
    pub fn of_quads(quads: impl Iterator<Item = [DVec2; 4]>) -> Self {
        let mut pieces = quads.map(|quad| (quad, Bounds::of(quad)));
        let first = pieces.next().unwrap_or(([DVec2::ZERO; 4], Bounds::EMPTY));
        let later: Vec<Piece> = pieces.collect();
        Self { bounds: later.iter().fold(first.1, |all, piece| all.union(piece.1)), first, later }
    }

    fn pieces(&self) -> impl Iterator<Item = &Piece> {
        std::iter::once(&self.first).chain(&self.later)
    }

    /// Whether the two come nearer than `gap`, as far as lines along their sides can tell.
    #[inline]
    pub fn is_within(&self, gap: f64, other: &Self) -> bool {
        self.bounds.grown(gap).touches(other.bounds) && self.has_piece_within(gap, other)
    }

    fn has_piece_within(&self, gap: f64, other: &Self) -> bool {
        if self.later.is_empty() && other.later.is_empty() {
            return !are_apart([&self.first.0, &other.first.0], gap);
        }
        let is_near = |own: Bounds, theirs: Bounds| own.grown(gap).touches(theirs);
        self.pieces().filter(|own| is_near(own.1, other.bounds)).any(|own| {
            other
                .pieces()
                .any(|theirs| is_near(own.1, theirs.1) && !are_apart([&own.0, &theirs.0], gap))
        })
    }

    pub fn areas(&self) -> impl Iterator<Item = Area> {
        self.pieces().map(|piece| Area::polygon(piece.0)).filter(|area| area.check().is_ok())
    }

    pub fn encloses(&self, point: DVec2) -> bool {
        self.pieces().any(|piece| plane::encloses(&piece.0, point))
    }
}

/// The separating axis test.
fn are_apart(quads: [&[DVec2; 4]; 2], gap: f64) -> bool {
    // No shadows are farther apart than any two of the corners are.
    let squares =
        quads[0].iter().flat_map(|own| quads[1].iter().map(|theirs| own.distance_squared(*theirs)));
    if squares.fold(f64::INFINITY, lesser) < 0.999 * gap * gap.abs() {
        return false;
    }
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
