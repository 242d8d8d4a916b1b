//! Questions about who is where, and about ways. None changes the state.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use muster::EventKind;
use muster_host::Error;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::{MusterError, Texts, c_text};
use crate::raw::{self, Out, give};
use crate::types::{MUSTER_NONE, MusterBody, MusterId, MusterIds, MusterPath, MusterPoint};
use crate::world::{MusterWorld, on};

/// What happened to an agent. Later releases may add kinds.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum MusterEventKind {
    /// It has reached its goal.
    Arrived,
    /// No way leads to its goal, and it goes as near as it can.
    Blocked,
    /// It has left the scene.
    Left,
    /// It has stepped onto a link.
    EnteredLink,
    /// It has stepped off a link.
    LeftLink,
    /// Its formation cannot change shape in the time given.
    Late,
    /// Something that this interface has no name for.
    Other = 255,
}

/// Something that happened in the last step.
#[repr(C)]
pub struct MusterEvent {
    kind: MusterEventKind,
    agent: MusterId,
    group: MusterId,
    at: MusterPoint,
    /// The link that it concerns, or MUSTER_NONE.
    link: MusterId,
    /// For a late change of shape, how long it takes; else 0.
    seconds: f64,
}

/// Where a straight way meets a wall.
#[repr(C)]
#[derive(Default, Deserialize)]
pub struct MusterHit {
    at: MusterPoint,
    /// The unit vector away from the wall.
    normal: MusterPoint,
}

/// An agent's progress over a link, for a game to animate.
#[repr(C)]
#[derive(Deserialize)]
pub struct MusterCrossing {
    /// MUSTER_NONE if it is on none.
    link: MusterId,
    /// Where it got on, and where it gets off.
    ends: [MusterPoint; 2],
    /// From 0 to 1.
    share: f64,
}

#[derive(Default, Deserialize)]
struct Way {
    points: Vec<MusterPoint>,
    length: f64,
}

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

    fn ask_way(
        &mut self,
        method: &'static str,
        words: Value,
        out: Out<'_, MusterPath>,
    ) -> Result<(), Error> {
        let Way { points, length } = self.ask::<Option<Way>>(method, words)?.unwrap_or_default();
        give(out, MusterPath { points: points.as_ptr(), count: points.len(), length });
        self.lent.points.insert(method, points);
        Ok(())
    }
}

fn kind_of(kind: EventKind) -> MusterEventKind {
    match kind {
        EventKind::Arrived => MusterEventKind::Arrived,
        EventKind::Blocked => MusterEventKind::Blocked,
        EventKind::Left => MusterEventKind::Left,
        EventKind::EnteredLink => MusterEventKind::EnteredLink,
        EventKind::LeftLink => MusterEventKind::LeftLink,
        EventKind::Late => MusterEventKind::Late,
        _ => MusterEventKind::Other,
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

/// The way that an agent has yet to go, from where it is.
#[unsafe(no_mangle)]
pub extern "C" fn muster_route(
    world: Option<&mut MusterWorld>,
    agent: MusterId,
    route: Option<&mut MaybeUninit<MusterPath>>,
) -> bool {
    on(world, |world| world.ask_way("route", json!({ "agent": agent }), route))
}

/// The link that an agent is on, and how far along.
#[unsafe(no_mangle)]
pub extern "C" fn muster_crossing(
    world: Option<&mut MusterWorld>,
    agent: MusterId,
    crossing: Option<&mut MaybeUninit<MusterCrossing>>,
) -> bool {
    on(world, |world| {
        let found: Option<MusterCrossing> = world.ask("crossing", json!({ "agent": agent }))?;
        let none = MusterCrossing { link: MUSTER_NONE, ends: Default::default(), share: 0.0 };
        give(crossing, found.unwrap_or(none));
        Ok(())
    })
}

/// The shortest way between two points.
#[unsafe(no_mangle)]
pub extern "C" fn muster_path(
    world: Option<&mut MusterWorld>,
    body: MusterBody,
    from: MusterPoint,
    to: MusterPoint,
    path: Option<&mut MaybeUninit<MusterPath>>,
) -> bool {
    on(world, |world| {
        let words = json!({ "from": world.point(from), "to": world.point(to) });
        world.ask_way("path", body.beside(words)?, path)
    })
}

/// The nearest point where the body can stand, if there is any.
#[unsafe(no_mangle)]
pub extern "C" fn muster_nearest(
    world: Option<&mut MusterWorld>,
    body: MusterBody,
    at: MusterPoint,
    is_found: Option<&mut MaybeUninit<bool>>,
    nearest: Option<&mut MaybeUninit<MusterPoint>>,
) -> bool {
    on(world, |world| {
        let words = body.beside(json!({ "at": world.point(at) }))?;
        let found: Option<MusterPoint> = world.ask("nearest", words)?;
        give(is_found, found.is_some());
        give(nearest, found.unwrap_or_default());
        Ok(())
    })
}

/// Where a wall stops the body on a straight way, if one does.
#[unsafe(no_mangle)]
pub extern "C" fn muster_raycast(
    world: Option<&mut MusterWorld>,
    body: MusterBody,
    from: MusterPoint,
    to: MusterPoint,
    is_hit: Option<&mut MaybeUninit<bool>>,
    hit: Option<&mut MaybeUninit<MusterHit>>,
) -> bool {
    on(world, |world| {
        let words = body.beside(json!({ "from": world.point(from), "to": world.point(to) }))?;
        let found: Option<MusterHit> = world.ask("raycast", words)?;
        give(is_hit, found.is_some());
        give(hit, found.unwrap_or_default());
        Ok(())
    })
}

/// What happened in the last step.
#[unsafe(no_mangle)]
pub extern "C" fn muster_events(
    world: Option<&mut MusterWorld>,
    events: Option<&mut MaybeUninit<*const MusterEvent>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> bool {
    on(world, |world| {
        let MusterWorld { native, lent } = world;
        let session = &native.session;
        lent.events.clear();
        lent.events.extend(session.world().events().iter().map(|event| MusterEvent {
            kind: kind_of(event.kind),
            agent: event.agent.number(),
            group: event.group.number().into(),
            at: session.axes().outward(event.at).into(),
            link: json!(event.link).as_u64().unwrap_or(MUSTER_NONE),
            seconds: event.seconds.unwrap_or(0.0),
        }));
        give(events, lent.events.as_ptr());
        give(count, lent.events.len());
        Ok(())
    })
}

/// What is doubtful about the scene or its level, and what has come up in playing it.
#[unsafe(no_mangle)]
pub extern "C" fn muster_warnings(
    world: Option<&mut MusterWorld>,
    warnings: Option<&mut MaybeUninit<*const MusterError>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> bool {
    on(world, |world| {
        let all: Vec<Error> = world.ask("warnings", json!({}))?;
        let (texts, views) = &mut world.lent.warnings;
        *texts = all.iter().map(Texts::of).collect();
        *views = texts.iter().map(Texts::view).collect();
        give(warnings, views.as_ptr());
        give(count, views.len());
        Ok(())
    })
}
