//! Events and warnings.

use std::mem::MaybeUninit;

use muster::EventKind;
use muster_host::Error;
use serde_json::json;

use crate::error::{ErrorTexts, MusterError};
use crate::raw::write_out;
use crate::types::{MUSTER_NONE, MusterId, MusterPoint};
use crate::world::{MusterWorld, with_world};

/// What happened to an agent. Later releases may add kinds.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum MusterEventKind {
    /// The agent has reached its goal.
    Arrived,
    /// No path leads to the goal, so the agent goes as near as it can.
    Blocked,
    /// The agent has left the world.
    Left,
    /// The agent has stepped onto a link.
    EnteredLink,
    /// The agent has stepped off a link.
    LeftLink,
    /// The agent's formation cannot change shape in the time given.
    Late,
    /// The agent has stopped for another, as its order's `stop_for` asks.
    Sighted,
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
    /// The agent that was sighted, or MUSTER_NONE.
    other: MusterId,
}

fn kind_of(kind: EventKind) -> MusterEventKind {
    match kind {
        EventKind::Arrived => MusterEventKind::Arrived,
        EventKind::Blocked => MusterEventKind::Blocked,
        EventKind::Left => MusterEventKind::Left,
        EventKind::EnteredLink => MusterEventKind::EnteredLink,
        EventKind::LeftLink => MusterEventKind::LeftLink,
        EventKind::Late => MusterEventKind::Late,
        EventKind::Sighted => MusterEventKind::Sighted,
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
    with_world(world, |world| {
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
            other: event.other.map_or(MUSTER_NONE, |other| other.number()),
        }));
        write_out(events, lent.events.as_ptr());
        write_out(count, lent.events.len());
        Ok(())
    })
}

/// The warnings from reading the scene or its level, and from playing it.
#[unsafe(no_mangle)]
pub extern "C" fn muster_warnings(
    world: Option<&mut MusterWorld>,
    warnings: Option<&mut MaybeUninit<*const MusterError>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> bool {
    with_world(world, |world| {
        let all: Vec<Error> = world.ask("warnings", json!({}))?;
        let (texts, views) = &mut world.lent.warnings;
        *texts = all.iter().map(ErrorTexts::of).collect();
        *views = texts.iter().map(ErrorTexts::view).collect();
        write_out(warnings, views.as_ptr());
        write_out(count, views.len());
        Ok(())
    })
}
