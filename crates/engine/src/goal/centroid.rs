//! The middle of a herd, or of a flock that is driven.

use muster_geom::Point;

use crate::state::{Context, GroupState};

/// A herd at rest fills a disc of this radius, times the root of the number of animals.
const HERD_RADIUS_SPACINGS: f64 = 0.62;
/// The centroid moves only once it is this far off, so that the animals can share one search for
/// it.
const MAX_LAG_HERD_RADII: f64 = 0.2;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Centroid {
    /// On the mesh, near the animals' mean position.
    pub point: Point,
    /// The radius of the disc that the swarm fills, in metres.
    pub radius: f64,
}

impl Centroid {
    /// The mean position may lie in a wall or beyond a fence. The nearest animal's position then
    /// serves.
    pub(super) fn of(
        group: &GroupState,
        rows: &[usize],
        context: &Context<'_>,
        previous: &mut Option<Point>,
    ) -> Self {
        let (agents, spacing) = (context.agents, group.settings.spacing_or_default(group.kind));
        let radius = HERD_RADIUS_SPACINGS * spacing * (rows.len() as f64).sqrt() + spacing;
        let mean = agents.mean_point(rows);
        let distances = rows.iter().map(|&row| (agents.point(row).distance_squared(mean), row));
        let nearest = distances.reduce(|best, next| if next.0 < best.0 { next } else { best });
        let row = nearest.map_or(rows[0], |(_, row)| row);
        let (mesh, mesh_point) = (context.mesh(row), agents.mesh_point(row));
        let ray = mesh_point
            .map(|mesh_point| mesh.raycast_from(mesh_point, mean))
            .filter(|ray| ray.is_clear());
        let new = ray.map_or(agents.feet(row), |ray| mesh.point_of(ray.end));
        let old = previous.filter(|old| old.xy().distance(new.xy()) < MAX_LAG_HERD_RADII * radius);
        Self { point: *previous.insert(old.unwrap_or(new)), radius }
    }
}
