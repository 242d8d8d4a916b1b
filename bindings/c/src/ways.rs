//! Questions about ways. None changes the state.

use std::mem::MaybeUninit;

use muster_host::Error;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::raw::{Out, give};
use crate::types::{MUSTER_NONE, MusterBody, MusterId, MusterPoint};
use crate::world::{MusterWorld, on};

/// A way. It has no points if there is none.
#[repr(C)]
pub struct MusterPath {
    points: *const MusterPoint,
    count: usize,
    /// In metres.
    length: f64,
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
#[derive(Default, Deserialize)]
pub struct MusterCrossing {
    /// MUSTER_NONE if it is on none.
    link: MusterId,
    /// Where it got on, and where it gets off.
    ends: [MusterPoint; 2],
    /// From 0 to 1.
    progress: f64,
}

#[derive(Default, Deserialize)]
struct Way {
    points: Vec<MusterPoint>,
    length: f64,
}

impl MusterWorld {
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
        let none = MusterCrossing { link: MUSTER_NONE, ..Default::default() };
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
