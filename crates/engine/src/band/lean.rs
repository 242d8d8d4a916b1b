//! What a drive means to the animals: which way each leans, and whether all are in.

use muster_geom::{DVec2, Point, plane};
use muster_nav::Mesh;
use muster_nav::internal::MeshPoint;

use super::heart::Heart;
use super::progress::{self, Progress};
use super::{Pen, Scratch};
use crate::EventKind;
use crate::headway::Headway;
use crate::step::Steering;

/// An animal strays beyond this many of the herd's radii from its heart, and is back within this many.
pub(super) const STRAYING: [f64; 2] = [1.8, 1.2];
/// The herd is driven towards the point this many of its radii along its heart's way.
const LURE: f64 = 2.0;
/// An animal is in once it is this many radii inside, and has all the room that it needs at this many.
const WELL_IN: [f64; 2] = [3.0, 8.0];
/// After this many seconds without headway those who are afraid bolt for the pen, then all to whom a
/// shepherd could get, and then the drive counts as blocked.
const BOLTING: [f64; 2] = [20.0, 45.0];
const GIVING_UP: f64 = 90.0;
/// Headway is getting this many metres nearer for each animal that is out.
const GAIN: f64 = 0.5;

/// What a drive means to one animal.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lean {
    /// The unit vector along its way: to the herd if it strays, and else on with the herd.
    pub way: DVec2,
    pub is_stray: bool,
    pub is_in: bool,
    pub is_heart_in: bool,
    /// Its velocity, if it goes by its way alone.
    pub alone: Option<DVec2>,
    /// From 0 at the pen's edge to 1 well inside.
    pub room: f64,
    /// It is not in yet, and a way leads there.
    pub is_wanted: bool,
    /// How far it strays, in the herd's radii, and how long its way is, in metres.
    pub apart: f64,
    pub left: f64,
}

impl Lean {
    /// One who is in does not wander out again.
    pub fn kept_in(&self, urge: DVec2) -> DVec2 {
        if self.is_in {
            urge - self.way * urge.dot(self.way).min(0.0) * (1.0 - self.room)
        } else {
            urge
        }
    }
}

/// How a drive stands.
#[derive(Clone, Copy)]
pub(super) struct State {
    /// All are in who can get there.
    pub is_done: bool,
    pub is_blocked: bool,
}

/// What all of a driven herd go by in one step.
#[derive(Clone, Copy)]
struct Drive<'a> {
    pen: &'a Pen,
    heart: Heart,
    is_heart_in: bool,
    lure: Point,
    was_done: bool,
    /// The pen's middle on the mesh of the last who asked.
    inside: Option<(&'a Mesh, Option<MeshPoint>)>,
}

/// Fills the leans, and reports the animals' arrival.
pub(super) fn find(
    pen: &mut Pen,
    heart: Heart,
    steering: &mut Steering<'_>,
    scratch: &mut Scratch,
) -> State {
    let Scratch { rows, shepherds, leans, threats, .. } = scratch;
    let lure = pen.lure(steering.mesh(rows[0]), heart.point, LURE * heart.radius);
    let was_done = shepherds.iter().all(|&row| steering.agents.task[row].is_done(steering.time));
    let (is_heart_in, stalled) = (pen.depth(heart.point.xy()) > 0.0, pen.headway.stalled);
    let mut drive = Drive { pen, heart, is_heart_in, lure, was_done, inside: None };
    let (mut is_blocked, mut left, mut wanted) = (stalled > GIVING_UP, 0.0, 0.0);
    for &row in rows.iter() {
        let is_afraid = || threats.at(steering.agents.xyz(row)).nearness > 0.0;
        let is_within_reach = || shepherds.iter().any(|&other| can_get_to(steering, other, row));
        let bolts = (stalled > BOLTING[0] && is_afraid())
            || (stalled > BOLTING[1] && steering.is_turn_of(row) && is_within_reach());
        let (lean, is_cut_off) = drive.lean(steering, row, bolts);
        is_blocked |= is_cut_off;
        if lean.is_wanted {
            left += steering.agents.point(row).distance(drive.pen.middle.xy());
            wanted += 1.0;
        }
        leans.push(lean);
    }
    let is_done = wanted == 0.0;
    pen.headway.note(left, GAIN * wanted, steering.dt);
    if is_done {
        pen.headway = Headway::default();
    }
    for (&row, lean) in rows.iter().zip(leans.iter()) {
        let Some(own) = Progress::of(&mut steering.agents.task[row]) else { continue };
        let is_penned = lean.is_in && (own.is_penned || is_done || stalled > GIVING_UP);
        if !std::mem::replace(&mut own.is_penned, is_penned) && is_penned {
            steering.report(row, EventKind::Arrived);
        }
    }
    State { is_done, is_blocked }
}

impl<'a> Drive<'a> {
    /// Also tells whether it is out, and no way leads in.
    fn lean<'b: 'a>(
        &mut self,
        steering: &mut Steering<'b>,
        row: usize,
        bolts: bool,
    ) -> (Lean, bool) {
        let (Self { pen, heart, is_heart_in, lure, .. }, point) =
            (*self, steering.agents.point(row));
        let [edge, ample] = WELL_IN.map(|radii| radii * steering.agents.traits[row].radius);
        let [edge, ample] = [edge.min(0.3 * pen.roominess), ample.min(0.8 * pen.roominess)];
        let (depth, can_get_in) = (pen.depth(point), self.can_get_in(steering, row));
        let is_out = depth < if self.was_done { 0.0 } else { edge };
        let has_bolted = Progress::of(&mut steering.agents.task[row]).is_some_and(|own| {
            own.has_broken_away = (own.has_broken_away || bolts) && can_get_in && depth < ample;
            own.has_broken_away
        });
        // Those who lead the way are no strays.
        let astray = point.distance(heart.point.xy()).min(point.distance(lure.xy()));
        let is_stray = depth < 0.0 && !is_heart_in && astray > STRAYING[1] * heart.radius;
        let goal = match () {
            () if depth > 0.0 || has_bolted => pen.middle,
            () if is_stray => heart.point,
            () => lure,
        };
        let aim = steering.aim(row, goal, Some(heart.radius));
        let lean = Lean {
            way: aim.map_or(DVec2::ZERO, |aim| (aim - point).normalize_or_zero()),
            is_stray: is_stray || (depth < 0.0 && is_heart_in),
            is_in: depth > 0.0,
            is_heart_in,
            alone: aim.and_then(|aim| progress::alone(steering, row, aim, has_bolted)),
            room: plane::ease(depth / ample),
            is_wanted: is_out && can_get_in,
            left: steering.agents.way[row].distance_from(point),
            apart: if is_stray { astray / heart.radius } else { 0.0 },
        };
        (lean, is_out && !can_get_in)
    }

    fn can_get_in<'b: 'a>(&mut self, steering: &Steering<'b>, row: usize) -> bool {
        let (mesh, pen) = (steering.mesh(row), self.pen);
        let find = || {
            (mesh, mesh.nearest_mesh_point(pen.middle, None).filter(|it| pen.depth(it.point) > 0.0))
        };
        let known = self.inside.filter(|known| std::ptr::eq(known.0, mesh));
        let (_, inside) = *self.inside.insert(known.unwrap_or_else(find));
        steering.agents.place(row).is_none_or(|place| {
            inside.is_some_and(|inside| mesh.leads(mesh.region_of(place), mesh.region_of(inside)))
        })
    }
}

fn can_get_to(steering: &Steering<'_>, shepherd: usize, animal: usize) -> bool {
    let (mesh, from) = (steering.mesh(shepherd), steering.agents.place(shepherd));
    from.zip(mesh.nearest_mesh_point(steering.agents.spot(animal), None))
        .is_some_and(|(from, to)| mesh.leads(mesh.region_of(from), mesh.region_of(to)))
}
