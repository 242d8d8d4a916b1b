//! Plays a scene and checks it. The checks use only the engine's positions and events.

mod arrivals;
mod bodies;
mod deadline;
mod flood_fill;
mod game;
mod progress;
mod reachability;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use muster::{Lanes, World};
use muster_geom::Random;
use muster_scene::{Player, Resolver, Scene};
use muster_shot::Overlays;

use self::arrivals::ArrivalCheck;
use self::bodies::BodyCheck;
use self::progress::ProgressCheck;
use crate::generate::{LAST_EDIT_SECONDS, LAST_ORDERS_SECONDS, RandomScene};

/// A restored copy is compared with the original for this long.
const COMPARED_SECONDS: f64 = 2.0;
/// After the last edit, the arrivals are checked this often.
const ARRIVAL_CHECK_INTERVAL_SECONDS: f64 = 5.0;
const VISIT_CHECK_INTERVAL_SECONDS: f64 = 0.25;
/// The duration in the scene's text, which is beyond any deadline.
const DURATION_SECONDS: f64 = 36_000.0;

#[derive(Debug, Default)]
pub struct Findings {
    /// The first fault of each kind.
    pub faults: BTreeMap<&'static str, String>,
    /// How long the scene was played.
    pub seconds: f64,
    pub sent: usize,
    pub arrived: usize,
    pub blocked: usize,
    /// The deepest overlap, as a share of two radii.
    pub overlap: f64,
}

impl Findings {
    fn fault(&mut self, kind: &'static str, what: impl FnOnce() -> String) {
        self.faults.entry(kind).or_insert_with(|| format!("at {:.2} s, {}", self.seconds, what()));
    }
}

struct SceneFiles(Vec<(String, String)>);

impl Resolver for SceneFiles {
    fn read(&self, name: &str) -> std::io::Result<Vec<u8>> {
        let file = self.0.iter().find(|file| file.0 == name).ok_or(std::io::ErrorKind::NotFound)?;
        Ok(file.1.clone().into())
    }
}

pub fn play(generated: &RandomScene) -> Findings {
    let mut findings = Findings::default();
    match catch_unwind(AssertUnwindSafe(|| play_and_check(generated, &mut findings))) {
        Ok(Ok(())) => {}
        Ok(Err(error)) => findings.fault("refused", || error.to_string()),
        Err(_) => findings.fault("panic", || "the engine panicked".into()),
    }
    findings
}

fn play_and_check(
    generated: &RandomScene,
    findings: &mut Findings,
) -> Result<(), Box<dyn std::error::Error>> {
    let files = SceneFiles(generated.files(DURATION_SECONDS));
    let scene = Scene::read(&files.0[0].0, &files, None)?;
    let mut player = Player::new(&scene, Lanes::Widest, Overlays::default());
    let (mut bodies, mut arrivals) = (BodyCheck::new(generated), ArrivalCheck::new(generated));
    let mut random = Random::keyed(&[generated.seed, 1]);
    let (mut next_copy, mut copy, mut next_arrival_check) =
        (random.between(0.0, 10.0), None, LAST_EDIT_SECONDS);
    let (mut progress, mut next_visit_check, mut deadline) =
        (ProgressCheck::new(generated), LAST_ORDERS_SECONDS, None);
    loop {
        let before = player.world().time();
        game::play(generated, player.world_mut(), scene.step())?;
        player.advance()?;
        let (world, time) = (player.world(), player.world().time());
        findings.seconds = time;
        bodies.check_step(world, before, findings);
        arrivals.check_step(world, before, &bodies, findings);
        if let Some((other, until)) = &mut copy {
            game::play(generated, Player::world_mut(other), scene.step())?;
            Player::advance(other)?;
            if time > *until {
                compare(world, Player::world(other), findings);
                copy = None;
            }
        } else if time > next_copy {
            let mut other = Player::new(&scene, Lanes::Four, Overlays::default());
            other.restore(&player.snapshot())?;
            compare(world, other.world(), findings);
            compare(world, &World::from_snapshot(&world.snapshot())?, findings);
            (copy, next_copy) =
                (Some((other, time + COMPARED_SECONDS)), 2.0 * time + random.between(4.0, 12.0));
        }
        if time > next_visit_check {
            next_visit_check += VISIT_CHECK_INTERVAL_SECONDS;
            progress.note_visits(&bodies);
        }
        if time > next_arrival_check && copy.is_none() {
            next_arrival_check += ARRIVAL_CHECK_INTERVAL_SECONDS;
            let is_late =
                time > *deadline.get_or_insert_with(|| deadline::deadline(generated, &bodies));
            if progress.is_settled(&bodies, is_late, findings)
                && arrivals.are_settled(&bodies, is_late, findings)
            {
                return Ok(());
            }
        }
    }
}

fn compare(original: &World, copy: &World, findings: &mut Findings) {
    if original.state_hash() != copy.state_hash() || original.positions() != copy.positions() {
        findings.fault("snapshot", || "a restored copy differs".into());
    }
}
