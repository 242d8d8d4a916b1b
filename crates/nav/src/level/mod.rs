//! 3D levels: their triangles, and the walkable surfaces that are baked from them.

mod bake;
mod doubts;
mod file;
mod holes;
mod relief;
mod strays;
mod surface;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use muster_geom::{DVec3, Invalid, check};

use self::bake::Build;
pub use self::doubts::Doubt;
use self::relief::Relief;
pub(crate) use self::surface::Surface;
use crate::Body;

type Triangle = [DVec3; 3];

/// The triangles of a 3D level, and what has been baked from them so far. Copies share both.
#[derive(Clone, Debug)]
pub struct Level(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    triangles: Vec<Triangle>,
    /// Those that face up.
    treads: Arc<Relief>,
    doubts: Vec<Doubt>,
    baked: Mutex<Vec<(Build, Arc<Surface>)>>,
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

    /// Takes triangles in metres, with z up. One can walk on those whose corners run anticlockwise
    /// as seen from above. Degenerate and stray ones are skipped, which [`Level::doubts`] tells.
    pub fn new(triangles: impl IntoIterator<Item = [[f64; 3]; 3]>) -> Result<Self, Invalid> {
        let mut triangles: Vec<Triangle> = triangles
            .into_iter()
            .take(Self::MOST_TRIANGLES + 1)
            .map(|corners| corners.map(DVec3::from))
            .collect();
        check::number("triangles", triangles.len() as f64, 0.0..=Self::MOST_TRIANGLES as f64, "")?;
        let doubts = strays::weed(&mut triangles);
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
        Ok(Self::of_sound(triangles, doubts))
    }

    fn of_sound(triangles: Vec<Triangle>, mut doubts: Vec<Doubt>) -> Self {
        doubts.extend(doubts::about(&triangles));
        let treads = triangles.iter().filter(|triangle| normal_of(triangle).z > 0.0);
        let treads = Arc::new(Relief::new(treads.map(|&triangle| (0, triangle))));
        let (baked, fingerprint) = Default::default();
        Self(Arc::new(Shared { triangles, treads, doubts, baked, fingerprint }))
    }

    /// Tells this level from another.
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

    /// Bakes for this body now, and not when its mesh is first asked for.
    pub fn bake(&self, body: Body) -> Result<(), Invalid> {
        self.surface(body).map(drop)
    }

    pub(crate) fn surface(&self, body: Body) -> Result<Arc<Surface>, Invalid> {
        let (build, mut baked) =
            (Build::of(body), self.0.baked.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some((_, surface)) = baked.iter().find(|(other, _)| *other == build) {
            return Ok(Arc::clone(surface));
        }
        let surface =
            Arc::new(Surface::new(bake::patches(&self.0.triangles, build)?, &self.0.treads, build));
        baked.push((build, Arc::clone(&surface)));
        Ok(surface)
    }
}

/// Twice as long as the triangle's area.
fn normal_of([a, b, c]: &Triangle) -> DVec3 {
    (*b - *a).cross(*c - *a)
}

/// The least and the greatest corner of the box round the triangles.
fn box_round<'a>(triangles: impl IntoIterator<Item = &'a Triangle>) -> [DVec3; 2] {
    let corners = triangles.into_iter().flatten();
    corners.fold([DVec3::INFINITY, DVec3::NEG_INFINITY], |[min, max], &corner| {
        [min.min(corner), max.max(corner)]
    })
}
