//! Boxes within boxes, for finding the nearest piece.

use muster_geom::{DVec3, check};

use super::Gap;
use super::piece::Piece;

const PIECES_PER_LEAF: usize = 4;

/// A node halves its pieces. Its children are at twice its index, plus one and plus two.
#[derive(Clone, Debug, Default)]
pub(super) struct Tree {
    boxes: Vec<[DVec3; 2]>,
    pieces: Vec<Piece>,
}

impl Tree {
    pub fn of(pieces: Vec<Piece>) -> Self {
        let mut boxed: Vec<_> = pieces.into_iter().map(|piece| (piece.bounds(), piece)).collect();
        let mut boxes = Vec::new();
        if !boxed.is_empty() {
            split(0, &mut boxed, &mut boxes);
        }
        Self { boxes, pieces: boxed.into_iter().map(|(_, piece)| piece).collect() }
    }

    /// The box round all pieces, if there are any.
    pub fn bounds(&self) -> Option<[DVec3; 2]> {
        self.boxes.first().copied()
    }

    /// `best`, or the gap to a piece that is nearer.
    #[inline]
    pub fn nearest(&self, point: DVec3, mut best: Gap) -> Gap {
        if !self.pieces.is_empty() {
            self.descend((0, self.squared_distance(0, point), &self.pieces), point, &mut best);
        }
        best
    }

    fn descend(
        &self,
        (node, squared, pieces): (usize, f64, &[Piece]),
        point: DVec3,
        best: &mut Gap,
    ) {
        if squared > 0.0 && squared >= best.distance * best.distance.abs() {
            return;
        }
        if pieces.len() <= PIECES_PER_LEAF {
            return pieces.iter().for_each(|piece| *best = best.nearer(piece.gap(point)));
        }
        let (first, second) = pieces.split_at(pieces.len() / 2);
        let [a, b] = [(2 * node + 1, first), (2 * node + 2, second)]
            .map(|(child, pieces)| (child, self.squared_distance(child, point), pieces));
        for child in if a.1 <= b.1 { [a, b] } else { [b, a] } {
            self.descend(child, point, best);
        }
    }

    fn squared_distance(&self, node: usize, point: DVec3) -> f64 {
        let [min, max] = self.boxes[node];
        (min - point).max(point - max).max(DVec3::ZERO).length_squared()
    }
}

fn split(node: usize, boxed: &mut [([DVec3; 2], Piece)], boxes: &mut Vec<[DVec3; 2]>) {
    let union = |[min, max]: [DVec3; 2], [low, high]: [DVec3; 2]| [min.min(low), max.max(high)];
    let nothing = [DVec3::INFINITY, DVec3::NEG_INFINITY];
    boxes.resize(boxes.len().max(node + 1), nothing);
    boxes[node] = boxed.iter().map(|piece| piece.0).fold(nothing, union);
    if boxed.len() > PIECES_PER_LEAF {
        // Of a piece without end, only its finite side tells where it is.
        let finite = |corner: DVec3| {
            corner.with_z(if corner.z.abs() < check::MAX_LENGTH_METRES { corner.z } else { 0.0 })
        };
        let middle = |[min, max]: [DVec3; 2]| finite(min) + finite(max);
        let [min, max] = boxed.iter().map(|piece| [middle(piece.0); 2]).fold(nothing, union);
        let axis = (max - min).max_position();
        // A stable sort leaves ties the same on every platform.
        boxed.sort_by(|a, b| middle(a.0)[axis].total_cmp(&middle(b.0)[axis]));
        let (first, second) = boxed.split_at_mut(boxed.len() / 2);
        split(2 * node + 1, first, boxes);
        split(2 * node + 2, second, boxes);
    }
}
