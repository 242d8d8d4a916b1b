//! Orders.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use muster_host::Error;
use serde_json::{Value, json};

use crate::raw::{self, give};
use crate::types::{MusterId, MusterPoint, MusterWho};
use crate::world::{MusterWorld, on};

unsafe fn order(world: &mut MusterWorld, who: MusterWho, mut verb: Value) -> Result<(), Error> {
    verb["who"] = unsafe { who.words() }?;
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
    on(world, |world| unsafe { order(world, who, raw::words(words)?) })
}

/// Sends them to a point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_go(
    world: Option<&mut MusterWorld>,
    who: MusterWho,
    to: MusterPoint,
) -> bool {
    on(world, |world| unsafe { order(world, who, json!({ "go": { "to": world.point(to) } })) })
}

/// Makes them move at this velocity, in m/s, as far as others and walls allow: for a player's stick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_steer(
    world: Option<&mut MusterWorld>,
    who: MusterWho,
    velocity: MusterPoint,
) -> bool {
    on(world, |world| unsafe { order(world, who, json!({ "steer": world.point(velocity) })) })
}

/// Makes them keep within `distance` metres of an agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_follow(
    world: Option<&mut MusterWorld>,
    who: MusterWho,
    leader: MusterId,
    distance: f64,
) -> bool {
    on(world, |world| {
        let verb = json!({ "follow": { "agent": leader, "distance": distance } });
        unsafe { order(world, who, verb) }
    })
}

/// Tells whether every one of them who can has arrived or left.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_is_done(
    world: Option<&mut MusterWorld>,
    who: MusterWho,
    is_done: Option<&mut MaybeUninit<bool>>,
) -> bool {
    on(world, |world| {
        let words = json!({ "who": unsafe { who.words() }? });
        world.ask("is_done", words).map(|answer| give(is_done, answer))
    })
}
