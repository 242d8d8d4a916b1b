//! The triangles that are added to a level after it was made.

use std::collections::BTreeMap;
use std::sync::Arc;

use muster_geom::{Bounds, DVec3, Invalid, check};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use serde::{Deserialize, Serialize};

use super::triangle_grid::TriangleGrid;
use super::{Level, Triangle, strays};

/// Identifies a piece of one terrain's level. No id is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PieceId(pub(crate) u64);

#[derive(Clone, Debug)]
pub(crate) struct Piece(Arc<PieceData>);

#[derive(Debug)]
struct PieceData {
    grid: TriangleGrid,
    /// The coordinates as a snapshot holds them, so that taking one only copies these.
    bytes: Vec<u8>,
    fingerprint: u64,
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint() == other.fingerprint()
    }
}

impl Piece {
    /// Triangles without area are skipped.
    pub fn new(triangles: impl IntoIterator<Item = [[f64; 3]; 3]>) -> Result<Self, Invalid> {
        let triangles = triangles.into_iter().take(Level::MOST_TRIANGLES + 1);
        let mut triangles: Vec<Triangle> = triangles.map(|it| it.map(DVec3::from)).collect();
        (triangles.iter().flatten().flat_map(|corner| corner.to_array()))
            .try_for_each(|length| check::COORDINATE.check("triangles", length))?;
        triangles.retain(strays::has_area);
        if triangles.is_empty() {
            let remedy = "give it at least one, or remove the piece";
            return Err(Invalid::new(
                "triangles",
                "the piece has no triangle with an area",
                remedy,
            ));
        }
        let lengths = triangles.iter().flatten().flat_map(|corner| corner.to_array());
        let bytes: Vec<u8> = lengths.flat_map(f64::to_le_bytes).collect();
        let fingerprint = muster_store::hash(&muster_store::Bytes(&bytes));
        Ok(Self(Arc::new(PieceData { grid: TriangleGrid::of(triangles), bytes, fingerprint })))
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let lengths: Vec<f64> =
            bytes.as_chunks().0.iter().map(|&it| f64::from_le_bytes(it)).collect();
        Self::new(lengths.as_chunks::<3>().0.as_chunks::<3>().0.iter().copied()).ok()
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// A hash of the triangles, which identifies the piece.
    pub fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }

    pub fn triangles(&self) -> impl ExactSizeIterator<Item = &Triangle> {
        self.grid().triangles()
    }

    pub(super) fn grid(&self) -> &TriangleGrid {
        &self.0.grid
    }
}

type Outline = GeomWithData<Rectangle<[f64; 2]>, PieceId>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Pieces {
    by_id: BTreeMap<PieceId, Piece>,
    outlines: RTree<Outline>,
    triangle_count: usize,
}

impl PartialEq for Pieces {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.by_id == other.by_id
    }
}

impl Pieces {
    /// Oldest first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (PieceId, &Piece)> {
        self.by_id.iter().map(|(&id, piece)| (id, piece))
    }

    pub fn get(&self, id: PieceId) -> Option<&Piece> {
        self.by_id.get(&id)
    }

    pub fn triangle_count(&self) -> usize {
        self.triangle_count
    }

    /// Adds, replaces or removes the piece with this id.
    pub fn put(&mut self, id: PieceId, piece: Option<Piece>) {
        let outline = |piece: &Piece| {
            let Bounds { min, max } = piece.grid().bounds();
            Outline::new(Rectangle::from_corners(min.into(), max.into()), id)
        };
        if let Some(old) = self.by_id.remove(&id) {
            self.triangle_count -= old.triangles().len();
            self.outlines.remove(&outline(&old));
        }
        if let Some(new) = piece {
            self.triangle_count += new.triangles().len();
            self.outlines.insert(outline(&new));
            self.by_id.insert(id, new);
        }
    }

    pub(super) fn bounds(&self) -> Bounds {
        let all = self.outlines.root().envelope();
        let bounds = Bounds { min: all.lower().into(), max: all.upper().into() };
        if self.by_id.is_empty() { Bounds::EMPTY } else { bounds }
    }

    /// The pieces whose bounds touch these, oldest first.
    pub(super) fn near(&self, Bounds { min, max }: Bounds) -> impl Iterator<Item = &Piece> {
        let area = AABB::from_corners(min.into(), max.into());
        let mut ids: Vec<PieceId> =
            self.outlines.locate_in_envelope_intersecting(area).map(|it| it.data).collect();
        ids.sort_unstable();
        ids.into_iter().filter_map(|id| self.get(id))
    }

    /// The pieces of either set that the other lacks.
    pub(super) fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Piece> {
        let sides = (!std::ptr::eq(self, other)).then_some([(self, other), (other, self)]);
        sides.into_iter().flatten().flat_map(|(own, other)| {
            own.iter().filter(|&(id, piece)| other.get(id) != Some(piece)).map(|(_, piece)| piece)
        })
    }
}
