//! The agents' motion as keyframes in glTF's axes. glTF and USD's skeletons both write these, and so
//! show the same poses.

mod agent;
mod key_track;

use glam::{DQuat, DVec3};
use muster_shot::model::Transform;
use muster_shot::{Frame, ShotInfo};

pub(crate) use self::agent::AgentTracks;
pub(crate) use self::key_track::KeyTrack;
use crate::agent_index::AgentIndex;

/// The rotation from model space to glTF's convention, in which a model faces +z with y up.
pub(crate) const MODEL_TO_GLTF: DQuat = DQuat::from_xyzw(-0.5, -0.5, -0.5, 0.5);
/// The keyframe error allowed along each axis: under 1.4 mm in total.
pub(crate) const POSITION_TOLERANCE_METRES: f32 = 0.0008;

/// The tracks of all agents and riders, in the order of their first appearance.
#[derive(Default)]
pub(crate) struct CrowdTracks {
    pub agents: Vec<AgentTracks>,
    /// The agents and their joints.
    pub node_count: usize,
    agent_index: AgentIndex,
}

impl CrowdTracks {
    pub fn record(&mut self, frame: &Frame, shot: &ShotInfo, origin: DVec3) {
        for agent in frame.figures() {
            let index = self.agent_index.index_of(agent.id);
            if index == self.agents.len() {
                let model = &shot.models[agent.appearance.model as usize];
                self.agents.push(AgentTracks::new(agent, frame, model));
                self.node_count += self.agents[index].node_count();
            }
            self.agents[index].record(agent, frame, shot, origin);
        }
    }
}

/// The transform of a character's root bone, for a model that faces +z with y up.
pub(crate) fn root_in_gltf_axes(root: Transform) -> Transform {
    Transform {
        translation: MODEL_TO_GLTF * root.translation,
        rotation: MODEL_TO_GLTF * root.rotation,
        ..root
    }
}
