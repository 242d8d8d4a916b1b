//! The stage in which each agent finds the others and the walls near it.

use muster_avoid::{Body, Intent, WALLS, Wall};
use muster_geom::{Bounds, DVec2};
use muster_nav::Mesh;
use muster_nav::internal::Place;

use crate::World;
use crate::traits::Traits;

/// An agent minds those whom it could reach in this many seconds at its pace.
const SIGHT_SECONDS: f64 = 2.4;
/// It minds the walls that it could reach in this many seconds at its top speed.
const WALL_SECONDS: f64 = 0.45;

pub(super) fn find(world: &mut World) {
    let World { agents, scratch, terrain, crossings, .. } = world;
    // The lanes work in f32, which is finest near its origin.
    let origin = Bounds::of((0..agents.len()).map(|row| agents.point(row))).centre().round();
    scratch.bodies.clear();
    scratch.bodies.extend((0..agents.len()).map(|row| {
        let (traits, z) = (&agents.traits[row], agents.position[row][2]);
        Body {
            position: (agents.point(row) - origin).as_vec2(),
            radius: if traits.flies() { 0.0 } else { traits.radius as f32 },
            sight: (SIGHT_SECONDS * traits.speed)
                .max(traits.max_speed / 2.0)
                .max(4.0 * traits.radius) as f32,
            span: [z as f32, (z + traits.height) as f32],
            is_resting: agents.footing[row].is_resting,
        }
    }));
    for (crossing, row) in crossings
        .iter()
        .filter_map(|crossing| Some((crossing, agents.row_of(crossing.agent).ok()?)))
    {
        let [low, high] = crossing.span();
        scratch.bodies[row].span = [low as f32, (high + agents.traits[row].height) as f32];
    }
    scratch.avoidance.find_neighbours(&scratch.bodies);

    scratch.walls.clear();
    scratch.intents.resize(agents.len(), Intent::default());
    for (row, (footing, traits)) in agents.footing.iter_mut().zip(&agents.traits).enumerate() {
        let first = scratch.walls.len();
        let could_move =
            || !footing.is_resting || scratch.avoidance.neighbours(row).next().is_some();
        if let Some(place) = footing.place.filter(|_| footing.room <= 0.0 && could_move()) {
            let mesh = terrain.current(traits.mesh);
            footing.room =
                nearest_walls(mesh, place, traits, &mut scratch.wall_sightings, &mut scratch.walls);
        }
        scratch.intents[row].walls = (first as u32, (scratch.walls.len() - first) as u8);
    }
}

/// Adds the lines that shield the place from the walls near it, nearest first. Returns how far it
/// is from minding any.
fn nearest_walls(
    mesh: &Mesh,
    place: Place,
    traits: &Traits,
    sightings: &mut Vec<([DVec2; 2], DVec2)>,
    walls: &mut Vec<Wall>,
) -> f64 {
    let reach = (WALL_SECONDS * traits.max_speed).max(3.0 * traits.radius);
    let mut nearest_distance = 3.0 * reach;
    sightings.clear();
    mesh.walls_near(place, nearest_distance, |ends, nearest| {
        let distance = nearest.distance(place.point);
        nearest_distance = nearest_distance.min(distance);
        if distance < reach {
            sightings.push((ends, nearest));
        }
    });
    for _ in 0..WALLS {
        let distance = |point: DVec2| point.distance_squared(place.point);
        let closest = sightings.iter().min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
        let Some(&([from, to], nearest)) = closest else { break };
        let away = place.point - nearest;
        let is_corner = (nearest == from || nearest == to) && away.length_squared() > 1e-14;
        let normal = if is_corner { away } else { (to - from).perp() }.normalize_or_zero();
        walls.push(Wall { normal: normal.as_vec2(), distance: away.length() as f32 });
        sightings.retain(|(ends, _)| ends.iter().any(|&end| (end - nearest).dot(normal) > 1e-3));
    }
    nearest_distance - reach
}
