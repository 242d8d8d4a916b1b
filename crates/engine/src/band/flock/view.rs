//! A flock's workings, for drawing, and the ways of its members.

use muster_geom::{DVec3, Point, plane};

use super::rules::Manners;
use crate::AgentId;
use crate::agents::Agents;
use crate::band::Band;
use crate::groups::GroupState;
use crate::task::Task;

/// What a flock's members see and feel.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FlockView {
    /// The field of view, in degrees.
    pub view: f64,
    /// One for each member that the flock steers, oldest first.
    pub gazes: Vec<Gaze>,
}

/// What one member of a flock sees and feels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gaze {
    /// The member.
    pub agent: AgentId,
    /// Where it is.
    pub eye: [f64; 3],
    /// The unit vector along the middle of its view.
    pub ahead: [f64; 3],
    /// How far it sees, in metres: less than the rules' radii where it has too many neighbours.
    pub reach: f64,
    /// Where its feeler ends.
    pub feeler: [f64; 3],
    /// Whether the feeler has met something.
    pub is_swerving: bool,
}

pub(crate) fn view(group: &GroupState, agents: &Agents) -> FlockView {
    let flocking = Manners::of(group, group.members.len(), 0.0).flocking;
    let gaze = |&row: &usize| {
        let Task::Flock(boid) = &agents.task[row] else { return None };
        let heading = plane::direction(agents.heading[row].to_radians()).extend(0.0);
        let ahead = DVec3::from(agents.velocity[row]).normalize_or(heading);
        Some(Gaze {
            agent: agents.id[row],
            eye: agents.position[row],
            ahead: ahead.into(),
            reach: boid.urges.reach.min(flocking.alignment.max(flocking.cohesion)).into(),
            feeler: (agents.xyz(row) + ahead * boid.swerve.felt).into(),
            is_swerving: boid.swerve.urgency > 0.0,
        })
    };
    FlockView {
        view: group.settings.view_or_default(),
        gazes: group.members.iter().filter_map(gaze).collect(),
    }
}

impl Band {
    /// The turns that a flyer has yet to take before its next stop, and the stops of any member.
    pub fn way_of(&self, task: &Task, id: AgentId) -> (Vec<Point>, Vec<Point>) {
        let Task::Flock(boid) = task else { return (Vec::new(), self.mission.stops().collect()) };
        let mission = boid.mission.as_deref().unwrap_or(&self.mission);
        let is_follower = boid.mission.is_none() && self.leader.is_some_and(|leader| leader != id);
        let airways = if is_follower { &self.trail } else { &mission.airways };
        let turns = boid.waypoint.iter().flat_map(|&waypoint| airways.onward(waypoint));
        (turns.map(|point| point.to_array().into()).collect(), mission.stops().collect())
    }
}
