//! What the stages of a step hand to each other, by row.

use muster_avoid::{Avoidance, Mover, Walls};

use super::desired::DesiredMotion;

/// Snapshots and clones leave these out: whatever outlives a step in them follows from the neighbour anchors.
#[derive(Debug, Default)]
pub(crate) struct StepBuffers {
    pub avoidance: Avoidance,
    /// Whether `avoidance` holds the neighbour lists of this world's anchors.
    pub has_lists: bool,
    pub walls: Walls,
    pub movers: Vec<Mover>,
    pub desired: Vec<DesiredMotion>,
    /// By chunk of rows, whether any of its agents is active.
    pub active_chunks: Vec<bool>,
    /// False for a chunk whose agents all sleep and have nothing to do. Every stage skips such a chunk,
    /// until something is desired of one of its agents.
    pub busy_chunks: Vec<bool>,
    /// False for a chunk that has not been busy since its previous positions were last noted.
    pub moved_chunks: Vec<bool>,
}

impl Clone for StepBuffers {
    fn clone(&self) -> Self {
        let mut buffers = Self::default();
        buffers.avoidance.set_lanes(self.avoidance.lanes());
        buffers
    }
}
