//! Where one can fly: how far the nearest solid is, how far a ball gets along a line, and the way
//! through.

mod octree;
mod piece;
mod tree;
mod way;

use std::sync::Arc;

use muster_geom::{DVec3, plane};

use self::piece::Piece;
use self::tree::Tree;
pub use self::way::{AirPath, Flyer};
use crate::{Ground, Obstacle};

/// A sweep that creeps along a wall counts as stopped after this many strides.
const MOST_STRIDES: usize = 400;

/// The air over a ground and round its obstacles. The ground's edge and its blocked tiles are walls
/// of any height.
#[derive(Clone, Debug)]
pub struct Airspace {
    ground: Ground,
    /// The lowest and the highest z.
    span: [f64; 2],
    /// The ground's walls, or the level's triangles.
    fixed: Arc<Tree>,
    obstacles: Tree,
}

/// How far a point is from the nearest solid.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// In metres; negative inside the solid.
    pub distance: f64,
    /// The unit vector out of the solid; zero if none is within reach.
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
        let mut pieces: Vec<Piece> =
            triangles.map(|corners| Piece::Triangle(corners.map(DVec3::from))).collect();
        let lowest = pieces.iter().map(|piece| piece.bounds()[0].z).reduce(f64::min);
        for ring in ground.rings() {
            pieces.extend(plane::edges(&ring).map(|(from, to)| Piece::Wall([from, to])));
        }
        Self {
            ground: ground.clone(),
            span: [lowest.unwrap_or(0.0), ground.top()],
            fixed: Arc::new(Tree::of(pieces)),
            obstacles: Tree::default(),
        }
    }

    pub(crate) fn set_obstacles<'a>(&mut self, obstacles: impl Iterator<Item = &'a Obstacle>) {
        self.obstacles =
            Tree::of(obstacles.map(|obstacle| Piece::of(obstacle, self.span)).collect());
    }

    /// The gap to the nearest solid, or `reach` if none is nearer than that.
    pub fn gap(&self, point: DVec3, reach: f64) -> Gap {
        let floor = Gap { distance: point.z - self.span[0], normal: DVec3::Z };
        let ceiling = Gap { distance: self.span[1] - point.z, normal: DVec3::NEG_Z };
        let planes = Gap { distance: reach, normal: DVec3::ZERO }.nearer(floor).nearer(ceiling);
        self.upright_gap(point, planes)
    }

    /// How far a ball gets along a unit vector, up to `length`. One that is too near to a solid
    /// already may go on as long as it comes little nearer.
    pub fn sweep(&self, from: DVec3, along: DVec3, length: f64, radius: f64) -> f64 {
        let headroom = if along.z < 0.0 { from.z - self.span[0] } else { self.span[1] - from.z };
        let length = length.min((headroom - radius.min(0.8 * headroom)).max(0.0) / along.z.abs());
        let (mut gone, mut radius) = (0.0, radius);
        for stride in 0..MOST_STRIDES {
            let open = Gap { distance: length - gone + radius, normal: DVec3::ZERO };
            let gap = self.upright_gap(from + along * gone, open);
            if gap.normal == DVec3::ZERO {
                return length;
            }
            if stride == 0 {
                radius = radius.min(0.8 * gap.distance);
            }
            if gap.distance <= radius {
                break;
            }
            gone += (gap.distance - radius).max(gap.distance / 2.0);
            if gone >= length {
                return length;
            }
        }
        gone
    }

    /// Whether a ball gets straight from one point to another.
    pub fn is_clear(&self, from: DVec3, to: DVec3, radius: f64) -> bool {
        let (along, length) = (to - from).normalize_and_length();
        self.sweep(from, along, length, radius) >= length
    }

    /// The point, or one near it that is `clearance` from all solids if there is one.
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

    /// `best`, or the gap to anything nearer but the floor and the ceiling.
    fn upright_gap(&self, point: DVec3, best: Gap) -> Gap {
        if self.ground.covers(point.truncate()) {
            return self.obstacles.nearest(point, self.fixed.nearest(point, best));
        }
        let edge = self.fixed.nearest(point, Gap { distance: f64::INFINITY, normal: DVec3::ZERO });
        best.nearer(Gap { distance: -edge.distance, normal: -edge.normal })
    }
}
