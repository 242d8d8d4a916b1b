//! Every step of a scene, whatever the scene's frame rate. The metrics are computed from this.

use std::collections::BTreeMap;

use muster::{Action, EventKind, Gait, World};
use muster_geom::{DVec2, DVec3, Spine, plane};
use muster_scene::{Player, Scene};
use muster_shot::ShotInfo;

use crate::metrics::number;

/// One agent after one step.
#[derive(Clone, Copy)]
pub struct Sample {
    pub id: u64,
    pub group: u32,
    pub is_flying: bool,
    pub is_running: bool,
    pub action: Action,
    pub position: DVec3,
    pub velocity: DVec3,
    pub radius: f64,
    pub length: f64,
    /// In degrees.
    pub heading: f64,
}

impl Sample {
    pub fn xy(&self) -> DVec2 {
        self.position.truncate()
    }

    /// The line that the radius is measured from.
    pub fn spine(&self) -> Spine {
        let half_length = self.length / 2.0 - self.radius;
        let forward =
            if half_length > 0.0 { plane::direction(self.heading.to_radians()) } else { DVec2::X };
        Spine { centre: self.xy(), forward, half_length }
    }
}

pub struct Motion {
    /// The scene file, parsed apart from Muster's own reader.
    pub file: toml::Table,
    pub info: ShotInfo,
    pub step_seconds: f64,
    /// The agents at time 0, and after each later step. Every number is finite.
    pub steps: Vec<Vec<Sample>>,
    /// What the player says at the end.
    pub warnings: usize,
    /// Each agent's latest arrival or report of a block, by id.
    pub reports: BTreeMap<u64, EventKind>,
}

impl Motion {
    pub fn of(text: &str) -> Self {
        Self::record(text, crate::recording::scene(text).unwrap(), 0.0, |_| {})
    }

    /// Plays a scene until `extra_seconds` after its end. `visit` gets the player at the start and
    /// after each step, in a pre-roll too.
    pub fn record(
        text: &str,
        scene: Scene,
        extra_seconds: f64,
        mut visit: impl FnMut(&mut Player),
    ) -> Self {
        let (file, step_seconds) = (text.parse().unwrap(), scene.step());
        let mut motion = Self {
            file,
            info: scene.shot_info(),
            step_seconds,
            steps: Vec::new(),
            warnings: 0,
            reports: BTreeMap::new(),
        };
        let (end, mut player) = (number(&motion.file["duration"]) + extra_seconds, scene.play());
        loop {
            visit(&mut player);
            let time = player.world().time();
            let reports = player
                .world()
                .events()
                .iter()
                .filter(|event| matches!(event.kind, EventKind::Arrived | EventKind::Blocked));
            motion.reports.extend(reports.map(|event| (event.agent.number(), event.kind)));
            if time > -step_seconds / 2.0 {
                motion.push_step(samples(player.world()));
            }
            if time > end - step_seconds / 2.0 {
                return Self { warnings: player.warnings().len(), ..motion };
            }
            player.advance().unwrap();
        }
    }

    /// A NaN compares as false with any bound, so the metrics' filters would pass over it.
    pub fn push_step(&mut self, agents: Vec<Sample>) {
        for Sample { id, position, velocity, radius, .. } in &agents {
            let is_finite = position.is_finite() && velocity.is_finite() && radius.is_finite();
            assert!(is_finite, "agent {id} is not finite at step {}", self.steps.len());
        }
        self.steps.push(agents);
    }

    /// The index of the first step at or after a time.
    pub fn step_at(&self, seconds: f64) -> usize {
        (seconds / self.step_seconds - 1e-6).ceil() as usize
    }
}

fn samples(world: &World) -> Vec<Sample> {
    let sample = |(row, ((radius, length), action)): (usize, ((f64, f64), Action))| Sample {
        id: world.ids()[row].number(),
        group: world.memberships()[row].number(),
        is_flying: matches!(world.gaits()[row], Gait::Flap | Gait::Glide),
        is_running: world.gaits()[row] == Gait::Run,
        action,
        position: world.positions()[row].into(),
        velocity: world.velocities()[row].into(),
        radius,
        length,
        heading: world.headings()[row],
    };
    world.radii().zip(world.lengths()).zip(world.actions()).enumerate().map(sample).collect()
}
