//! The agents' state, as arrays with `muster_count` entries in the order of the ids.

use std::ffi::{CString, c_char};

use muster_host::Column;

use crate::error::c_text;
use crate::types::{MusterId, MusterPoint};
use crate::world::MusterWorld;

/// Which animation suits an agent. Later releases may add gaits.
#[repr(u8)]
#[allow(dead_code, reason = "it only names the numbers, for the header")]
pub enum MusterGait {
    Stand,
    Walk,
    Run,
    Flap,
    Glide,
}

/// Each column has a buffer of its own, so that a caller can hold them all, through any edit.
#[derive(Default)]
pub(crate) struct Columns {
    numbers: [Vec<f64>; Column::ALL.len()],
    ids: Vec<MusterId>,
    groups: Vec<MusterId>,
    gaits: Vec<u8>,
    tags: Vec<u64>,
    actions: Vec<u32>,
    colours: Vec<i32>,
    action_name: CString,
}

fn lend<T>(
    world: Option<&mut MusterWorld>,
    column: Column,
    buffer: impl FnOnce(&mut Columns) -> &mut Vec<T>,
    convert: impl Fn(f64) -> T,
) -> *const T {
    let Some(MusterWorld { native, lent }) = world else { return std::ptr::null() };
    let buffer = buffer(&mut lent.columns);
    native.session.copy_column(column, buffer, convert);
    buffer.as_ptr()
}

fn numbers(world: Option<&mut MusterWorld>, column: Column) -> *const f64 {
    lend(world, column, |columns| &mut columns.numbers[column as usize], |number| number)
}

/// How many agents there are: the length of each of the columns below.
#[unsafe(no_mangle)]
pub extern "C" fn muster_count(world: Option<&MusterWorld>) -> usize {
    world.map_or(0, |world| world.native.session.count())
}

/// The agents, oldest first.
#[unsafe(no_mangle)]
pub extern "C" fn muster_ids(world: Option<&mut MusterWorld>) -> *const MusterId {
    lend(world, Column::Ids, |columns| &mut columns.ids, |id| id as MusterId)
}

/// Each agent's group.
#[unsafe(no_mangle)]
pub extern "C" fn muster_memberships(world: Option<&mut MusterWorld>) -> *const MusterId {
    lend(world, Column::Groups, |columns| &mut columns.groups, |id| id as MusterId)
}

/// Where each agent's feet are, or a flyer's centre.
#[unsafe(no_mangle)]
pub extern "C" fn muster_positions(world: Option<&mut MusterWorld>) -> *const MusterPoint {
    numbers(world, Column::Positions).cast()
}

/// In metres a second.
#[unsafe(no_mangle)]
pub extern "C" fn muster_velocities(world: Option<&mut MusterWorld>) -> *const MusterPoint {
    numbers(world, Column::Velocities).cast()
}

/// In degrees from +x about the up axis.
#[unsafe(no_mangle)]
pub extern "C" fn muster_headings(world: Option<&mut MusterWorld>) -> *const f64 {
    numbers(world, Column::Headings)
}

/// In degrees, positive with the nose up.
#[unsafe(no_mangle)]
pub extern "C" fn muster_pitches(world: Option<&mut MusterWorld>) -> *const f64 {
    numbers(world, Column::Pitches)
}

/// In degrees, positive with the right wing down.
#[unsafe(no_mangle)]
pub extern "C" fn muster_rolls(world: Option<&mut MusterWorld>) -> *const f64 {
    numbers(world, Column::Rolls)
}

/// From 0 to 1 over a stride or a wing beat.
#[unsafe(no_mangle)]
pub extern "C" fn muster_phases(world: Option<&mut MusterWorld>) -> *const f64 {
    numbers(world, Column::Phases)
}

/// In metres.
#[unsafe(no_mangle)]
pub extern "C" fn muster_radii(world: Option<&mut MusterWorld>) -> *const f64 {
    numbers(world, Column::Radii)
}

/// A MusterGait for each agent.
#[unsafe(no_mangle)]
pub extern "C" fn muster_gaits(world: Option<&mut MusterWorld>) -> *const u8 {
    lend(world, Column::Gaits, |columns| &mut columns.gaits, |gait| gait as u8)
}

/// From nose to tail, in metres.
#[unsafe(no_mangle)]
pub extern "C" fn muster_lengths(world: Option<&mut MusterWorld>) -> *const f64 {
    numbers(world, Column::Lengths)
}

/// Where each agent was before the last step, for drawing between two steps.
#[unsafe(no_mangle)]
pub extern "C" fn muster_previous_positions(world: Option<&mut MusterWorld>) -> *const MusterPoint {
    numbers(world, Column::PreviousPositions).cast()
}

/// The game's own numbers: 0 until muster_set_tag gives another.
#[unsafe(no_mangle)]
pub extern "C" fn muster_tags(world: Option<&mut MusterWorld>) -> *const u64 {
    let Some(MusterWorld { native, lent }) = world else { return std::ptr::null() };
    lent.columns.tags = native.session.tags();
    lent.columns.tags.as_ptr()
}

/// The action that each agent plays, or 0 for none. muster_action_name names it.
#[unsafe(no_mangle)]
pub extern "C" fn muster_actions(world: Option<&mut MusterWorld>) -> *const u32 {
    lend(world, Column::Actions, |columns| &mut columns.actions, |action| action as u32)
}

/// The seconds for which each agent has played its action.
#[unsafe(no_mangle)]
pub extern "C" fn muster_action_times(world: Option<&mut MusterWorld>) -> *const f64 {
    numbers(world, Column::ActionTimes)
}

/// As 0xRRGGBB; -1 for an agent that has been given no `colour`.
#[unsafe(no_mangle)]
pub extern "C" fn muster_colours(world: Option<&mut MusterWorld>) -> *const i32 {
    lend(world, Column::Colours, |columns| &mut columns.colours, |rgb| rgb as i32)
}

/// The name of a number in muster_actions. It is empty for 0, and for a number that names no action.
#[unsafe(no_mangle)]
pub extern "C" fn muster_action_name(
    world: Option<&mut MusterWorld>,
    action: u32,
) -> *const c_char {
    let Some(MusterWorld { native, lent }) = world else { return c"".as_ptr() };
    lent.columns.action_name =
        c_text(native.session.world().action_names().nth(action as usize).unwrap_or(""));
    lent.columns.action_name.as_ptr()
}
