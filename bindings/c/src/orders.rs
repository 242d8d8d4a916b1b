//! Orders.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use muster_host::Error;
use serde_json::{Value, json};

use crate::raw::{self, write_out};
use crate::types::{MusterId, MusterPoint, MusterWho};
use crate::world::{MusterWorld, with_world};

unsafe fn order(world: &mut MusterWorld, who: MusterWho, mut verb: Value) -> Result<(), Error> {
    verb["who"] = unsafe { who.to_json() }?;
    world.ask("order", verb)
}

/// Gives an order, with one verb of `[[order]]`: "go = { to = [20, 0], facing = 90 }". Where a verb
/// names a group, its id will do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_order(
    world: Option<&mut MusterWorld>,
    who: MusterWho,
    words: *const c_char,
) -> bool {
    with_world(world, |world| unsafe { order(world, who, raw::inline_table(words)?) })
}

/// Sends the agents to a point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_go(
    world: Option<&mut MusterWorld>,
    who: MusterWho,
    to: MusterPoint,
) -> bool {
    with_world(world, |world| unsafe {
        order(world, who, json!({ "go": { "to": world.point(to) } }))
    })
}

/// Makes the agents move at this velocity, in m/s, as far as walls and other agents allow: for a player's stick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_steer(
    world: Option<&mut MusterWorld>,
    who: MusterWho,
    velocity: MusterPoint,
) -> bool {
    with_world(world, |world| unsafe {
        order(world, who, json!({ "steer": world.point(velocity) }))
    })
}

/// Makes the agents keep within `distance` metres of an agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_follow(
    world: Option<&mut MusterWorld>,
    who: MusterWho,
    leader: MusterId,
    distance: f64,
) -> bool {
    with_world(world, |world| {
        let verb = json!({ "follow": { "agent": leader, "distance": distance } });
        unsafe { order(world, who, verb) }
    })
}

/// Tells whether each of the agents that can do so has arrived or left.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_is_done(
    world: Option<&mut MusterWorld>,
    who: MusterWho,
    is_done: Option<&mut MaybeUninit<bool>>,
) -> bool {
    with_world(world, |world| {
        let arguments = json!({ "who": unsafe { who.to_json() }? });
        world.ask("is_done", arguments).map(|answer| write_out(is_done, answer))
    })
}
