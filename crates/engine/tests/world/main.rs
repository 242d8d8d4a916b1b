//! The world, as a game uses it.

#![allow(clippy::unwrap_used)]

mod acting;
mod arriving;
mod avoidance;
mod battles;
mod control;
mod cues;
mod determinism;
mod drill;
mod edits;
mod flight;
mod flocks;
mod folding;
mod forming;
mod herds;
mod landing;
mod marching;
mod orders;
mod patrols;
mod pieces;
mod planning;
mod population;
mod skirmish;
mod snapshots;
mod tactics;
mod vehicles;

use muster::{AgentId, Event, Ground, Group, Settings, World};
use muster_geom::{DVec2, DVec3, dvec2};

const STEP: f64 = 1.0 / 30.0;

fn plain() -> World {
    World::new(Ground::endless()).unwrap()
}

/// Adds a group of one.
fn loner(world: &mut World, at: [f64; 2], settings: Settings) -> AgentId {
    let group = world.add_group(Group::crowd().settings(settings)).unwrap();
    world.add_agent(group, at).unwrap()
}

fn walker(world: &mut World, at: [f64; 2]) -> AgentId {
    loner(world, at, Settings::new())
}

fn at(world: &World, agent: AgentId) -> DVec2 {
    let [x, y, _] = world.position(agent).unwrap();
    dvec2(x, y)
}

fn spots(world: &World) -> Vec<DVec3> {
    world.positions().iter().map(|&position| position.into()).collect()
}

fn centre(world: &World) -> DVec3 {
    spots(world).iter().sum::<DVec3>() / world.ids().len() as f64
}

/// Between any two centres.
fn least_distance(world: &World) -> f64 {
    let spots = spots(world);
    let pairs = spots
        .iter()
        .enumerate()
        .flat_map(|(index, a)| spots[..index].iter().map(move |b| a.distance_squared(*b)));
    pairs.fold(f64::INFINITY, f64::min).sqrt()
}

/// Shows the world to `watch` after each step, and returns all events.
fn watch(world: &mut World, seconds: f64, mut watch: impl FnMut(&World)) -> Vec<Event> {
    let mut events = Vec::new();
    for _ in 0..(seconds / STEP).round() as u32 {
        world.step(STEP);
        events.extend(world.events());
        watch(world);
    }
    events
}

fn run(world: &mut World, seconds: f64) -> Vec<Event> {
    watch(world, seconds, |_| {})
}
