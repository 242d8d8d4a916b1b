//! What a game does to single agents, beside giving them orders.

use std::mem::MaybeUninit;

use muster_host::Axes;
use serde_json::json;

use crate::raw::{self, Out, write_out};
use crate::types::{MusterId, MusterPoint, MusterWho};
use crate::world::{MusterWorld, with_world};

unsafe fn apply_vectors(
    world: Option<&mut MusterWorld>,
    method: &str,
    (agents, vectors, count): (*const MusterId, *const MusterPoint, usize),
) -> bool {
    with_world(world, |world| {
        let session = &mut world.native.session;
        let up = if session.axes() == Axes::ZUp { 2 } else { 1 };
        let levelled = |&MusterPoint { x, y, z }: &MusterPoint| {
            let mut numbers = [x, y, z];
            numbers[up] = if numbers[up].is_nan() { 0.0 } else { numbers[up] };
            numbers
        };
        let numbers = Vec::from_iter(
            unsafe { raw::list("vectors", vectors, count) }?.iter().flat_map(levelled),
        );
        session.apply_vectors(method, unsafe { raw::list("agents", agents, count) }?, &numbers)
    })
}

fn ask_about<T: serde::de::DeserializeOwned>(
    world: Option<&mut MusterWorld>,
    method: &str,
    agent: MusterId,
    out: Out<'_, T>,
) -> bool {
    with_world(world, |world| {
        world.ask(method, json!({ "agent": agent })).map(|answer| write_out(out, answer))
    })
}

/// Moves each agent by its vector, in metres, as far as walls and other bodies allow. Its order goes on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_push(
    world: Option<&mut MusterWorld>,
    agents: *const MusterId,
    vectors: *const MusterPoint,
    count: usize,
) -> bool {
    unsafe { apply_vectors(world, "push", (agents, vectors, count)) }
}

/// In the next step, each agent desires its velocity instead of what its order asks for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_set_desired_velocities(
    world: Option<&mut MusterWorld>,
    agents: *const MusterId,
    vectors: *const MusterPoint,
    count: usize,
) -> bool {
    unsafe { apply_vectors(world, "set_desired_velocities", (agents, vectors, count)) }
}

/// In the next step, each agent adds its velocity to what its order asks for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_add_desired_velocities(
    world: Option<&mut MusterWorld>,
    agents: *const MusterId,
    vectors: *const MusterPoint,
    count: usize,
) -> bool {
    unsafe { apply_vectors(world, "add_desired_velocities", (agents, vectors, count)) }
}

/// Stops the agents where they are. They keep their orders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_pause(world: Option<&mut MusterWorld>, who: MusterWho) -> bool {
    with_world(world, |world| world.ask("pause", json!({ "who": unsafe { who.to_json() }? })))
}

/// Lets paused agents go on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_resume(world: Option<&mut MusterWorld>, who: MusterWho) -> bool {
    with_world(world, |world| world.ask("resume", json!({ "who": unsafe { who.to_json() }? })))
}

/// Takes an agent off the ground and puts it at a point. Call it again to carry the agent on.
#[unsafe(no_mangle)]
pub extern "C" fn muster_lift(
    world: Option<&mut MusterWorld>,
    agent: MusterId,
    to: MusterPoint,
) -> bool {
    with_world(world, |world| world.ask("lift", json!({ "agent": agent, "to": world.point(to) })))
}

/// Puts a lifted agent back on the ground. Its order goes on from there.
#[unsafe(no_mangle)]
pub extern "C" fn muster_set_down(
    world: Option<&mut MusterWorld>,
    agent: MusterId,
    at: MusterPoint,
) -> bool {
    with_world(world, |world| {
        world.ask("set_down", json!({ "agent": agent, "at": world.point(at) }))
    })
}

/// Gives an agent a number of the game's own. Snapshots keep it.
#[unsafe(no_mangle)]
pub extern "C" fn muster_set_tag(
    world: Option<&mut MusterWorld>,
    agent: MusterId,
    tag: u64,
) -> bool {
    with_world(world, |world| {
        world.ask("set_tag", json!({ "agent": agent, "tag": tag.to_string() }))
    })
}

/// Tells whether an agent is paused.
#[unsafe(no_mangle)]
pub extern "C" fn muster_is_paused(
    world: Option<&mut MusterWorld>,
    agent: MusterId,
    is_paused: Option<&mut MaybeUninit<bool>>,
) -> bool {
    ask_about(world, "is_paused", agent, is_paused)
}

/// Tells whether an agent is lifted.
#[unsafe(no_mangle)]
pub extern "C" fn muster_is_lifted(
    world: Option<&mut MusterWorld>,
    agent: MusterId,
    is_lifted: Option<&mut MaybeUninit<bool>>,
) -> bool {
    ask_about(world, "is_lifted", agent, is_lifted)
}

/// Tells how many orders with `queue = true` an agent has yet to start.
#[unsafe(no_mangle)]
pub extern "C" fn muster_queue_length(
    world: Option<&mut MusterWorld>,
    agent: MusterId,
    length: Option<&mut MaybeUninit<usize>>,
) -> bool {
    ask_about(world, "queue_length", agent, length)
}
