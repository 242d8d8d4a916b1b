//! The space in which flyers move: distances to solids, sphere casts, and paths.

mod bvh;
mod octree;
mod path;
mod solid;

use std::sync::Arc;

use muster_geom::{DVec3, plane};

use self::bvh::Bvh;
pub use self::path::{AirPath, Flyer};
use self::solid::AirSolid;
use crate::{Ground, Obstacle};

/// A sweep that creeps along a wall counts as blocked after this many steps.
const MAX_SWEEP_STEPS: usize = 400;

/// The air over a ground and around its obstacles. The ground's edge and blocked tiles are walls of
/// unlimited height.
#[derive(Clone, Debug)]
pub struct Airspace {
    ground: Ground,
    /// The lowest and the highest z.
    span: [f64; 2],
    /// The ground's walls, or the level's triangles.
    fixed: Arc<Bvh>,
    obstacles: Bvh,
}

/// How far a point is from the nearest solid.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// In metres; negative inside the solid.
    pub distance: f64,
    /// The unit vector out of the solid; zero if no solid is within reach.
    pub normal: DVec3,
}

impl Gap {
    fn nearer(self, other: Self) -> Self {
        if other.distance < self.distance { other } else { self }
    }
}

impl Airspace {
    pub(crate) fn over(ground: &Ground) -> Self {
        let triangles = ground.as_level().into_iter().flat_map(|level| level.triangles());
        let mut solids: Vec<AirSolid> =
            triangles.map(|corners| AirSolid::Triangle(corners.map(DVec3::from))).collect();
        let lowest = solids.iter().map(|solid| solid.bounds()[0].z).reduce(f64::min);
        for ring in ground.rings() {
            solids.extend(plane::edges(&ring).map(|(from, to)| AirSolid::Wall([from, to])));
        }
        Self {
            ground: ground.clone(),
            span: [lowest.unwrap_or(0.0), ground.ceiling_z()],
            fixed: Arc::new(Bvh::of(solids)),
            obstacles: Bvh::default(),
        }
    }

    pub(crate) fn set_obstacles<'a>(&mut self, obstacles: impl Iterator<Item = &'a Obstacle>) {
        self.obstacles =
            Bvh::of(obstacles.map(|obstacle| AirSolid::of(obstacle, self.span)).collect());
    }

    /// The gap to the nearest solid, or `reach` if no solid is nearer than that.
    pub fn gap(&self, point: DVec3, reach: f64) -> Gap {
        let floor = Gap { distance: point.z - self.span[0], normal: DVec3::Z };
        let ceiling = Gap { distance: self.span[1] - point.z, normal: DVec3::NEG_Z };
        let planes = Gap { distance: reach, normal: DVec3::ZERO }.nearer(floor).nearer(ceiling);
        self.gap_to_solids(point, planes)
    }

    /// How far a sphere can move along a unit vector, up to `length`. A sphere that is already too
    /// near to a solid may move as long as it comes only a little nearer.
    pub fn sweep(&self, from: DVec3, along: DVec3, length: f64, radius: f64) -> f64 {
        let headroom = if along.z < 0.0 { from.z - self.span[0] } else { self.span[1] - from.z };
        let length = length.min((headroom - radius.min(0.8 * headroom)).max(0.0) / along.z.abs());
        let (mut travelled, mut radius) = (0.0, radius);
        for step in 0..MAX_SWEEP_STEPS {
            let open = Gap { distance: length - travelled + radius, normal: DVec3::ZERO };
            let gap = self.gap_to_solids(from + along * travelled, open);
            if gap.normal == DVec3::ZERO {
                return length;
            }
            if step == 0 {
                radius = radius.min(0.8 * gap.distance);
            }
            if gap.distance <= radius {
                break;
            }
            travelled += (gap.distance - radius).max(gap.distance / 2.0);
            if travelled >= length {
                return length;
            }
        }
        travelled
    }

    /// Whether a sphere can move straight from one point to another.
    pub fn is_clear(&self, from: DVec3, to: DVec3, radius: f64) -> bool {
        let (along, length) = (to - from).normalize_and_length();
        self.sweep(from, along, length, radius) >= length
    }

    /// The point, pushed out of the solids until it is `clearance` from all of them, if a few
    /// pushes achieve that.
    pub fn pushed_clear(&self, mut point: DVec3, clearance: f64) -> DVec3 {
        for _ in 0..8 {
            let gap = self.gap(point, clearance);
            if gap.normal == DVec3::ZERO {
                break;
            }
            point += gap.normal * (1.001 * clearance - gap.distance);
        }
        point
    }

    /// The smaller of `best` and the gap to the nearest solid other than the floor and the ceiling.
    fn gap_to_solids(&self, point: DVec3, best: Gap) -> Gap {
        if self.ground.covers(point.truncate()) {
            return self.obstacles.nearest(point, self.fixed.nearest(point, best));
        }
        let edge = self.fixed.nearest(point, Gap { distance: f64::INFINITY, normal: DVec3::ZERO });
        best.nearer(Gap { distance: -edge.distance, normal: -edge.normal })
    }
}
