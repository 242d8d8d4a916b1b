//! Where an agent is on its navigation mesh.

use muster_nav::Mesh;
use muster_nav::internal::{MeshPoint, PolygonRef};
use serde::{Deserialize, Serialize};

/// Subtracting a small stride from a larger f32 would not change it.
const MAX_POLYGON_DEPTH_METRES: f64 = 8.0;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Location {
    /// None while the agent is off the mesh. A snapshot holds the polygon's rank instead.
    #[serde(skip)]
    pub polygon: Option<PolygonRef>,
    /// How far the agent can move before a wall could matter, in metres; below 0 beside a wall.
    pub wall_clearance: f32,
    /// The agent can move at least this far without leaving its polygon, in metres.
    #[serde(serialize_with = "muster_store::unhashed")]
    pub polygon_depth: f32,
    /// The agent stands, and its desired velocity was zero in the last step.
    pub is_resting: bool,
    /// The agent rested until the last step, and moved in it.
    pub has_just_moved: bool,
    /// The agent's whole neighbourhood rested at the last neighbour search, so most stages skip it.
    pub is_asleep: bool,
    pub is_on_link: bool,
    /// A wall pushes a long body off.
    pub is_in_wall: bool,
    /// The agent is a flyer, has been lifted or lies fallen, so the stages on the ground pass it over.
    pub flies: bool,
}

impl Location {
    /// Moves to the polygon of a mesh point, and returns that point.
    pub fn enter(&mut self, mesh: &Mesh, at: MeshPoint) -> MeshPoint {
        self.polygon = Some(PolygonRef::of(at));
        // One per cent is kept back for the rounding of the strides.
        self.polygon_depth = (0.99 * mesh.depth(at)).min(MAX_POLYGON_DEPTH_METRES) as f32;
        at
    }

    #[inline]
    pub fn is_by_wall(&self) -> bool {
        self.wall_clearance < 0.0
    }

    /// Whether the agent is on the ground, and active or has been woken since the last neighbour search.
    #[inline]
    pub fn is_awake(&self) -> bool {
        !(self.flies | (self.is_asleep & self.is_resting))
    }

    /// Whether the agent takes part in avoidance on the ground.
    #[inline]
    pub fn is_active(&self) -> bool {
        !(self.is_asleep | self.flies)
    }
}
