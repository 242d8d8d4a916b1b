//! Scenes from text, and their frames.

use std::io;
use std::path::PathBuf;

use muster::Lanes;
use muster_geom::{DVec2, dvec2};
use muster_scene::{Fault, Player, Resolver, Scene};
use muster_shot::{AgentSample, Overlays, ShotInfo};

/// Files in memory. The first file is the scene.
pub struct Files<'a>(pub &'a [(&'a str, &'a [u8])]);

impl Resolver for Files<'_> {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let file = self.0.iter().find(|file| file.0 == name);
        file.map(|file| file.1.to_vec()).ok_or(io::ErrorKind::NotFound.into())
    }
}

impl Files<'_> {
    pub fn scene(&self, seed: Option<u64>) -> Result<Scene, Fault> {
        Scene::read(self.0[0].0, self, seed)
    }
}

pub fn scene(text: &str) -> Result<Scene, Fault> {
    Files(&[("scene.toml", text.as_bytes())]).scene(None)
}

pub fn examples() -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "..", "..", "scenes"].iter().collect()
}

pub fn example(name: &str) -> String {
    std::fs::read_to_string(examples().join(name)).unwrap()
}

/// The frames of a scene, at its own frame rate.
pub struct Recording {
    pub info: ShotInfo,
    pub frames: Vec<Vec<AgentSample>>,
    pub warnings: Vec<String>,
}

impl Recording {
    pub fn of(text: &str) -> Self {
        Self::seeded(text, None)
    }

    pub fn seeded(text: &str, seed: Option<u64>) -> Self {
        let scene = Files(&[("scene.toml", text.as_bytes())]).scene(seed);
        Self::play(&scene.unwrap_or_else(|fault| panic!("{fault}")))
    }

    pub fn play(scene: &Scene) -> Self {
        let (mut player, mut frames) =
            (Player::new(scene, Lanes::Widest, Overlays::default()), Vec::new());
        while let Some(frame) = player.next_frame().unwrap() {
            frames.push(frame.agents.clone());
        }
        let warnings = player.warnings().iter().map(Fault::to_string).collect();
        Self { info: scene.shot_info(), frames, warnings }
    }

    /// Where the agent with this index is at a time.
    pub fn at(&self, seconds: f64, index: usize) -> DVec2 {
        point(&self.frames[(seconds * self.info.fps).round() as usize][index])
    }
}

pub fn point(agent: &AgentSample) -> DVec2 {
    dvec2(agent.position[0], agent.position[1])
}
