//! The middle of a herd, or of a flock that is driven.

use muster_geom::Point;

use crate::state::{Context, GroupState};

/// A herd at rest fills a disc of this many spacings, times the root of its number.
const HUDDLE: f64 = 0.62;
/// The heart moves once it is this many radii off, and so seldom that all share one search for it.
const LAG: f64 = 0.2;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Centroid {
    /// On the mesh, near the centre.
    pub point: Point,
    /// That of the disc which the band fills, in metres.
    pub radius: f64,
}

impl Centroid {
    /// The centre itself may lie in a wall, or beyond a fence from all: the nearest animal does not.
    pub(super) fn of(
        group: &GroupState,
        rows: &[usize],
        context: &Context<'_>,
        kept: &mut Option<Point>,
    ) -> Self {
        let (agents, spacing) = (context.agents, group.settings.spacing_or_default(group.kind));
        let radius = HUDDLE * spacing * (rows.len() as f64).sqrt() + spacing;
        let centre = agents.mean_point(rows);
        let apart = |row: usize| agents.point(row).distance_squared(centre);
        let nearest = rows.iter().copied().min_by(|&a, &b| apart(a).total_cmp(&apart(b)));
        let row = nearest.unwrap_or(rows[0]);
        let (mesh, place) = (context.mesh(row), agents.mesh_point(row));
        let sight =
            place.map(|place| mesh.raycast_from(place, centre)).filter(|sight| sight.is_clear());
        let new = sight.map_or(agents.feet(row), |sight| mesh.point_of(sight.end));
        let old = kept.filter(|old| old.xy().distance(new.xy()) < LAG * radius);
        Self { point: *kept.insert(old.unwrap_or(new)), radius }
    }
}
