//! What a flock's members see and feel, for drawing.

use super::FlockBehaviour;
use super::rules::FlockParams;
use crate::state::{AgentView, GroupState};
use crate::types::AgentId;

/// What a flock's members see and feel.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FlockView {
    /// The field of view, in degrees.
    pub view: f64,
    /// One for each member that the flock steers, oldest first.
    pub boids: Vec<BoidView>,
}

/// What one member of a flock sees and feels.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BoidView {
    /// The member.
    pub agent: AgentId,
    /// The member's position.
    pub eye: [f64; 3],
    /// The unit vector along the middle of the member's view.
    pub ahead: [f64; 3],
    /// How far the member sees, in metres: less than the rules' radii among too many neighbours.
    pub reach: f64,
    /// Where the member's feeler ends.
    pub feeler: [f64; 3],
    /// Whether the feeler has met something.
    pub is_swerving: bool,
}

impl FlockBehaviour {
    pub fn view(&self, group: &GroupState, agents: AgentView<'_>) -> FlockView {
        let flocking = FlockParams::of(group, group.members.len(), 0.0).flocking;
        let boid_view = |&row: &usize| {
            let boid = self.boids.get(row)?;
            let heading = agents.forward(row).extend(0.0);
            let ahead = agents.velocity(row).normalize_or(heading);
            Some(BoidView {
                agent: agents.id(row),
                eye: agents.xyz(row).into(),
                ahead: ahead.into(),
                reach: boid.neighbours.reach.min(flocking.alignment.max(flocking.cohesion)).into(),
                feeler: (agents.xyz(row) + ahead * boid.swerve.clear_distance).into(),
                is_swerving: boid.swerve.urgency > 0.0,
            })
        };
        FlockView {
            view: group.settings.view_or_default(),
            boids: group.members.iter().filter_map(boid_view).collect(),
        }
    }
}
