//! Questions about who is where. None changes the state.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use muster_host::Error;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::c_text;
use crate::raw::{self, Out, give};
use crate::types::{MusterId, MusterIds, MusterPoint};
use crate::world::{MusterWorld, on};

#[derive(Deserialize)]
struct Named {
    id: MusterId,
    name: Option<String>,
}

impl MusterWorld {
    fn lend_ids(&mut self, method: &'static str, ids: Vec<MusterId>, out: Out<'_, MusterIds>) {
        give(out, MusterIds { items: ids.as_ptr(), count: ids.len() });
        self.lent.ids.insert(method, ids);
    }

    fn ask_ids(
        &mut self,
        method: &'static str,
        words: Value,
        out: Out<'_, MusterIds>,
    ) -> Result<(), Error> {
        self.ask(method, words).map(|ids| self.lend_ids(method, ids, out))
    }

    fn list_ids(&mut self, method: &'static str, out: Out<'_, MusterIds>) -> Result<(), Error> {
        let all: Vec<Named> = self.ask(method, json!({}))?;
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
    on(world, |world| world.list_ids("groups", groups))
}

/// The obstacles that stand, oldest first.
#[unsafe(no_mangle)]
pub extern "C" fn muster_obstacles(
    world: Option<&mut MusterWorld>,
    obstacles: Option<&mut MaybeUninit<MusterIds>>,
) -> bool {
    on(world, |world| world.list_ids("obstacles", obstacles))
}

/// The group of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_find_group(
    world: Option<&mut MusterWorld>,
    name: *const c_char,
    group: Option<&mut MaybeUninit<MusterId>>,
) -> bool {
    on(world, |world| {
        let words = json!({ "group": unsafe { raw::text("name", name) }? });
        world.ask("group", words).map(|found: Named| give(group, found.id))
    })
}

/// A group's name, which is empty if it has none.
#[unsafe(no_mangle)]
pub extern "C" fn muster_group_name(
    world: Option<&mut MusterWorld>,
    group: MusterId,
    name: Option<&mut MaybeUninit<*const c_char>>,
) -> bool {
    on(world, |world| {
        let found: Named = world.ask("group", json!({ "group": group }))?;
        world.lent.name = c_text(&found.name.unwrap_or_default());
        give(name, world.lent.name.as_ptr());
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
    on(world, |world| world.ask_ids("members", json!({ "group": group }), agents))
}

/// The agents within `distance` metres of a point, nearest first.
#[unsafe(no_mangle)]
pub extern "C" fn muster_agents_near(
    world: Option<&mut MusterWorld>,
    at: MusterPoint,
    distance: f64,
    agents: Option<&mut MaybeUninit<MusterIds>>,
) -> bool {
    on(world, |world| {
        let words = json!({ "at": world.point(at), "distance": distance });
        world.ask_ids("agents_near", words, agents)
    })
}

/// An agent's index in the columns. It holds until an agent leaves or is removed.
#[unsafe(no_mangle)]
pub extern "C" fn muster_index_of(
    world: Option<&mut MusterWorld>,
    agent: MusterId,
    index: Option<&mut MaybeUninit<usize>>,
) -> bool {
    on(world, |world| {
        world.ask("index_of", json!({ "agent": agent })).map(|found| give(index, found))
    })
}
