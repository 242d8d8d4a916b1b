//! The one interface behind which all behaviours sit.
//!
//! A behaviour owns its state, reads the shared context, and writes desired motion and commands. It
//! cannot move an agent, so all kinds of group share one world and none can cause an overlap.

use muster_geom::Point;
use muster_nav::Terrain;

use crate::goal::{Commands, Goals, GroupGoal, Steering};
use crate::path::{GroundEdit, RouteBuilder};
use crate::spec::{Form, Group, Kind};
use crate::state::{AgentView, Context, GroupState, Groups, Pose};

/// Every behaviour gets every call, and ignores the groups and agents that it does not steer.
pub(crate) trait Behaviour {
    /// Decides for whole groups, at the start of a step.
    fn plan(&mut self, _planning: &mut Planning<'_>) {}

    /// Writes the desired motion of the agents that this group's goal concerns.
    fn steer_group(
        &mut self,
        _steering: &mut Steering<'_>,
        _group: &GroupState,
        _goal: &mut GroupGoal,
    ) {
    }

    /// Adjusts desired motion after all groups have been steered.
    fn steer_agents(&mut self, _steering: &mut Steering<'_>) {}

    /// Follows a change that was made to a group between steps.
    fn notice(
        &mut self,
        _agents: AgentView<'_>,
        _group: &GroupState,
        _goal: &mut GroupGoal,
        _change: Change<'_>,
    ) {
    }

    /// The members in `spec` are about to enter at `starts`. If that is empty, the behaviour fills it.
    fn place_members(
        &mut self,
        _context: Context<'_>,
        _group: &GroupState,
        _goal: &mut GroupGoal,
        _spec: &Group,
        _starts: &mut Vec<Point>,
    ) {
    }

    /// An agent is new, or has a new task. `swarm` is the kind of the swarm that steers it, if any.
    fn restart(&mut self, _row: usize, _swarm: Option<Kind>) {}

    /// The agents in these rows are gone, and the later rows have moved up.
    fn remove_rows(&mut self, _sorted_rows: &[usize]) {}

    /// Adds the points that an agent will pass before its next stop.
    fn extend_route(
        &self,
        _context: Context<'_>,
        _goals: &Goals,
        _row: usize,
        _route: &mut RouteBuilder<'_>,
    ) {
    }

    /// Whether state that was read from a snapshot fits the world's agents and groups.
    fn is_sound(&self, context: Context<'_>) -> bool;
}

/// What a behaviour plans with. Asking the terrain for a new body's mesh builds that mesh.
pub(crate) struct Planning<'a> {
    pub agents: AgentView<'a>,
    pub groups: &'a Groups,
    pub terrain: &'a mut Terrain,
    pub goals: &'a mut Goals,
    pub commands: &'a mut Commands,
    pub dt: f64,
    pub step: u64,
}

/// What has happened to a group.
#[derive(Clone, Copy)]
pub(crate) enum Change<'a> {
    Added,
    Removed,
    /// One member is about to be added at this point.
    AddingMember(Point),
    /// The members who had these indices, in rising order, have left the world.
    MembersLeft(&'a [usize]),
    /// Agents that stood in `pose` have joined the members that were in `former_rows`.
    MembersJoined {
        former_rows: &'a [usize],
        pose: Pose,
        /// The agents stood still in the ranks of a formation.
        were_at_rest: bool,
    },
    /// Some of the members that were in `former_rows` have gone to another group.
    MembersSplitOff {
        former_rows: &'a [usize],
    },
    /// The group has taken an order as one body.
    Ordered,
    /// Each member has taken the group's order for itself.
    Dismissed,
    Reshaped(&'a Form),
    SettingsChanged,
    RolesChanged,
    GroundEdited(&'a [GroundEdit]),
}
