//! The stage in which agents move: never into each other, and never off the mesh.

use muster_avoid::map_rows;
use muster_geom::{DVec2, DVec3, Point};
use muster_nav::Mesh;

use super::Scratch;
use crate::World;
use crate::agents::{Agents, Footing};

/// Slower than this, in m/s, one who wants to stand does.
const CREEP: f32 = 0.002;
/// Feet rise and fall by at most this many heights a second, so that a stair's step is no jolt.
const STEPPING: f64 = 1.0;

pub(super) fn integrate(world: &mut World, dt: f64) {
    let World { agents, scratch, terrain, .. } = world;
    let Scratch { avoidance, movers, walls, wishes, .. } = scratch;
    avoidance.separate(movers, walls, dt as f32);
    let Agents { position, velocity, footing, traits, .. } = agents;
    let per_second = 1.0 / dt;
    map_rows!(position, velocity, footing reading [wishes, traits] => |rows| for (row, position, velocity, footing, wish, traits) in rows {
        if footing.flies {
            continue;
        }
        let safe = avoidance.velocity(row);
        let is_still = wish.velocity == DVec2::ZERO
            && wish.climb == 0.0
            && safe.length_squared() < CREEP * CREEP;
        if is_still && (footing.is_resting || velocity[2] == 0.0) {
            if !std::mem::replace(&mut footing.is_resting, true) {
                *velocity = [0.0; 3];
            }
            continue;
        }
        footing.is_resting = false;
        if footing.is_on_link {
            continue;
        }
        let from = DVec3::from(*position);
        let stride = if is_still { DVec2::ZERO } else { safe.as_dvec2() * dt };
        let rise = [f64::from(wish.climb), STEPPING * traits.height].map(|speed| speed * dt);
        let to = walk(terrain.current(traits.mesh), footing, from, stride, rise);
        (*position, *velocity) = (to.into(), ((to - from) * per_second).into());
    });
}

/// Where a stride ends. Off the mesh one rises by `climb`, and on it by `step` at most.
#[inline]
fn walk(
    mesh: &Mesh,
    footing: &mut Footing,
    from: DVec3,
    stride: DVec2,
    [climb, step]: [f64; 2],
) -> DVec3 {
    let (start, target) = (from.truncate(), from.truncate() + stride);
    let length = stride.as_vec2().length();
    if footing.room > 0.0 {
        footing.room = (footing.room - length).clamp(0.0, f32::MAX);
    }
    footing.depth -= length;
    let place = match footing.hold {
        Some(hold) if footing.depth > 0.0 => hold.at(target),
        Some(hold) => footing.enter(mesh, mesh.slide(hold.at(start), target)),
        None => match mesh.locate(Point::on(target, Some(from.z))) {
            Some(place) => footing.enter(mesh, place),
            None => return target.extend(from.z + climb),
        },
    };
    if !mesh.is_level() && from.z == 0.0 {
        return place.point.extend(0.0);
    }
    let most = step.max(2.0 * place.point.distance(start));
    place.point.extend(mesh.height(place).clamp(from.z - most, from.z + most))
}
