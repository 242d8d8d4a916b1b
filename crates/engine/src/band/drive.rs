//! Shepherds, after Strömbom and others (2014): they fetch the farthest strays, and otherwise drive
//! the herd from behind, along its way to the pen.

use muster_geom::{DVec2, plane};
use serde::{Deserialize, Serialize};

use super::drove::Drove;
use super::{Band, Scratch, herd};
use crate::groups::GroupState;
use crate::step::{Steering, Wish};
use crate::task::Task;
use crate::{AgentId, EventKind, GroupId};

/// An animal strays beyond this many of the herd's radii from its heart, and is back within this many.
const STRAYING: [f64; 2] = [1.8, 1.2];
/// The herd is driven towards the point this many of its radii along its heart's way.
const LURE: f64 = 2.0;
/// An animal is in once it is this many radii inside, and has all the room that it needs at this many.
const WELL_IN: [f64; 2] = [3.0, 8.0];

/// What one shepherd keeps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Shepherd {
    pub herd: GroupId,
    pub is_done: bool,
    is_blocked: bool,
    /// The one that it is fetching.
    stray: Option<AgentId>,
}

impl Shepherd {
    pub fn of(herd: GroupId) -> Self {
        Self { herd, is_done: false, is_blocked: false, stray: None }
    }
}

/// What a drive means to one animal.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lean {
    /// The unit vector along its way: to the herd if it strays, and else on with the herd.
    pub way: DVec2,
    pub is_stray: bool,
    pub is_in: bool,
    /// From 0 at the pen's edge to 1 well inside.
    pub room: f64,
    /// It is not in yet, and a way leads there.
    is_wanted: bool,
    /// How far it strays, in the herd's radii, and how long its way is, in metres.
    apart: f64,
    left: f64,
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

/// Finds each animal's lean, and steers the shepherds.
pub(super) fn direct(
    band: &mut Band,
    group: &GroupState,
    steering: &mut Steering<'_>,
    scratch: &mut Scratch,
) {
    let Scratch { rows, shepherds, leans, drivers, animals, .. } = scratch;
    leans.clear();
    if band.pen.is_none() {
        return;
    }
    let radius = herd::radius_of(group, rows.len());
    let heart = band.heart(steering, rows, radius);
    let Some(pen) = &mut band.pen else { return };
    let lure = pen.lure(steering.mesh(rows[0]), heart, LURE * radius);
    let (mesh, mut is_blocked) = (steering.mesh(rows[0]), false);
    let inside = mesh.nearest_place(pen.middle, None).filter(|place| pen.depth(place.point) > 0.0);
    let was_done = shepherds.iter().all(|&row| steering.agents.task[row].is_done(steering.time));
    let is_heart_in = pen.depth(heart.xy()) > 0.0;
    for &row in rows.iter() {
        let (point, place) = (steering.agents.point(row), steering.agents.footing[row].place);
        let [edge, ample] = WELL_IN.map(|radii| radii * steering.agents.traits[row].radius);
        let [edge, ample] = [edge.min(0.3 * pen.roominess), ample.min(0.8 * pen.roominess)];
        let (depth, apart) = (pen.depth(point), point.distance(heart.xy()));
        let own_mesh = steering.mesh(row);
        let goal = if std::ptr::eq(own_mesh, mesh) {
            inside
        } else {
            inside.and(own_mesh.nearest_place(pen.middle, None))
        };
        let can_get_in = place.is_none_or(|place| {
            goal.is_some_and(|goal| {
                own_mesh.leads(own_mesh.region_of(place), own_mesh.region_of(goal))
            })
        });
        // Those who lead the way are no strays.
        let astray = apart.min(point.distance(lure.xy()));
        let is_stray = depth < 0.0 && !is_heart_in && astray > STRAYING[1] * radius;
        let aim = steering.aim(
            row,
            if is_stray {
                heart
            } else if depth > 0.0 {
                pen.middle
            } else {
                lure
            },
            Some(radius),
        );
        let is_out = depth < if was_done { 0.0 } else { edge };
        is_blocked |= is_out && !can_get_in;
        leans.push(Lean {
            way: aim.map_or(DVec2::ZERO, |aim| (aim - point).normalize_or_zero()),
            is_stray: is_stray || (depth < 0.0 && is_heart_in),
            is_in: depth > 0.0,
            room: plane::ease(depth / ample),
            is_wanted: is_out && can_get_in,
            left: steering.agents.way[row].distance_from(point),
            apart: if is_stray { astray / radius } else { 0.0 },
        });
    }
    let is_done = leans.iter().all(|lean| !lean.is_wanted);
    if is_done && !was_done {
        let penned = rows.iter().zip(leans.iter()).filter(|(_, lean)| lean.is_in);
        penned.for_each(|(&row, _)| steering.report(row, EventKind::Arrived));
    }
    let fear = group.settings.fear_or_usual();
    drivers.clear();
    for &row in shepherds.iter() {
        let Task::Drive(mut own) = std::mem::take(&mut steering.agents.task[row]) else { continue };
        if is_blocked != std::mem::replace(&mut own.is_blocked, is_blocked) && is_blocked {
            steering.report(row, EventKind::Blocked);
        }
        if is_done != std::mem::replace(&mut own.is_done, is_done) && is_done && !is_blocked {
            steering.report(row, EventKind::Arrived);
        }
        let stray = choose_stray(&mut own, row, shepherds, rows, leans, steering);
        steering.agents.task[row] = Task::Drive(own);
        if is_done {
            let facing = plane::angle_of(heart.xy() - steering.agents.point(row)).to_degrees();
            steering.wishes[row] = Wish { facing: Some(facing), is_idle: true, ..Wish::default() };
        } else if let Some(member) = stray {
            Drove::of(steering, &[(rows[member], leans[member].way)])
                .push(steering, row, fear, 0.0);
        } else {
            drivers.push(row);
        }
    }
    let wanted = rows.iter().zip(leans.iter()).filter(|(_, lean)| lean.is_wanted);
    let has_body = wanted.clone().any(|(_, lean)| lean.apart == 0.0);
    let body = wanted.filter(|(_, lean)| !has_body || lean.apart == 0.0);
    // Once most are in, the rest may be strung out round the fence, and only their tail needs driving.
    let last = body.clone().max_by(|a, b| a.1.left.total_cmp(&b.1.left)).filter(|_| is_heart_in);
    let tail = last.map(|(&row, _)| steering.agents.point(row));
    let body = body.filter(|&(&row, _)| {
        tail.is_none_or(|tail| tail.distance(steering.agents.point(row)) < 0.5 * radius)
    });
    if !drivers.is_empty() {
        animals.clear();
        animals.extend(body.map(|(&row, lean)| (row, lean.way)));
        Drove::of(steering, animals).drive(steering, drivers, fear);
    }
}

/// The index of the stray that a shepherd fetches: the one that it has, or the worst that no other has.
fn choose_stray(
    own: &mut Shepherd,
    row: usize,
    shepherds: &[usize],
    rows: &[usize],
    leans: &[Lean],
    steering: &Steering<'_>,
) -> Option<usize> {
    let agents = &*steering.agents;
    let strays =
        |member: usize, beyond: f64| leans[member].is_wanted && leans[member].apart > beyond;
    let held = own.stray.and_then(|id| rows.binary_search(&agents.row_of(id).ok()?).ok());
    let mut chosen = held.filter(|&member| strays(member, STRAYING[1]));
    if chosen.is_none() && steering.is_turn_of(row) {
        let fetched: Vec<DVec2> = shepherds
            .iter()
            .filter_map(|&other| match &agents.task[other] {
                Task::Drive(theirs) => Some(agents.point(agents.row_of(theirs.stray?).ok()?)),
                _ => None,
            })
            .collect();
        let worth = |member: usize| {
            let point = agents.point(rows[member]);
            let others =
                fetched.iter().map(|other| other.distance(point)).fold(f64::INFINITY, f64::min);
            let radii = |metres: f64| metres / (40.0 * agents.traits[rows[member]].radius);
            leans[member].apart + radii(others).min(2.0)
                - 0.5 * radii(point.distance(agents.point(row)))
        };
        let is_free = |&member: &usize| {
            strays(member, STRAYING[0]) && !fetched.contains(&agents.point(rows[member]))
        };
        chosen = (0..rows.len()).filter(is_free).max_by(|&a, &b| worth(a).total_cmp(&worth(b)));
    }
    own.stray = chosen.map(|member| agents.id[rows[member]]);
    chosen
}
