//! The calls that only a game makes. They end before the last orders, and leave nothing behind that
//! could keep an agent from its goal.

use muster::{AgentId, Error, Go, Order, Settings, Shape, World};
use muster_geom::{DVec2, DVec3, Random, plane};

use crate::generate::{Archetype, GroupFacts, LAST_ORDERS_SECONDS, LastOrder, RandomScene};

/// The share of the scenes in which a game takes part, and how often it makes a call.
const SCENE_SHARE: f64 = 0.5;
const CALLS_PER_SECOND: f64 = 3.0;
const END_SECONDS: f64 = LAST_ORDERS_SECONDS - 1.0;
const LIFT_METRES: f64 = 3.0;
/// A piece lies this far above the floor, where no one meets it. The ground under it is baked again.
const PIECE_HEIGHT_METRES: f64 = 60.0;

/// Makes the calls that are due before a step. They follow from the seed and the world alone, so a
/// restored copy gets the same.
pub fn play(generated: &RandomScene, world: &mut World, dt: f64) -> Result<(), Error> {
    let time = world.time();
    if Random::keyed(&[generated.seed, 2]).unit() > SCENE_SHARE || time > END_SECONDS + 1.5 * dt {
        return Ok(());
    }
    let mut random = Random::keyed(&[generated.seed, time.to_bits()]);
    // Only a last order ends what the game has told an agent.
    let groups = world.groups().filter(|group| {
        let last_order = &generated.groups[group.number() as usize].last_order;
        !matches!(last_order, None | Some(LastOrder::Penned { .. }))
    });
    let all = Vec::from_iter(groups.flat_map(|group| world.members(group)).flatten());
    if time > END_SECONDS {
        return finish(generated, world);
    }
    let Some(&one) = all.get(random.below(all.len().max(1))) else { return Ok(()) };
    let place = DVec3::from(world.position(one)?);
    let mut picked = world.agents_near(place.to_array(), 6.0);
    picked.retain(|agent| all.contains(agent));
    let vector = plane::direction(random.between(0.0, 7.0)) * random.between(0.0, 3.0);
    let each = picked.iter().map(|&agent| (agent, vector));
    if random.unit() > CALLS_PER_SECOND * dt {
        return if (time / 2.0).fract() < 0.2 {
            world.add_desired_velocities(each)
        } else {
            Ok(())
        };
    }
    let group = world.memberships()[random.below(world.ids().len())];
    let (go, facts) = (
        Order::from(Go::to((place + 3.0 * vector.extend(0.0)).to_array())),
        facts_of(generated, world, one)?,
    );
    match random.below(12) {
        0 => world.push(each),
        1 => world.set_desired_velocities(each),
        2 => world.pause(&picked),
        3 => world.resume(&picked),
        4 if facts.kind != Archetype::Flyers
            && !world.is_lifted(one)?
            && world.crossing(one)?.is_none() =>
        {
            world.lift(one, (place + DVec3::Z * LIFT_METRES).to_array())
        }
        5 => world.order(&picked, go.queued()),
        6 => world.order(&picked, go.in_formation(Shape::default())),
        7 => world.order(&picked, go.stop_for(group, 4.0)),
        8 => world.order(one, Settings::new().radius(0.8 * facts.radius).speed(facts.speed[0])),
        9 if facts.kind == Archetype::Crowd => world.order(one, Settings::new().yields(false)),
        10 if world.ground().as_level().is_some() => {
            edit_piece(world, place.truncate(), generated.geometry.floor)
        }
        _ => world.set_tag(one, random.bits()),
    }
}

fn facts_of<'a>(
    generated: &'a RandomScene,
    world: &World,
    agent: AgentId,
) -> Result<&'a GroupFacts, Error> {
    Ok(&generated.groups[world.memberships()[world.index_of(agent)?].number() as usize])
}

fn edit_piece(world: &mut World, at: DVec2, floor: f64) -> Result<(), Error> {
    let corners = [[0.0, 0.0], [9.0, 0.0], [0.0, 9.0]];
    let triangle =
        corners.map(|corner| (at + DVec2::from(corner)).extend(floor + PIECE_HEIGHT_METRES).into());
    let piece = world.pieces().next();
    match piece {
        Some(piece) => world.replace_piece(piece, [triangle]),
        None => world.add_piece([triangle]).map(drop),
    }
}

fn finish(generated: &RandomScene, world: &mut World) -> Result<(), Error> {
    Vec::from_iter(world.pieces()).into_iter().try_for_each(|piece| world.remove_piece(piece))?;
    for agent in world.ids().to_vec() {
        world.resume(agent)?;
        if world.is_lifted(agent)? {
            let [x, y, z] = world.position(agent)?;
            world.set_down(agent, [x, y, z - LIFT_METRES])?;
        }
        let facts = facts_of(generated, world, agent)?;
        if facts.kind != Archetype::Cart && facts.yields {
            world.order(agent, Settings::new().yields(true))?;
        }
    }
    Ok(())
}
