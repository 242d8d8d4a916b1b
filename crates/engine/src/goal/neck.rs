//! The narrow place that a queue waits for.

use muster_geom::{DVec2, plane};

use super::steering::Steering;

/// A wider passage is no bottleneck, as agents can walk round the jam in it.
const MAX_NECK_WIDTH_RADII: f64 = 40.0;
/// How far ahead of a queue's head the neck is looked for.
const NECK_SEARCH_RADII: u32 = 8;

/// The shortest line from wall to wall across the path just ahead of an agent, or a line across the
/// foot of the link that the agent waits for.
pub(super) fn neck_ahead_of(steering: &Steering<'_>, row: usize) -> Option<[DVec2; 2]> {
    let radius = steering.agents.traits(row).radius;
    let ahead = steering.course(row).direction.as_dvec2();
    let (mesh, start) = (steering.mesh(row), steering.agents.mesh_point(row)?);
    if let Some((_, [entry, _])) = steering.path(row).next_link() {
        return Some([1.0, -1.0].map(|side| entry.xy() + DVec2::X * side * radius));
    }
    let chord = |(radii, slant): (u32, i32)| {
        let middle = mesh.raycast_from(start, start.point + ahead * radius * f64::from(radii)).end;
        let across = plane::direction(0.4 * f64::from(slant)).rotate(ahead.perp()) * radius;
        let ends = [across, -across].map(|side| {
            let ray = mesh.raycast_from(middle, middle.point + side * MAX_NECK_WIDTH_RADII);
            // A line that only grazes a corner is no neck.
            let is_square = ray.wall?.normalize_or_zero().dot(side).abs() < 0.5 * radius;
            is_square.then_some(ray.end.point + side)
        });
        Some([ends[0]?, ends[1]?])
    };
    let chords = (1..=NECK_SEARCH_RADII)
        .flat_map(|radii| (-3..=3).map(move |slant| (radii, slant)))
        .filter_map(chord);
    chords.min_by(|[a, b], [c, d]| a.distance(*b).total_cmp(&c.distance(*d)))
}
