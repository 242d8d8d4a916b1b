//! What has happened, and what is doubtful.

use std::mem::MaybeUninit;

use muster::EventKind;
use muster_host::Error;
use serde_json::json;

use crate::error::{MusterError, Texts};
use crate::raw::give;
use crate::types::{MUSTER_NONE, MusterId, MusterPoint};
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
