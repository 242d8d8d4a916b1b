//! The stage in which agents move: never into each other, and never off the mesh.

use muster_geom::{DVec2, Point};

use crate::World;

/// Slower than this, in m/s, one who wants to stand does.
const CREEP: f32 = 0.002;
/// Feet rise and fall by at most this many heights a second, so that a stair's step is no jolt.
const STEPPING: f64 = 1.0;

pub(super) fn integrate(world: &mut World, dt: f64) {
    let World { agents, scratch, terrain, .. } = world;
    let velocities = &mut scratch.velocities;
    scratch.avoidance.separate(
        &scratch.bodies,
        &scratch.intents,
        &scratch.walls,
        dt as f32,
        velocities,
    );
    for (row, velocity) in velocities.iter().enumerate() {
        if agents.traits[row].flies() {
            continue;
        }
        let (from, z, wish) = (agents.point(row), agents.position[row][2], &scratch.wishes[row]);
        let (footing, traits) = (&mut agents.footing[row], &agents.traits[row]);
        let is_still = wish.velocity == DVec2::ZERO
            && wish.climb == 0.0
            && velocity.length_squared() < CREEP * CREEP;
        footing.is_resting = is_still && agents.velocity[row][2] == 0.0;
        if footing.is_resting {
            agents.velocity[row] = [0.0; 3];
        }
        if footing.is_resting || footing.is_on_link {
            continue;
        }
        let (mesh, target) = (
            terrain.current(traits.mesh),
            if is_still { from } else { from + velocity.as_dvec2() * dt },
        );
        footing.place = match footing.place {
            Some(place) => Some(mesh.slide(place, target)),
            None => mesh.locate(Point::on(target, Some(z))),
        };
        let to = footing.place.map_or(target, |place| place.point);
        let moved = to.distance(from);
        let most = (STEPPING * traits.height * dt).max(2.0 * moved);
        let height = footing
            .place
            .map_or(z + wish.climb * dt, |place| mesh.height(place).clamp(z - most, z + most));
        footing.room -= moved;
        agents.position[row] = [to.x, to.y, height];
        agents.velocity[row] = ((to - from).extend(height - z) / dt).to_array();
    }
}
