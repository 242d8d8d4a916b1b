//! 3D levels: their triangles, and the walkable surfaces that are baked from them.

mod bake;
mod baked_tile;
mod changes;
mod doubts;
mod file;
mod floor_heights;
mod geometry;
mod holes;
mod layout;
mod params;
mod pieces;
mod stored;
mod strays;
mod surface;
mod tile_cache;
mod tiling;
mod triangle_grid;

use std::sync::{Arc, OnceLock};

use muster_geom::{DVec3, Invalid, check};

pub(crate) use self::baked_tile::{Floor, SurfaceTile};
pub(crate) use self::changes::LevelChanges;
pub use self::doubts::Doubt;
pub(crate) use self::geometry::Geometry;
pub(crate) use self::layout::Layout;
pub use self::layout::Square;
pub use self::pieces::PieceId;
pub(crate) use self::pieces::{Piece, Pieces};
pub(crate) use self::stored::StoredChanges;
pub(crate) use self::surface::Surface;
use self::tile_cache::TileCache;
use self::triangle_grid::TriangleGrid;
use crate::Body;

type Triangle = [DVec3; 3];

/// The triangles of a 3D level, and the tiles baked from them so far. Clones share both.
#[derive(Clone, Debug)]
pub struct Level(Arc<LevelData>);

#[derive(Debug)]
struct LevelData {
    grid: TriangleGrid,
    doubts: Vec<Doubt>,
    baked: TileCache,
    fingerprint: OnceLock<u64>,
}

impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.grid().triangles().eq(other.grid().triangles())
    }
}

impl Level {
    /// The most triangles that a level may have.
    pub const MOST_TRIANGLES: usize = 10_000_000;

    /// Takes triangles in metres, with z up. A triangle is walkable if its corners run
    /// anticlockwise as seen from above. Degenerate and stray triangles are skipped, and
    /// [`Level::doubts`] reports them.
    pub fn new(triangles: impl IntoIterator<Item = [[f64; 3]; 3]>) -> Result<Self, Invalid> {
        let mut triangles: Vec<Triangle> = triangles
            .into_iter()
            .take(Self::MOST_TRIANGLES + 1)
            .map(|corners| corners.map(DVec3::from))
            .collect();
        check::number("triangles", triangles.len() as f64, 0.0..=Self::MOST_TRIANGLES as f64, "")?;
        let doubts = strays::remove_unusable(&mut triangles);
        if triangles.is_empty() {
            let remedy = format!(
                "export its meshes with their faces, within {} m of the origin",
                check::MAX_LENGTH_METRES
            );
            return Err(Invalid::new(
                "level",
                "the level has no triangle that can be used",
                remedy,
            ));
        }
        Ok(Self::from_usable(triangles, doubts))
    }

    /// A level without triangles, for a game that adds all of its ground as pieces.
    pub fn empty() -> Self {
        Self::from_usable(Vec::new(), Vec::new())
    }

    fn from_usable(triangles: Vec<Triangle>, mut doubts: Vec<Doubt>) -> Self {
        doubts.extend(doubts::find(&triangles));
        let (grid, (baked, fingerprint)) = (TriangleGrid::of(triangles), Default::default());
        Self(Arc::new(LevelData { grid, doubts, baked, fingerprint }))
    }

    fn grid(&self) -> &TriangleGrid {
        &self.0.grid
    }

    /// A hash of the triangles, which identifies the level.
    pub(crate) fn fingerprint(&self) -> u64 {
        let hash = || muster_store::hash(&self.grid().triangles().collect::<Vec<_>>());
        *self.0.fingerprint.get_or_init(hash)
    }

    /// What was skipped, and what looks like a mistake of the export.
    pub fn doubts(&self) -> &[Doubt] {
        &self.0.doubts
    }

    /// The triangles that were kept.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [[f64; 3]; 3]> {
        self.grid().triangles().map(|triangle| triangle.map(Into::into))
    }

    /// Bakes for this body now, instead of when the body's mesh is first asked for. A
    /// [vast](crate::Mesh::is_vast) level is only checked.
    pub fn bake(&self, body: Body) -> Result<(), Invalid> {
        Surface::new(self, &Arc::default(), body).map(drop)
    }
}

/// The normal, whose length is twice the triangle's area.
fn normal_of([a, b, c]: &Triangle) -> DVec3 {
    (*b - *a).cross(*c - *a)
}

/// The minimum and maximum corners of the box around the triangles.
fn bounding_box<'a>(triangles: impl IntoIterator<Item = &'a Triangle>) -> [DVec3; 2] {
    let corners = triangles.into_iter().flatten();
    corners.fold([DVec3::INFINITY, DVec3::NEG_INFINITY], |[min, max], &corner| {
        [min.min(corner), max.max(corner)]
    })
}
