//! The stage in which agents move: never into each other, and never off the mesh.

use muster_geom::DVec2;

use crate::World;

/// Slower than this, in m/s, one who wants to stand does.
const CREEP: f32 = 0.002;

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
        let from = agents.point(row);
        let footing = &mut agents.footing[row];
        footing.is_resting = scratch.wishes[row].velocity == DVec2::ZERO
            && velocity.length_squared() < CREEP * CREEP;
        if footing.is_resting {
            agents.velocity[row] = [0.0; 3];
            continue;
        }
        let (mesh, target) =
            (terrain.current(agents.traits[row].mesh), from + velocity.as_dvec2() * dt);
        footing.place = match footing.place {
            Some(place) => Some(mesh.slide(place, target)),
            None => mesh.locate(target),
        };
        let to = footing.place.map_or(target, |place| place.point);
        footing.room -= to.distance(from);
        agents.position[row] = [to.x, to.y, 0.0];
        agents.velocity[row] = ((to - from) / dt).extend(0.0).to_array();
    }
}
