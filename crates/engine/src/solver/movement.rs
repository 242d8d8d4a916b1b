//! The stage in which agents move: never into each other, and never off the mesh.

use muster_avoid::map_rows;
use muster_geom::{DVec2, DVec3, Point};
use muster_nav::Mesh;

use crate::state::{Agents, Location, State, StepBuffers};

/// Slower than this, in m/s, one who wants to stand does.
const CREEP: f32 = 0.002;
/// Feet rise and fall by at most this many heights a second, so that a stair's step is no jolt.
const STEPPING: f64 = 1.0;

pub(super) fn integrate(state: &mut State, buffers: &mut StepBuffers, dt: f64) {
    let State { agents, terrain, .. } = state;
    let StepBuffers { avoidance, movers, walls, desired, .. } = buffers;
    avoidance.separate(movers, walls, dt as f32);
    let Agents { position, velocity, location, traits, .. } = agents;
    let per_second = 1.0 / dt;
    map_rows!(position, velocity, location reading [desired, traits] => |rows| for (row, position, velocity, location, desired, traits) in rows {
        if location.flies {
            continue;
        }
        let safe = avoidance.velocity(row);
        let is_still = desired.velocity == DVec2::ZERO
            && desired.climb == 0.0
            && safe.length_squared() < CREEP * CREEP;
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
        let stride = if is_still { DVec2::ZERO } else { safe.as_dvec2() * dt };
        let rise = [f64::from(desired.climb), STEPPING * traits.height].map(|speed| speed * dt);
        let to = walk(terrain.current(traits.mesh), location, from, stride, rise);
        (*position, *velocity) = (to.into(), ((to - from) * per_second).into());
    });
}

/// Where a stride ends. Off the mesh one rises by `climb`, and on it by `step` at most.
#[inline]
fn walk(
    mesh: &Mesh,
    location: &mut Location,
    from: DVec3,
    stride: DVec2,
    [climb, step]: [f64; 2],
) -> DVec3 {
    let (start, target) = (from.truncate(), from.truncate() + stride);
    let length = stride.as_vec2().length();
    if location.wall_clearance > 0.0 {
        location.wall_clearance = (location.wall_clearance - length).clamp(0.0, f32::MAX);
    }
    location.polygon_depth -= length;
    let place = match location.polygon {
        Some(hold) if location.polygon_depth > 0.0 => hold.at(target),
        Some(hold) => location.enter(mesh, mesh.slide(hold.at(start), target)),
        None => match mesh.locate(Point::on(target, Some(from.z))) {
            Some(place) => location.enter(mesh, place),
            None => return target.extend(from.z + climb),
        },
    };
    if !mesh.is_level() && from.z == 0.0 {
        return place.point.extend(0.0);
    }
    let most = step.max(2.0 * place.point.distance(start));
    place.point.extend(mesh.height(place).clamp(from.z - most, from.z + most))
}
