//! 3D levels: their triangles, and the walkable surfaces that are baked from them.

mod bake;
mod doubts;
mod file;
mod floor_heights;
mod holes;
mod strays;
mod surface;
mod triangle_grid;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use muster_geom::{DVec3, Invalid, check};

use self::bake::BakeParams;
pub use self::doubts::Doubt;
pub(crate) use self::surface::Surface;
use self::triangle_grid::TriangleGrid;
use crate::Body;

type Triangle = [DVec3; 3];

/// The triangles of a 3D level, and the surfaces baked from them so far. Clones share both.
#[derive(Clone, Debug)]
pub struct Level(Arc<LevelData>);

#[derive(Debug)]
struct LevelData {
    triangles: Vec<Triangle>,
    /// The triangles that face up.
    upward_faces: Arc<TriangleGrid>,
    doubts: Vec<Doubt>,
    baked: Mutex<Vec<(BakeParams, Arc<Surface>)>>,
    fingerprint: OnceLock<u64>,
}

impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        self.0.triangles == other.0.triangles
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

    fn from_usable(triangles: Vec<Triangle>, mut doubts: Vec<Doubt>) -> Self {
        doubts.extend(doubts::find(&triangles));
        let upward_faces = triangles.iter().filter(|triangle| normal_of(triangle).z > 0.0);
        let upward_faces = Arc::new(TriangleGrid::new(upward_faces.map(|&triangle| (0, triangle))));
        let (baked, fingerprint) = Default::default();
        Self(Arc::new(LevelData { triangles, upward_faces, doubts, baked, fingerprint }))
    }

    /// A hash of the triangles, which identifies the level.
    pub(crate) fn fingerprint(&self) -> u64 {
        *self.0.fingerprint.get_or_init(|| muster_store::hash(&self.0.triangles))
    }

    /// What was skipped, and what looks like a mistake of the export.
    pub fn doubts(&self) -> &[Doubt] {
        &self.0.doubts
    }

    /// The triangles that were kept.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [[f64; 3]; 3]> {
        self.0.triangles.iter().map(|triangle| triangle.map(Into::into))
    }

    /// Bakes for this body now, instead of when the body's mesh is first asked for.
    pub fn bake(&self, body: Body) -> Result<(), Invalid> {
        self.surface(body).map(drop)
    }

    pub(crate) fn surface(&self, body: Body) -> Result<Arc<Surface>, Invalid> {
        let (params, mut baked) =
            (BakeParams::of(body), self.0.baked.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some((_, surface)) = baked.iter().find(|(other, _)| *other == params) {
            return Ok(Arc::clone(surface));
        }
        let surface = Arc::new(Surface::new(
            bake::patches(&self.0.triangles, params)?,
            &self.0.upward_faces,
            params,
        ));
        baked.push((params, Arc::clone(&surface)));
        Ok(surface)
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
