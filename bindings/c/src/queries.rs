//! Queries about agents and groups, which change no state.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use muster_host::Error;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::c_text;
use crate::raw::{self, Out, write_out};
use crate::types::{MusterId, MusterIds, MusterPoint};
use crate::world::{MusterWorld, with_world};

#[derive(Deserialize)]
struct GroupReply {
    id: MusterId,
    name: Option<String>,
}

impl MusterWorld {
    fn lend_ids(&mut self, method: &'static str, ids: Vec<MusterId>, out: Out<'_, MusterIds>) {
        write_out(out, MusterIds { items: ids.as_ptr(), count: ids.len() });
        self.lent.ids.insert(method, ids);
    }

    fn ask_ids(
        &mut self,
        method: &'static str,
        arguments: Value,
        out: Out<'_, MusterIds>,
    ) -> Result<(), Error> {
        self.ask(method, arguments).map(|ids| self.lend_ids(method, ids, out))
    }

    fn list_ids(&mut self, method: &'static str, out: Out<'_, MusterIds>) -> Result<(), Error> {
        let all: Vec<GroupReply> = self.ask(method, json!({}))?;
        self.lend_ids(method, all.iter().map(|one| one.id).collect(), out);
        Ok(())
    }
}

/// The groups, oldest first.
#[unsafe(no_mangle)]
pub extern "C" fn muster_groups(
    world: Option<&mut MusterWorld>,
    groups: Option<&mut MaybeUninit<MusterIds>>,
) -> bool {
    with_world(world, |world| world.list_ids("groups", groups))
}

/// The obstacles that stand, oldest first.
#[unsafe(no_mangle)]
pub extern "C" fn muster_obstacles(
    world: Option<&mut MusterWorld>,
    obstacles: Option<&mut MaybeUninit<MusterIds>>,
) -> bool {
    with_world(world, |world| world.list_ids("obstacles", obstacles))
}

/// The group of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_find_group(
    world: Option<&mut MusterWorld>,
    name: *const c_char,
    group: Option<&mut MaybeUninit<MusterId>>,
) -> bool {
    with_world(world, |world| {
        let arguments = json!({ "group": unsafe { raw::text("name", name) }? });
        world.ask("group", arguments).map(|found: GroupReply| write_out(group, found.id))
    })
}

/// A group's name, which is empty if it has none.
#[unsafe(no_mangle)]
pub extern "C" fn muster_group_name(
    world: Option<&mut MusterWorld>,
    group: MusterId,
    name: Option<&mut MaybeUninit<*const c_char>>,
) -> bool {
    with_world(world, |world| {
        let found: GroupReply = world.ask("group", json!({ "group": group }))?;
        world.lent.name = c_text(&found.name.unwrap_or_default());
        write_out(name, world.lent.name.as_ptr());
        Ok(())
    })
}

/// A group's members, oldest first.
#[unsafe(no_mangle)]
pub extern "C" fn muster_members(
    world: Option<&mut MusterWorld>,
    group: MusterId,
    agents: Option<&mut MaybeUninit<MusterIds>>,
) -> bool {
    with_world(world, |world| world.ask_ids("members", json!({ "group": group }), agents))
}

/// The agents within `distance` metres of a point, nearest first.
#[unsafe(no_mangle)]
pub extern "C" fn muster_agents_near(
    world: Option<&mut MusterWorld>,
    at: MusterPoint,
    distance: f64,
    agents: Option<&mut MaybeUninit<MusterIds>>,
) -> bool {
    with_world(world, |world| {
        let arguments = json!({ "at": world.point(at), "distance": distance });
        world.ask_ids("agents_near", arguments, agents)
    })
}

/// Whether an agent waits for a path search that the last step had no budget left for.
#[unsafe(no_mangle)]
pub extern "C" fn muster_is_path_pending(
    world: Option<&mut MusterWorld>,
    agent: MusterId,
    is_pending: Option<&mut MaybeUninit<bool>>,
) -> bool {
    with_world(world, |world| {
        world.ask("is_path_pending", json!({ "agent": agent })).map(|it| write_out(is_pending, it))
    })
}

/// An agent's index in the columns. It holds until an agent leaves or is removed.
#[unsafe(no_mangle)]
pub extern "C" fn muster_index_of(
    world: Option<&mut MusterWorld>,
    agent: MusterId,
    index: Option<&mut MaybeUninit<usize>>,
) -> bool {
    with_world(world, |world| {
        world.ask("index_of", json!({ "agent": agent })).map(|found| write_out(index, found))
    })
}
