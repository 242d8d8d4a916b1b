//! Moves the starts that lie in a wall or off the ground, where a list or a shape has put them.

use muster_geom::{DVec2, DiscGrid, Invalid, Point, Random, Spine};
use muster_nav::internal::MeshPoint;
use muster_nav::{Mesh, Terrain};

use super::ground::GroundPlacer;

/// A point this far beyond the ground's edge still counts as on it.
const EDGE_MARGIN_METRES: f64 = 1.0;

pub(super) struct Footing<'a> {
    pub terrain: &'a Terrain,
    pub mesh: &'a Mesh,
}

impl Footing<'_> {
    /// The point itself if a body can stand there, and else the nearest such point.
    pub fn on_open_ground(&self, point: Point, key: &str) -> Result<Point, Invalid> {
        let nearest = self.nearest(point, 0.0, key)?;
        Ok(if nearest.point == point.xy() { point } else { self.mesh.point_of(nearest) })
    }

    /// Puts each of a formation's starts on the floor that its centre is on. One that has no room near
    /// its slot goes to any free spot round the centre.
    pub fn on_floor_of(
        &self,
        centre: Point,
        starts: &mut [Point],
        random: Random,
    ) -> Result<(), Invalid> {
        let (mesh, radius) = (self.mesh, self.mesh.body().radius());
        let reach = starts.iter().map(|start| start.xy().distance(centre.xy())).fold(0.0, f64::max);
        let centre = self.nearest(centre, reach, "at")?;
        let (region, z, mut homeless) =
            (mesh.region_of(centre), mesh.point_of(centre).z(), Vec::new());
        for (index, start) in starts.iter_mut().enumerate() {
            // On a slope, only a ray tells how high the centre's floor has risen at the slot.
            let ray = mesh.raycast_from(centre, start.xy());
            let beyond = || {
                let point = Point::on(start.xy(), mesh.point_of(ray.end).z());
                let found = mesh.nearest_mesh_point(point, Some(region));
                found.filter(|found| found.point.distance(start.xy()) <= radius)
            };
            match if ray.is_clear() { Some(ray.end) } else { beyond() } {
                Some(found) if ray.is_clear() => {
                    *start = Point::on(start.xy(), mesh.point_of(found).z())
                }
                Some(found) => *start = mesh.point_of(found),
                None => homeless.push(index),
            }
        }
        if homeless.is_empty() {
            return Ok(());
        }
        let mut occupied = DiscGrid::new(radius);
        let placed = (0..starts.len()).filter(|index| homeless.binary_search(index).is_err());
        placed.for_each(|index| occupied.add(starts[index].xy(), radius));
        let mut placer = GroundPlacer {
            count: homeless.len(),
            mesh,
            z,
            spine: Spine::POINT,
            occupied,
            random,
            joins_party: &|_| false,
        };
        let spots: Vec<DVec2> = placer.on_floor_round(centre, starts.len())?;
        homeless
            .into_iter()
            .zip(spots)
            .for_each(|(index, spot)| starts[index] = Point::on(spot, z));
        Ok(())
    }

    /// Refuses a point that is off the ground by more than `reach`.
    fn nearest(&self, point: Point, reach: f64, key: &str) -> Result<MeshPoint, Invalid> {
        let margin = reach + self.mesh.body().radius() + EDGE_MARGIN_METRES;
        let is_near = |nearest: &MeshPoint| {
            nearest.point.distance(point.xy()) <= margin || self.terrain.lies_under(point.xy())
        };
        self.mesh.nearest_mesh_point(point, None).filter(is_near).ok_or_else(|| {
            let cause = format!("there is no ground to stand on at {}", point.xy());
            Invalid::new(key, cause, "move it onto open ground")
        })
    }
}
