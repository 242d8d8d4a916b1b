//! The part of [`Steering`] that one [chunk](super::chunks) of members works with.

use std::collections::BTreeMap;
use std::ops::Deref;

use muster_avoid::{Avoidance, Course, Mover, Wall, Walls};
use muster_geom::{DVec2, Point};

use super::chunks::Access;
use super::commands::{Command, Commands};
use super::follow::{self, MemberTree};
use super::steering::Steering;
use super::task::Task;
use crate::path::{Path, PathPlanner, PathRequest};
use crate::spec::FollowTarget;
use crate::state::{Context, DesiredMotion, Window};
use crate::types::{AgentId, EventKind, GroupId};

/// Paths and desired motion are only those of the chunk's own rows.
pub(crate) struct ChunkSteering<'a> {
    context: Context<'a>,
    avoidance: &'a Avoidance,
    walls: &'a Walls,
    planner: Access<'a, PathPlanner>,
    member_trees: Access<'a, BTreeMap<GroupId, MemberTree>>,
    paths: Window<'a, Path>,
    movers: Window<'a, Mover>,
    desired: Window<'a, DesiredMotion>,
    commands: &'a mut Commands,
    has_courses: &'a mut bool,
    /// Rows, in rising order.
    pub(super) deferred: Vec<usize>,
}

/// The rows that no chunk has yet.
pub(super) struct Undealt<'a> {
    context: Context<'a>,
    avoidance: &'a Avoidance,
    walls: &'a Walls,
    planner: &'a PathPlanner,
    member_trees: &'a BTreeMap<GroupId, MemberTree>,
    paths: Window<'a, Path>,
    movers: Window<'a, Mover>,
    desired: Window<'a, DesiredMotion>,
}

impl<'a> Undealt<'a> {
    pub fn split_before(
        &mut self,
        row: usize,
        commands: &'a mut Commands,
        has_courses: &'a mut bool,
    ) -> ChunkSteering<'a> {
        ChunkSteering {
            context: self.context,
            avoidance: self.avoidance,
            walls: self.walls,
            planner: Access::Shared(self.planner),
            member_trees: Access::Shared(self.member_trees),
            paths: self.paths.split_before(row),
            movers: self.movers.split_before(row),
            desired: self.desired.split_before(row),
            commands,
            has_courses,
            deferred: Vec::new(),
        }
    }
}

impl Steering<'_> {
    /// All rows as one chunk that runs alone, and their tasks.
    #[inline]
    pub(super) fn as_chunk(&mut self) -> (ChunkSteering<'_>, Window<'_, Task>) {
        let steering = ChunkSteering {
            context: self.context,
            avoidance: self.avoidance,
            walls: self.walls,
            planner: Access::Exclusive(&mut self.paths.planner),
            member_trees: Access::Exclusive(&mut self.member_trees),
            paths: Window::whole(&mut self.paths.of_agent),
            movers: Window::whole(self.movers),
            desired: Window::whole(self.desired),
            commands: self.commands,
            has_courses: &mut self.has_courses,
            deferred: Vec::new(),
        };
        (steering, Window::whole(self.tasks))
    }
}

impl<'a> Deref for ChunkSteering<'a> {
    type Target = Context<'a>;

    #[inline]
    fn deref(&self) -> &Context<'a> {
        &self.context
    }
}

impl<'a> ChunkSteering<'a> {
    pub(super) fn share(&mut self) -> Undealt<'_> {
        Undealt {
            context: self.context,
            avoidance: self.avoidance,
            walls: self.walls,
            planner: &self.planner,
            member_trees: &self.member_trees,
            paths: self.paths.reborrow(),
            movers: self.movers.reborrow(),
            desired: self.desired.reborrow(),
        }
    }

    /// Has the member steered again once its chunk runs alone. So the member's step must end before
    /// any change that cannot be made twice.
    pub fn defer(&mut self, row: usize) {
        if !self.is_deferred(row) {
            self.deferred.push(row);
        }
    }

    /// Holds for the member that is being steered now.
    #[inline]
    pub fn is_deferred(&self, row: usize) -> bool {
        self.deferred.last() == Some(&row)
    }

    /// The rows of the agents near an agent, nearest first.
    #[inline]
    pub fn neighbours(&self, row: usize) -> impl Iterator<Item = usize> {
        self.avoidance.neighbours(row)
    }

    /// The walls near an agent, nearest first.
    #[inline]
    pub fn walls(&self, row: usize) -> &'a [Wall] {
        self.walls.of(row)
    }

    #[inline]
    pub fn path(&self, row: usize) -> &Path {
        &self.paths[row]
    }

    #[inline]
    pub fn clear_path(&mut self, row: usize) {
        self.paths[row].clear();
    }

    /// As [`Steering::next_waypoint`], and none for a member that is deferred. A search may defer it.
    #[inline]
    pub fn next_waypoint(
        &mut self,
        row: usize,
        goal: Point,
        crowd_radius: Option<f64>,
    ) -> Option<DVec2> {
        if self.is_deferred(row) {
            return None;
        }
        let request = PathRequest::of(&self.context, row, crowd_radius)?;
        let path = &mut self.paths[row];
        if let Some(planner) = self.planner.get_mut() {
            return planner.next_waypoint(path, &request, goal);
        }
        let waypoint = self.planner.next_waypoint_without_search(path, &request, goal);
        if waypoint.is_none() {
            self.defer(row);
        }
        waypoint
    }

    /// As [`follow::find_followed`], and none for a member that this defers.
    pub fn find_followed(
        &mut self,
        target: FollowTarget,
        row: usize,
        prey: &mut Option<AgentId>,
    ) -> Option<usize> {
        let Some(trees) = self.member_trees.get_mut() else {
            self.defer(row);
            return None;
        };
        follow::find_followed_in((&self.context, trees), target, row, prey)
    }

    /// The desired velocity as written so far in this step.
    #[inline]
    pub fn desired_velocity(&self, row: usize) -> DVec2 {
        self.desired[row].velocity
    }

    #[inline]
    pub fn desire(&mut self, row: usize, motion: DesiredMotion) {
        self.desired[row].replace_motion(motion);
    }

    /// Changes the desired velocity, and leaves the rest of the desired motion.
    #[inline]
    pub fn set_desired_velocity(&mut self, row: usize, velocity: DVec2) {
        self.desired[row].velocity = velocity;
    }

    /// The agent keeps this course as far as the crowd rules allow.
    pub fn set_course(&mut self, row: usize, course: Course) {
        self.desired[row].take_course(&mut self.movers[row], course);
        *self.has_courses = true;
    }

    /// The agent is removed at the end of this step.
    pub fn leave(&mut self, row: usize) {
        self.commands.push(Command::Leave(row));
    }

    pub(super) fn report(&mut self, row: usize, kind: EventKind) {
        self.commands.push(Command::Report(self.context.agents.event(row, kind)));
    }
}
