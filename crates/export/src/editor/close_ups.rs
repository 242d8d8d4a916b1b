//! Some of a shot's agents as a glTF file, without the set and the cameras.

use std::collections::BTreeSet;
use std::io;

use muster_shot::{AgentSample, Frame, ShotInfo};

use crate::Exporter;
use crate::gltf::GlbExporter;

/// Records the chosen agents and their riders.
pub struct CloseUps {
    ids: BTreeSet<u64>,
    exporter: GlbExporter,
}

impl CloseUps {
    /// For the agents with these ids.
    pub fn new(shot: &ShotInfo, ids: BTreeSet<u64>) -> Self {
        Self { ids, exporter: GlbExporter::new(shot).without_set() }
    }

    /// Takes the next frame.
    pub fn record(&mut self, frame: &Frame) -> io::Result<()> {
        let chosen = |all: &[AgentSample]| {
            let is_chosen = |it: &&AgentSample| self.ids.contains(&it.mount_id().unwrap_or(it.id));
            all.iter().filter(is_chosen).copied().collect()
        };
        let (agents, riders) = (chosen(&frame.agents), chosen(&frame.riders));
        let part =
            Frame { index: frame.index, time: frame.time, agents, riders, ..Frame::default() };
        self.exporter.frame(&part, &mut io::sink())
    }

    /// The `.glb` file.
    pub fn finish(self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        Box::new(self.exporter).finish(&mut bytes).map(|()| bytes)
    }
}
