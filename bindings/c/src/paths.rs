//! Queries about paths, which change no state.

use std::mem::MaybeUninit;

use muster_host::Error;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::raw::{Out, write_out};
use crate::types::{MUSTER_NONE, MusterBody, MusterId, MusterPoint};
use crate::world::{MusterWorld, with_world};

/// A path. It has no points if none was found.
#[repr(C)]
pub struct MusterPath {
    points: *const MusterPoint,
    count: usize,
    /// In metres.
    length: f64,
}

/// Where a straight line meets a wall.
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
struct PathReply {
    points: Vec<MusterPoint>,
    length: f64,
}

impl MusterWorld {
    fn ask_path(
        &mut self,
        method: &'static str,
        arguments: Value,
        out: Out<'_, MusterPath>,
    ) -> Result<(), Error> {
        let PathReply { points, length } =
            self.ask::<Option<PathReply>>(method, arguments)?.unwrap_or_default();
        write_out(out, MusterPath { points: points.as_ptr(), count: points.len(), length });
        self.lent.points.insert(method, points);
        Ok(())
    }
}

/// The path that an agent has yet to go, from where it is.
#[unsafe(no_mangle)]
pub extern "C" fn muster_route(
    world: Option<&mut MusterWorld>,
    agent: MusterId,
    route: Option<&mut MaybeUninit<MusterPath>>,
) -> bool {
    with_world(world, |world| world.ask_path("route", json!({ "agent": agent }), route))
}

/// The link that an agent is on, and how far along.
#[unsafe(no_mangle)]
pub extern "C" fn muster_crossing(
    world: Option<&mut MusterWorld>,
    agent: MusterId,
    crossing: Option<&mut MaybeUninit<MusterCrossing>>,
) -> bool {
    with_world(world, |world| {
        let found: Option<MusterCrossing> = world.ask("crossing", json!({ "agent": agent }))?;
        let none = MusterCrossing { link: MUSTER_NONE, ..Default::default() };
        write_out(crossing, found.unwrap_or(none));
        Ok(())
    })
}

/// The shortest path between two points.
#[unsafe(no_mangle)]
pub extern "C" fn muster_path(
    world: Option<&mut MusterWorld>,
    body: MusterBody,
    from: MusterPoint,
    to: MusterPoint,
    path: Option<&mut MaybeUninit<MusterPath>>,
) -> bool {
    with_world(world, |world| {
        let arguments = json!({ "from": world.point(from), "to": world.point(to) });
        world.ask_path("path", body.added_to(arguments)?, path)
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
    with_world(world, |world| {
        let arguments = body.added_to(json!({ "at": world.point(at) }))?;
        let found: Option<MusterPoint> = world.ask("nearest", arguments)?;
        write_out(is_found, found.is_some());
        write_out(nearest, found.unwrap_or_default());
        Ok(())
    })
}

/// Where a wall stops the body on a straight line, if one does.
#[unsafe(no_mangle)]
pub extern "C" fn muster_raycast(
    world: Option<&mut MusterWorld>,
    body: MusterBody,
    from: MusterPoint,
    to: MusterPoint,
    is_hit: Option<&mut MaybeUninit<bool>>,
    hit: Option<&mut MaybeUninit<MusterHit>>,
) -> bool {
    with_world(world, |world| {
        let arguments =
            body.added_to(json!({ "from": world.point(from), "to": world.point(to) }))?;
        let found: Option<MusterHit> = world.ask("raycast", arguments)?;
        write_out(is_hit, found.is_some());
        write_out(hit, found.unwrap_or_default());
        Ok(())
    })
}
