//! The `drive` order: which way each animal is biased, and whether all are in the pen.

use muster_avoid::Course;
use muster_geom::{Area, DVec2, Invalid, Point, plane};
use muster_nav::Mesh;
use muster_nav::internal::MeshPoint;
use serde::{Deserialize, Serialize};

use super::GroupGoal;
use super::centroid::Centroid;
use super::dispatch::Dispatch;
use super::pen::Pen;
use super::steering::Steering;
use super::swarm::{SwarmStep, SwarmTask};
use super::swarm_progress::{SwarmProgress, solo_velocity};
use super::task::{Activity, Task};
use crate::path::{RouteBuilder, StallTimer};
use crate::state::OrderProgress;
use crate::types::{Error, EventKind, GroupId};

/// An animal strays beyond this many of the herd's radii from its heart, and is back within this many.
pub(crate) const STRAY_RADII: [f64; 2] = [1.8, 1.2];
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
pub(crate) struct HerdingBias {
    /// The unit vector along its way: to the herd if it strays, and else on with the herd.
    pub way: DVec2,
    pub is_stray: bool,
    pub is_in: bool,
    pub is_centroid_in: bool,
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

impl HerdingBias {
    /// One who is in does not wander out again.
    pub fn kept_in(&self, urge: DVec2) -> DVec2 {
        if self.is_in {
            urge - self.way * urge.dot(self.way).min(0.0) * (1.0 - self.room)
        } else {
            urge
        }
    }
}

/// A shepherd's progress with a `drive` order.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct DriveState {
    pub(super) herd: GroupId,
    is_done: bool,
    is_blocked: bool,
}

impl Dispatch<'_> {
    pub(super) fn drive(&mut self, rows: &[usize], herd: GroupId, pen: &Area) -> Result<(), Error> {
        let group = self.context.groups.get(herd)?;
        let is_own_group = rows.iter().any(|&row| self.context.agents.group(row) == herd);
        let goal = self.goals.of_group.get_mut(&herd);
        let Some(GroupGoal::Swarm(swarm)) = goal.filter(|_| !group.traits.flies() && !is_own_group)
        else {
            let cause =
                "only another group that is a herd, or a flock on the ground, can be driven";
            return Err(
                Invalid::new("drive.herd", cause, "name a group with `kind = \"herd\"`").into()
            );
        };
        swarm.pen = Some(Pen::new(pen, self.context.terrain.current(group.traits.mesh)));
        for &row in &group.members {
            match progress_of(&mut self.goals.tasks[row]) {
                Some(progress) => progress.start_drive(),
                // An animal with an order of its own rejoins the herd, with nothing left to do.
                None => self.assign(row, SwarmTask::member(true)),
            }
        }
        let state = DriveState { herd, is_done: false, is_blocked: false };
        self.assign_all(rows, &Task::Drive(Box::new(state)));
        Ok(())
    }
}

impl Activity for DriveState {
    /// The shepherd behaviour steers the agent.
    fn pursue(&mut self, steering: &mut Steering<'_>, _: usize) -> Option<Course> {
        self.is_done |= steering.groups.get(self.herd).map_or(true, |herd| herd.members.is_empty());
        None
    }

    fn is_done(&self, _: f64) -> bool {
        self.is_done
    }

    fn extend_route(&self, _: f64, route: &mut RouteBuilder<'_>) {
        route.add_own_path();
    }

    fn progress(&self) -> OrderProgress {
        OrderProgress {
            is_done: self.is_done,
            is_blocked: self.is_blocked,
            ..OrderProgress::default()
        }
    }

    fn resume(&mut self, progress: &OrderProgress) {
        (self.is_done, self.is_blocked) = (progress.is_done, progress.is_blocked);
    }
}

fn progress_of(task: &mut Task) -> Option<&mut SwarmProgress> {
    if let Task::InSwarm(task) = task { Some(&mut task.progress) } else { None }
}

/// What all of a driven herd go by in one step.
#[derive(Clone, Copy)]
struct Drive<'a> {
    pen: &'a Pen,
    centroid: Centroid,
    is_centroid_in: bool,
    lure: Point,
    was_done: bool,
    /// The pen's middle on the mesh of the last who asked.
    inside: Option<(&'a Mesh, Option<MeshPoint>)>,
}

/// Fills the step's biases, and reports the animals and the shepherds.
pub(super) fn update(
    pen: &mut Pen,
    centroid: Centroid,
    steering: &mut Steering<'_>,
    step: &mut SwarmStep,
) {
    let SwarmStep { rows, shepherds, biases, threats, is_penned: are_all_penned, .. } = step;
    let lure = pen.lure(steering.mesh(rows[0]), centroid.point, LURE * centroid.radius);
    let was_done = shepherds.iter().all(|&row| steering.tasks[row].is_done(steering.time));
    let (is_centroid_in, stalled) = (pen.depth(centroid.point.xy()) > 0.0, pen.stall.seconds);
    let mut drive = Drive { pen, centroid, is_centroid_in, lure, was_done, inside: None };
    let (mut is_blocked, mut left, mut wanted) = (stalled > GIVING_UP, 0.0, 0.0);
    for &row in rows.iter() {
        let is_afraid = || threats.at(steering.agents.xyz(row)).nearness > 0.0;
        let is_within_reach = || shepherds.iter().any(|&other| can_get_to(steering, other, row));
        let bolts = (stalled > BOLTING[0] && is_afraid())
            || (stalled > BOLTING[1] && steering.is_review_step(row) && is_within_reach());
        let (bias, is_cut_off) = drive.bias(steering, row, bolts);
        is_blocked |= is_cut_off;
        if bias.is_wanted {
            left += steering.agents.point(row).distance(drive.pen.middle.xy());
            wanted += 1.0;
        }
        biases.push(bias);
    }
    let is_done = wanted == 0.0;
    pen.stall.update(left, GAIN * wanted, steering.dt);
    if is_done {
        pen.stall = StallTimer::default();
    }
    for (&row, bias) in rows.iter().zip(biases.iter()) {
        let Some(own) = progress_of(&mut steering.tasks[row]) else { continue };
        let is_penned = bias.is_in && (own.is_penned || is_done || stalled > GIVING_UP);
        if !std::mem::replace(&mut own.is_penned, is_penned) && is_penned {
            steering.report(row, EventKind::Arrived);
        }
    }
    for &row in shepherds.iter() {
        let Task::Drive(state) = &mut steering.tasks[row] else { continue };
        let was_blocked = std::mem::replace(&mut state.is_blocked, is_blocked);
        let was_done = std::mem::replace(&mut state.is_done, is_done);
        if is_blocked && !was_blocked {
            steering.report(row, EventKind::Blocked);
        }
        if is_done && !was_done && !is_blocked {
            steering.report(row, EventKind::Arrived);
        }
    }
    *are_all_penned = is_done;
}

impl<'a> Drive<'a> {
    /// Also tells whether it is out, and no way leads in.
    fn bias<'b: 'a>(
        &mut self,
        steering: &mut Steering<'b>,
        row: usize,
        bolts: bool,
    ) -> (HerdingBias, bool) {
        let (Self { pen, centroid, is_centroid_in, lure, .. }, point) =
            (*self, steering.agents.point(row));
        let [edge, ample] = WELL_IN.map(|radii| radii * steering.agents.traits(row).radius);
        let [edge, ample] = [edge.min(0.3 * pen.roominess), ample.min(0.8 * pen.roominess)];
        let (depth, can_get_in) = (pen.depth(point), self.can_get_in(steering, row));
        let is_out = depth < if self.was_done { 0.0 } else { edge };
        let has_bolted = progress_of(&mut steering.tasks[row]).is_some_and(|own| {
            own.has_broken_away = (own.has_broken_away || bolts) && can_get_in && depth < ample;
            own.has_broken_away
        });
        // Those who lead the way are no strays.
        let astray = point.distance(centroid.point.xy()).min(point.distance(lure.xy()));
        let is_stray = depth < 0.0 && !is_centroid_in && astray > STRAY_RADII[1] * centroid.radius;
        let goal = match () {
            () if depth > 0.0 || has_bolted => pen.middle,
            () if is_stray => centroid.point,
            () => lure,
        };
        let aim = steering.next_waypoint(row, goal, Some(centroid.radius));
        let bias = HerdingBias {
            way: aim.map_or(DVec2::ZERO, |aim| (aim - point).normalize_or_zero()),
            is_stray: is_stray || (depth < 0.0 && is_centroid_in),
            is_in: depth > 0.0,
            is_centroid_in,
            alone: aim.and_then(|aim| solo_velocity(steering, row, aim, has_bolted)),
            room: plane::ease(depth / ample),
            is_wanted: is_out && can_get_in,
            left: steering.path(row).distance_from(point),
            apart: if is_stray { astray / centroid.radius } else { 0.0 },
        };
        (bias, is_out && !can_get_in)
    }

    fn can_get_in<'b: 'a>(&mut self, steering: &Steering<'b>, row: usize) -> bool {
        let (mesh, pen) = (steering.mesh(row), self.pen);
        let find = || {
            (mesh, mesh.nearest_mesh_point(pen.middle, None).filter(|it| pen.depth(it.point) > 0.0))
        };
        let known = self.inside.filter(|known| std::ptr::eq(known.0, mesh));
        let (_, inside) = *self.inside.insert(known.unwrap_or_else(find));
        steering.agents.mesh_point(row).is_none_or(|place| {
            inside.is_some_and(|inside| mesh.leads(mesh.region_of(place), mesh.region_of(inside)))
        })
    }
}

fn can_get_to(steering: &Steering<'_>, shepherd: usize, animal: usize) -> bool {
    let (mesh, from) = (steering.mesh(shepherd), steering.agents.mesh_point(shepherd));
    from.zip(mesh.nearest_mesh_point(steering.agents.feet(animal), None))
        .is_some_and(|(from, to)| mesh.leads(mesh.region_of(from), mesh.region_of(to)))
}
