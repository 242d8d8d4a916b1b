//! The space in which flyers move: distances to solids, sphere casts, and paths.

mod bvh;
mod octree;
mod path;
mod solid;
mod surfaces;

use std::collections::BTreeMap;
use std::sync::Arc;

use muster_geom::{DVec3, plane};

use self::bvh::{Aabb, Bvh};
pub use self::path::{AirPath, Flyer};
use self::solid::AirSolid;
pub use self::surfaces::Surface;
use crate::level::Pieces;
use crate::{Ground, Obstacle};

/// A sweep that creeps along a wall counts as blocked after this many steps.
const MAX_SWEEP_STEPS: usize = 400;
/// A sphere that starts near a solid shrinks to this share of the gap.
const TIGHT_RADIUS_SHARE: f64 = 0.8;

/// The air over a ground and around its obstacles. The ground's edge and blocked tiles are walls of
/// unlimited height.
#[derive(Clone, Debug)]
pub struct Airspace {
    ground: Ground,
    /// The lowest and the highest z.
    span: [f64; 2],
    /// The ground's walls, or the level's triangles with those of its pieces.
    fixed: Arc<Bvh>,
    /// The same without the pieces.
    own: Arc<Bvh>,
    pieces: Arc<Pieces>,
    /// By a piece's fingerprint.
    parts: Arc<BTreeMap<u64, Arc<Bvh>>>,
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
        let own = Arc::new(Bvh::of(solids));
        Self {
            ground: ground.clone(),
            span: [lowest.unwrap_or(0.0), ground.ceiling_z()],
            fixed: Arc::clone(&own),
            own,
            pieces: Arc::default(),
            parts: Arc::default(),
            obstacles: Bvh::default(),
        }
    }

    pub(crate) fn set_pieces(&mut self, pieces: &Arc<Pieces>) {
        if std::mem::replace(&mut self.pieces, Arc::clone(pieces)) == *pieces {
            return;
        }
        let parts = pieces.iter().map(|(_, piece)| {
            let build = || Bvh::of(piece.triangles().copied().map(AirSolid::Triangle).collect());
            let known = self.parts.get(&piece.fingerprint()).cloned();
            (piece.fingerprint(), known.unwrap_or_else(|| Arc::new(build())))
        });
        self.parts = Arc::new(parts.collect());
        let all = [&self.own].into_iter().chain(self.parts.values());
        let all = all.filter(|part| part.bounds().is_some()).cloned();
        self.fixed = Arc::new(Bvh::of(all.map(AirSolid::Part).collect()));
        self.span[0] = self.fixed.bounds().map_or(0.0, |[lowest, _]| lowest.z);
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
        self.gap_to_solids(point, planes, &|_| true)
    }

    /// How far a sphere can move along a unit vector, up to `length`. A sphere that is already too
    /// near to a solid may move as long as it comes only a little nearer.
    pub fn sweep(&self, from: DVec3, along: DVec3, length: f64, radius: f64) -> f64 {
        let headroom = if along.z < 0.0 { from.z - self.span[0] } else { self.span[1] - from.z };
        let length = length
            .min((headroom - radius.min(TIGHT_RADIUS_SHARE * headroom)).max(0.0) / along.z.abs());
        let (mut travelled, mut radius) = (0.0, radius);
        let reciprocal = along.recip();
        for step in 0..MAX_SWEEP_STEPS {
            let open = Gap { distance: length - travelled + radius, normal: DVec3::ZERO };
            // Solids beside the sphere's way would only shorten its steps.
            let point = from + along * travelled;
            let is_in_the_way = |[min, max]: Aabb| {
                let reach = radius / TIGHT_RADIUS_SHARE;
                ray_meets(
                    [min - point - reach, max - point + reach],
                    reciprocal,
                    length - travelled,
                )
            };
            let gap = self.gap_to_solids(point, open, &is_in_the_way);
            if gap.normal == DVec3::ZERO {
                return length;
            }
            if step == 0 {
                radius = radius.min(TIGHT_RADIUS_SHARE * gap.distance);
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
    fn gap_to_solids(&self, point: DVec3, best: Gap, is_wanted: &impl Fn(Aabb) -> bool) -> Gap {
        if self.ground.covers(point.truncate()) {
            return self.obstacles.nearest(
                point,
                self.fixed.nearest(point, best, is_wanted),
                is_wanted,
            );
        }
        let edge = self.fixed.nearest(
            point,
            Gap { distance: f64::INFINITY, normal: DVec3::ZERO },
            &|_| true,
        );
        best.nearer(Gap { distance: -edge.distance, normal: -edge.normal })
    }
}

/// Whether a ray from the origin meets the box within `length`. It is given by its direction's reciprocal.
#[inline]
fn ray_meets([min, max]: Aabb, reciprocal: DVec3, length: f64) -> bool {
    let (mut entry, mut exit) = (0.0, length);
    for axis in 0..3 {
        // A ray that runs along a face gives NaN, for which no comparison holds.
        let (low, high) = (min[axis] * reciprocal[axis], max[axis] * reciprocal[axis]);
        let (near, far) = if reciprocal[axis] < 0.0 { (high, low) } else { (low, high) };
        entry = if near > entry { near } else { entry };
        exit = if far < exit { far } else { exit };
    }
    entry <= exit
}

#[cfg(test)]
mod tests {
    use muster_geom::Random;

    use super::*;
    use crate::Level;

    #[test]
    fn a_sweep_ends_about_where_small_steps_first_touch_a_triangle() {
        const RADIUS: f64 = 0.4;
        const LENGTH: f64 = 8.0;
        let mut random = Random::keyed(&[1]);
        let mut within = |reach: f64| DVec3::from([(); 3].map(|()| random.between(-reach, reach)));
        let floor = [[-40.0, -40.0, -30.0], [40.0, -40.0, -30.0], [0.0, 40.0, -30.0]];
        let mut triangles = vec![floor];
        for _ in 0..150 {
            let centre = within(9.0);
            triangles.push([(); 3].map(|()| (centre + within(2.0)).to_array()));
        }
        let level = Level::new(triangles).unwrap();
        let solids = level.triangles().map(|corners| AirSolid::Triangle(corners.map(DVec3::from)));
        let solids: Vec<AirSolid> = solids.collect();
        let gap_at = |at| solids.iter().map(|it| it.gap(at).distance).fold(f64::MAX, f64::min);
        let (air, mut outcomes) = (Airspace::over(&Ground::level(level.clone())), [0; 2]);
        for round in 0..300 {
            let from = within(8.0);
            let along = [within(1.0).normalize(), DVec3::NEG_X, -DVec3::Y][round % 3];
            if gap_at(from) < 2.0 * RADIUS {
                continue;
            }
            let first_within = |gap: f64| {
                let mut steps = (0..400).map(|step| f64::from(step) * LENGTH / 400.0);
                steps.find(|&way| gap_at(from + along * way) <= gap).unwrap_or(LENGTH)
            };
            let swept = air.sweep(from, along, LENGTH, RADIUS);
            let [earliest, latest] = [first_within(1.01 * RADIUS), first_within(0.49 * RADIUS)];
            assert!(earliest - 0.03 <= swept && swept <= latest, "{earliest} {swept} {latest}");
            outcomes[usize::from(swept < LENGTH)] += 1;
        }
        assert!(outcomes.iter().all(|&count| count > 30), "{outcomes:?}");
    }
}
