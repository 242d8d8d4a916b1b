//! What goals and behaviours work with in the steering stage.

use std::collections::BTreeMap;
use std::ops::Deref;

use muster_avoid::parallel::CHUNK_ROWS;
use muster_avoid::{Avoidance, Course, Lanes, Mover, Reaction, Wall, Walls, map_rows};
use muster_geom::{DVec2, Point, Vec2};

use super::commands::{Command, Commands};
use super::follow::MemberTree;
use super::task::Task;
use crate::path::{Path, PathRequest, Paths, TileStepper};
use crate::state::{Compliance, Context, DesiredMotion, Footprint, PerAgent, StepBuffers};
use crate::types::{EventKind, GroupId};

/// The shared [`Context`], each agent's surroundings and path, and the two outputs: desired motion
/// and commands. Only the goal layer sees the fields.
pub(crate) struct Steering<'a> {
    pub(super) context: Context<'a>,
    pub(super) tasks: &'a mut [Task],
    pub(super) paths: &'a mut Paths,
    pub(super) commands: &'a mut Commands,
    pub(super) avoidance: &'a mut Avoidance,
    pub(super) movers: &'a mut [Mover],
    pub(super) desired: &'a mut [DesiredMotion],
    pub(super) active_chunks: &'a [bool],
    pub(super) busy_chunks: &'a mut [bool],
    pub(super) has_courses: bool,
    /// By group, a search tree of its members, built when a chaser first needs it.
    pub(super) member_trees: BTreeMap<GroupId, MemberTree>,
    /// The ground that formations take up as they march in shape.
    pub footprints: Vec<Footprint>,
    pub(super) walls: &'a Walls,
}

impl<'a> Deref for Steering<'a> {
    type Target = Context<'a>;

    #[inline]
    fn deref(&self) -> &Context<'a> {
        &self.context
    }
}

/// Reading.
impl<'a> Steering<'a> {
    pub fn new(
        context: Context<'a>,
        tasks: &'a mut [Task],
        paths: &'a mut Paths,
        buffers: &'a mut StepBuffers,
        commands: &'a mut Commands,
    ) -> Self {
        let StepBuffers { avoidance, walls, movers, desired, active_chunks, busy_chunks, .. } =
            buffers;
        desired.resize(tasks.len(), DesiredMotion::STAND);
        paths.planner.start_step(tasks.len());
        Self {
            context,
            tasks,
            paths,
            commands,
            avoidance,
            movers,
            desired,
            active_chunks,
            busy_chunks,
            has_courses: false,
            member_trees: BTreeMap::new(),
            footprints: Vec::new(),
            walls,
        }
    }

    /// The rows of the agents near an agent, nearest first.
    #[inline]
    pub fn neighbours(&self, row: usize) -> impl Iterator<Item = usize> {
        self.avoidance.neighbours(row)
    }

    /// The neighbours that are in the agent's own group.
    #[inline]
    pub fn group_neighbours(&self, row: usize) -> impl Iterator<Item = usize> {
        let (agents, group) = (self.agents, self.agents.group(row));
        self.neighbours(row).filter(move |&other| agents.group(other) == group)
    }

    /// The walls near an agent, nearest first.
    #[inline]
    pub fn walls(&self, row: usize) -> &'a [Wall] {
        self.walls.of(row)
    }

    #[inline]
    pub fn task(&self, row: usize) -> &Task {
        &self.tasks[row]
    }

    /// Whether any agent has a course in this step.
    pub fn has_courses(&self) -> bool {
        self.has_courses
    }

    /// The limit on the width of SIMD vectors.
    pub fn lanes(&self) -> Lanes {
        self.avoidance.lanes()
    }

    /// The desired velocity as written so far in this step.
    #[inline]
    pub fn desired_velocity(&self, row: usize) -> DVec2 {
        self.desired[row].velocity
    }

    /// The direction is zero unless the agent follows a path by itself in this step.
    #[inline]
    pub fn course(&self, row: usize) -> Course {
        self.movers[row].course()
    }
}

/// Paths.
impl Steering<'_> {
    #[inline]
    pub fn path(&self, row: usize) -> &Path {
        &self.paths.of_agent[row]
    }

    #[inline]
    pub fn clear_path(&mut self, row: usize) {
        self.paths.of_agent[row].clear();
    }

    /// The point to walk towards on the path to `goal`; none while the agent waits for a search.
    /// `crowd_radius` is that of the crowd which shares the goal, if one does.
    #[inline]
    pub fn next_waypoint(
        &mut self,
        row: usize,
        goal: Point,
        crowd_radius: Option<f64>,
    ) -> Option<DVec2> {
        let request = PathRequest::of(&self.context, row, crowd_radius)?;
        self.paths.planner.next_waypoint(&mut self.paths.of_agent[row], &request, goal)
    }

    pub fn tile_stepper(&self, row: usize) -> Option<&TileStepper> {
        self.paths.tile_steppers.get(row)
    }

    /// Calls `walk` for each agent that walks from tile to tile.
    pub fn for_each_tile_stepper(&mut self, walk: impl Fn(&mut Self, usize, &mut TileStepper)) {
        for row in self.paths.tile_steppers.rows() {
            if let Some(mut stepper) = self.paths.tile_steppers.take(row) {
                walk(self, row, &mut stepper);
                self.paths.tile_steppers.set(row, Some(stepper));
            }
        }
    }
}

/// Writing.
impl Steering<'_> {
    #[inline]
    fn desired_mut(&mut self, row: usize) -> &mut DesiredMotion {
        self.busy_chunks[row / CHUNK_ROWS] = true;
        &mut self.desired[row]
    }

    #[inline]
    pub fn desire(&mut self, row: usize, motion: DesiredMotion) {
        self.desired_mut(row).replace_motion(motion);
    }

    /// Changes the desired velocity, and leaves the rest of the desired motion.
    #[inline]
    pub fn set_desired_velocity(&mut self, row: usize, velocity: DVec2) {
        self.desired_mut(row).velocity = velocity;
    }

    /// The agent keeps this course as far as the crowd rules allow.
    pub fn set_course(&mut self, row: usize, course: Course) {
        self.busy_chunks[row / CHUNK_ROWS] = true;
        self.desired[row].take_course(&mut self.movers[row], course);
        self.has_courses = true;
    }

    /// The agent leaves most of the avoiding to others in this step.
    pub fn stand_firm(&mut self, row: usize) {
        self.desired_mut(row).compliance = Compliance::Firm;
    }

    /// From here on, the agent's progress is judged along its desired velocity.
    pub fn drop_course(&mut self, row: usize) {
        let mover = &mut self.movers[row];
        mover.set_course(Course { direction: Vec2::ZERO, ..mover.course() });
    }

    /// Applies the crowd rule, with each agent's wariness taken from its entry of `states`.
    pub fn apply_crowd_rule<T: Default + Sync>(
        &mut self,
        states: &mut PerAgent<T>,
        wariness: impl Fn(&T) -> f32 + Sync,
    ) {
        let Self { avoidance, movers, active_chunks, walls, has_courses: true, .. } = self else {
            return;
        };
        let states = &*states.entries_mut();
        map_rows!(movers reading [states] where active_chunks => |rows| {
            rows.for_each(|(_, mover, state)| mover.set_wariness(wariness(state)));
        });
        avoidance.apply_crowd_rules(movers, walls);
    }

    /// Calls `adjust` on any thread for each agent that has a course, with the agent's entry of
    /// `states`, its mover and its desired velocity. If the crowd rule `was_applied` in this step, the
    /// last argument is its result.
    #[inline]
    pub fn adjust_courses<T: Default + Send>(
        &mut self,
        states: &mut PerAgent<T>,
        was_applied: bool,
        adjust: impl Fn(&mut T, &Mover, &mut DVec2, Option<Reaction>) + Sync,
    ) {
        if !self.has_courses {
            return;
        }
        let (locations, states) = (self.agents.locations(), states.entries_mut());
        let Self { avoidance, movers, desired, active_chunks, .. } = self;
        let (avoidance, movers) = (&**avoidance, &**movers);
        map_rows!(desired, states reading [locations, movers] where active_chunks => |rows| {
            for (row, desired, state, location, mover) in rows {
                if !location.is_asleep && mover.course().direction != Vec2::ZERO {
                    adjust(state, mover, &mut desired.velocity, was_applied.then(|| avoidance.reaction(row)));
                }
            }
        });
    }

    /// The agent is removed at the end of this step.
    pub fn leave(&mut self, row: usize) {
        self.commands.push(Command::Leave(row));
    }

    pub(super) fn report(&mut self, row: usize, kind: EventKind) {
        self.commands.push(Command::Report(self.context.agents.event(row, kind)));
    }
}
