//! What the stages of a step hand to each other, by row.

use muster_avoid::{Avoidance, Mover, Walls};

use super::desired::DesiredMotion;

/// Snapshots leave these out: whatever outlives a step in them follows from the neighbour anchors.
#[derive(Clone, Debug, Default)]
pub(crate) struct StepBuffers {
    pub avoidance: Avoidance,
    pub walls: Walls,
    pub movers: Vec<Mover>,
    pub desired: Vec<DesiredMotion>,
    /// By chunk of rows, whether any of its agents is active.
    pub active_chunks: Vec<bool>,
}
