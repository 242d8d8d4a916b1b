//! The stage in which agents move: never into each other, and never off the mesh.

use muster_avoid::map_rows;
use muster_geom::{DVec2, DVec3, Point};
use muster_nav::Mesh;

use crate::state::{Agents, Location, State, StepBuffers};

/// An agent that wants to stand comes to rest below this speed.
const REST_METRES_PER_SECOND: f32 = 0.002;
/// Feet rise and fall no faster than this, so that a stair's step is no jolt.
const MAX_CLIMB_HEIGHTS_PER_SECOND: f64 = 1.0;

pub(super) fn integrate(state: &mut State, buffers: &mut StepBuffers, dt: f64) {
    let State { agents, terrain, .. } = state;
    let StepBuffers { avoidance, movers, walls, desired, busy_chunks, .. } = buffers;
    avoidance.separate(movers, walls, dt as f32);
    let Agents { position, velocity, location, traits, .. } = agents;
    let per_second = 1.0 / dt;
    map_rows!(position, velocity, location reading [desired, traits] where busy_chunks => |rows|
    for (row, position, velocity, location, desired, traits) in rows {
        if location.flies {
            continue;
        }
        let safe = avoidance.velocity(row);
        let is_still = desired.velocity == DVec2::ZERO
            && desired.climb == 0.0
            && safe.length_squared() < REST_METRES_PER_SECOND * REST_METRES_PER_SECOND;
        location.has_just_moved = location.is_resting && !is_still;
        if is_still && (location.is_resting || velocity[2] == 0.0) {
            if !std::mem::replace(&mut location.is_resting, true) {
                *velocity = [0.0; 3];
            }
            continue;
        }
        location.is_resting = false;
        if location.is_on_link {
            continue;
        }
        let from = DVec3::from(*position);
        let displacement = if is_still { DVec2::ZERO } else { safe.as_dvec2() * dt };
        let rise = [f64::from(desired.climb), MAX_CLIMB_HEIGHTS_PER_SECOND * traits.height].map(|speed| speed * dt);
        let to = walk(terrain.current(traits.mesh), location, from, displacement, rise);
        (*position, *velocity) = (to.into(), ((to - from) * per_second).into());
    });
}

/// Where an agent's step ends. Off the mesh, the agent rises by `climb`. On the mesh, its height
/// changes by at most `max_rise`, or twice the distance moved if that is more.
#[inline]
fn walk(
    mesh: &Mesh,
    location: &mut Location,
    from: DVec3,
    displacement: DVec2,
    [climb, max_rise]: [f64; 2],
) -> DVec3 {
    let (start, target) = (from.truncate(), from.truncate() + displacement);
    let length = displacement.as_vec2().length();
    if location.wall_clearance > 0.0 {
        location.wall_clearance = (location.wall_clearance - length).clamp(0.0, f32::MAX);
    }
    location.polygon_depth -= length;
    let mesh_point = match location.polygon {
        Some(polygon) if location.polygon_depth > 0.0 => polygon.at(target),
        Some(polygon) => location.enter(mesh, mesh.slide(polygon.at(start), target)),
        None => match mesh.locate(Point::on(target, Some(from.z))) {
            Some(mesh_point) => location.enter(mesh, mesh_point),
            None => return target.extend(from.z + climb),
        },
    };
    if !mesh.is_level() && from.z == 0.0 {
        return mesh_point.point.extend(0.0);
    }
    let max_change = max_rise.max(2.0 * mesh_point.point.distance(start));
    mesh_point.point.extend(mesh.height(mesh_point).clamp(from.z - max_change, from.z + max_change))
}
