//! Changes to the ground, the groups and the agents.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use serde_json::json;

use crate::raw::{self, Out, write_out};
use crate::types::{MusterId, MusterPoint};
use crate::world::{MusterWorld, with_world};

unsafe fn add(
    world: Option<&mut MusterWorld>,
    method: &str,
    words: *const c_char,
    id: Out<'_, MusterId>,
) -> bool {
    with_world(world, |world| {
        world.ask(method, unsafe { raw::inline_table(words) }?).map(|new| write_out(id, new))
    })
}

/// Adds a group, with the keys of `[[group]]`. It needs no `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_add_group(
    world: Option<&mut MusterWorld>,
    words: *const c_char,
    group: Option<&mut MaybeUninit<MusterId>>,
) -> bool {
    unsafe { add(world, "add_group", words, group) }
}

/// Builds and keeps the navigation meshes for a group with these keys of `[[group]]`, without adding it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_prepare(
    world: Option<&mut MusterWorld>,
    words: *const c_char,
) -> bool {
    with_world(world, |world| world.ask("prepare", unsafe { raw::inline_table(words) }?))
}

/// Sets how many polygons the path searches of one step may enter. 0 restores the default.
#[unsafe(no_mangle)]
pub extern "C" fn muster_set_path_budget(world: Option<&mut MusterWorld>, polygons: u32) -> bool {
    let arguments = if polygons == 0 { json!({}) } else { json!({ "polygons": polygons }) };
    with_world(world, |world| world.ask("set_path_budget", arguments))
}

/// Removes a group and its members.
#[unsafe(no_mangle)]
pub extern "C" fn muster_remove_group(world: Option<&mut MusterWorld>, group: MusterId) -> bool {
    with_world(world, |world| world.ask("remove_group", json!({ "group": group })))
}

/// Adds one member to a group.
#[unsafe(no_mangle)]
pub extern "C" fn muster_add_agent(
    world: Option<&mut MusterWorld>,
    group: MusterId,
    at: MusterPoint,
    agent: Option<&mut MaybeUninit<MusterId>>,
) -> bool {
    with_world(world, |world| {
        let arguments = json!({ "group": group, "at": world.point(at) });
        world.ask("add_agent", arguments).map(|new| write_out(agent, new))
    })
}

/// Removes agents. The rest keep their order in the columns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_remove_agents(
    world: Option<&mut MusterWorld>,
    agents: *const MusterId,
    count: usize,
) -> bool {
    with_world(world, |world| {
        let agents = unsafe { raw::list("agents", agents, count) }?;
        world.ask("remove_agents", json!({ "agents": agents }))
    })
}

/// Puts an agent down somewhere else.
#[unsafe(no_mangle)]
pub extern "C" fn muster_teleport(
    world: Option<&mut MusterWorld>,
    agent: MusterId,
    to: MusterPoint,
) -> bool {
    with_world(world, |world| {
        world.ask("teleport", json!({ "agent": agent, "to": world.point(to) }))
    })
}

/// Puts up an obstacle, with the keys of `[[obstacle]]`. Agents that stand there walk out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_add_obstacle(
    world: Option<&mut MusterWorld>,
    words: *const c_char,
    obstacle: Option<&mut MaybeUninit<MusterId>>,
) -> bool {
    unsafe { add(world, "add_obstacle", words, obstacle) }
}

/// Moves, turns or resizes an obstacle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_replace_obstacle(
    world: Option<&mut MusterWorld>,
    obstacle: MusterId,
    words: *const c_char,
) -> bool {
    with_world(world, |world| {
        let mut arguments = unsafe { raw::inline_table(words) }?;
        arguments["id"] = json!(obstacle);
        world.ask("replace_obstacle", arguments)
    })
}

/// Takes an obstacle away.
#[unsafe(no_mangle)]
pub extern "C" fn muster_remove_obstacle(
    world: Option<&mut MusterWorld>,
    obstacle: MusterId,
) -> bool {
    with_world(world, |world| world.ask("remove_obstacle", json!({ "id": obstacle })))
}

/// Lays out a zone, with the keys of `[[zone]]`. `closed_to` lists groups' names or ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_add_zone(
    world: Option<&mut MusterWorld>,
    words: *const c_char,
    zone: Option<&mut MaybeUninit<MusterId>>,
) -> bool {
    unsafe { add(world, "add_zone", words, zone) }
}

/// Takes a zone away.
#[unsafe(no_mangle)]
pub extern "C" fn muster_remove_zone(world: Option<&mut MusterWorld>, zone: MusterId) -> bool {
    with_world(world, |world| world.ask("remove_zone", json!({ "id": zone })))
}

/// Joins two points, with the keys of `[[link]]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_add_link(
    world: Option<&mut MusterWorld>,
    words: *const c_char,
    link: Option<&mut MaybeUninit<MusterId>>,
) -> bool {
    unsafe { add(world, "add_link", words, link) }
}

/// Takes a link away. Agents that are on it get across.
#[unsafe(no_mangle)]
pub extern "C" fn muster_remove_link(world: Option<&mut MusterWorld>, link: MusterId) -> bool {
    with_world(world, |world| world.ask("remove_link", json!({ "id": link })))
}
