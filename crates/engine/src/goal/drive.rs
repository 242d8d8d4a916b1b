//! The `drive` order: whether a herd is in its pen or blocked, and the reports of that.

use muster_avoid::Course;
use muster_geom::{Area, Invalid};
use serde::{Deserialize, Serialize};

use super::GroupGoal;
use super::centroid::Centroid;
use super::dispatch::Dispatch;
use super::herding_bias::BiasFinder;
use super::pen::Pen;
use super::steering::Steering;
use super::swarm::{SwarmStep, SwarmTask};
use super::task::{Activity, Task};
use crate::path::{Resort, RouteBuilder, StallTimer};
use crate::state::OrderProgress;
use crate::types::{Error, EventKind, GroupId};

/// Getting this much nearer to the pen, for each animal outside, counts as progress.
const MIN_GAIN_RADII_PER_ANIMAL: f64 = 1.25;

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
            match self.goals.tasks[row].swarm_progress_mut() {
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

/// Fills the step's herding biases, and reports Arrived and Blocked for animals and shepherds.
pub(super) fn update(
    pen: &mut Pen,
    centroid: Centroid,
    steering: &mut Steering<'_>,
    step: &mut SwarmStep,
) {
    let SwarmStep { rows, shepherds, biases, threats, is_penned: are_all_penned, .. } = step;
    let was_done = shepherds.iter().all(|&row| steering.tasks[row].is_done(steering.time));
    let stall = pen.stall;
    let mut finder = BiasFinder::new(pen, centroid, steering.mesh(rows[0]), was_done);
    let (mut is_blocked, mut distance_left, mut outside_count) =
        (stall.calls_for(Resort::Report), 0.0, 0.0);
    for &row in rows.iter() {
        let is_afraid = || threats.at(steering.agents.xyz(row)).nearness > 0.0;
        let is_within_reach = || shepherds.iter().any(|&other| can_get_to(steering, other, row));
        // Frightened animals bolt for the pen first, and later all that a shepherd could get to.
        let bolts = (stall.calls_for(Resort::BreakAway) && is_afraid())
            || (stall.calls_for(Resort::SkipStop)
                && steering.is_review_step(row)
                && is_within_reach());
        let (bias, is_cut_off) = finder.bias(steering, row, bolts);
        is_blocked |= is_cut_off;
        if bias.needs_driving {
            distance_left += steering.agents.point(row).distance(finder.pen.middle.xy());
            outside_count += 1.0;
        }
        biases.push(bias);
    }
    let is_done = outside_count == 0.0;
    let outside =
        rows.iter().zip(biases.iter()).filter(|(_, bias)| bias.needs_driving && bias.is_in_pen);
    let entering: Vec<_> = outside.map(|(&row, _)| steering.agents.point(row)).collect();
    pen.entrance = (!entering.is_empty())
        .then(|| muster_geom::plane::mean(entering))
        .or(pen.entrance)
        .filter(|_| !is_done);
    let min_gain =
        MIN_GAIN_RADII_PER_ANIMAL * steering.agents.traits(rows[0]).radius * outside_count;
    pen.stall.update(distance_left, min_gain, steering.body_dt(rows[0]));
    if is_done {
        pen.stall = StallTimer::default();
    }
    for (&row, bias) in rows.iter().zip(biases.iter()) {
        let Some(own) = steering.tasks[row].swarm_progress_mut() else { continue };
        let is_penned =
            bias.is_in_pen && (own.is_penned || is_done || stall.calls_for(Resort::Report));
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

fn can_get_to(steering: &Steering<'_>, shepherd: usize, animal: usize) -> bool {
    let (mesh, from) = (steering.mesh(shepherd), steering.agents.mesh_point(shepherd));
    from.zip(mesh.nearest_mesh_point(steering.agents.feet(animal), None))
        .is_some_and(|(from, to)| mesh.leads(mesh.region_of(from), mesh.region_of(to)))
}
