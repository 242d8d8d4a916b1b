//! The walls that an agent minds.

use muster_avoid::Wall;
use muster_geom::DVec2;
use muster_nav::Mesh;
use muster_nav::internal::MeshPoint;

use crate::state::Traits;

/// It minds the walls that it could reach in this many seconds at its top speed.
const WALL_SECONDS: f64 = 0.45;

/// The walls within reach of a place, each with its ends and its nearest point.
#[derive(Default)]
pub(super) struct Sightings(Vec<([DVec2; 2], DVec2)>);

impl Sightings {
    /// Looks round. Returns how far the place is from minding any wall. One who was beside a wall
    /// will most likely have to look again in the next step, and so looks no farther than it must.
    pub fn look(
        &mut self,
        mesh: &Mesh,
        place: MeshPoint,
        traits: &Traits,
        was_by_wall: bool,
    ) -> f64 {
        let reach = (WALL_SECONDS * traits.max_speed).max(3.0 * traits.radius);
        let range = reach * if was_by_wall { 1.0 } else { 3.0 };
        let mut least_square = range * range;
        self.0.clear();
        mesh.walls_near(place, range, |ends, nearest| {
            let square = nearest.distance_squared(place.point);
            least_square = least_square.min(square);
            if square < reach * reach {
                self.0.push((ends, nearest));
            }
        });
        least_square.sqrt() - reach
    }

    /// The lines that shield the point from them, nearest first.
    pub fn shields(&mut self, point: DVec2) -> impl Iterator<Item = Wall> {
        std::iter::from_fn(move || {
            let distance = |nearest: DVec2| nearest.distance_squared(point);
            let &([from, to], nearest) =
                self.0.iter().min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))?;
            let away = point - nearest;
            let is_corner = (nearest == from || nearest == to) && away.length_squared() > 1e-14;
            let normal = if is_corner { away } else { (to - from).perp() }.normalize_or_zero();
            self.0.retain(|(ends, _)| ends.iter().any(|&end| (end - nearest).dot(normal) > 1e-3));
            Some(Wall { normal: normal.as_vec2(), distance: away.length() as f32 })
        })
    }
}
