//! Plays a scene and checks it. Of the engine it asks only where everyone is and what it reports.

mod arrivals;
mod bodies;
mod reach;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use muster::{Lanes, World};
use muster_geom::Random;
use muster_scene::{Player, Resolver, Scene};
use muster_shot::Overlays;

use self::arrivals::Arrivals;
use self::bodies::Bodies;
use crate::make::{DEADLINE, QUIET, Script};

/// A restored copy is followed for this many seconds.
const FOLLOWED: f64 = 2.0;
/// Once all is quiet, it asks this often whether everyone is accounted for, in seconds.
const ROLL_CALL: f64 = 5.0;

#[derive(Debug, Default)]
pub struct Outcome {
    /// The first of each kind.
    pub faults: BTreeMap<&'static str, String>,
    /// How long it was played.
    pub seconds: f64,
    pub sent: usize,
    pub arrived: usize,
    pub blocked: usize,
    /// As a share of two radii.
    pub overlap: f64,
}

impl Outcome {
    fn fault(&mut self, kind: &'static str, what: impl FnOnce() -> String) {
        self.faults.entry(kind).or_insert_with(|| format!("at {:.2} s, {}", self.seconds, what()));
    }
}

struct Files(Vec<(String, String)>);

impl Resolver for Files {
    fn read(&self, name: &str) -> std::io::Result<Vec<u8>> {
        let file = self.0.iter().find(|file| file.0 == name).ok_or(std::io::ErrorKind::NotFound)?;
        Ok(file.1.clone().into())
    }
}

pub fn play(script: &Script) -> Outcome {
    let mut outcome = Outcome::default();
    match catch_unwind(AssertUnwindSafe(|| watch(script, &mut outcome))) {
        Ok(Ok(())) => {}
        Ok(Err(error)) => outcome.fault("refused", || error.to_string()),
        Err(_) => outcome.fault("panic", || "the engine panicked".into()),
    }
    outcome
}

fn watch(script: &Script, outcome: &mut Outcome) -> Result<(), Box<dyn std::error::Error>> {
    let files = Files(script.files(DEADLINE));
    let scene = Scene::read(&files.0[0].0, &files, None)?;
    let mut player = Player::new(&scene, Lanes::Widest, Overlays::default());
    let (mut bodies, mut arrivals) = (Bodies::new(script), Arrivals::new(script));
    let mut dice = Random::keyed(&[script.seed, 1]);
    let (mut next_copy, mut copy, mut roll_call) = (dice.between(0.0, 10.0), None, QUIET);
    loop {
        let before = player.world().time();
        player.advance()?;
        let (world, time) = (player.world(), player.world().time());
        outcome.seconds = time;
        bodies.watch(world, before, outcome);
        arrivals.watch(world, before, &bodies, outcome);
        if let Some((other, until)) = &mut copy {
            Player::advance(other)?;
            if time > *until {
                compare(world, Player::world(other), outcome);
                copy = None;
            }
        } else if time > next_copy {
            let mut other = Player::new(&scene, Lanes::Four, Overlays::default());
            other.restore(&player.snapshot())?;
            compare(world, other.world(), outcome);
            compare(world, &World::from_snapshot(&world.snapshot())?, outcome);
            (copy, next_copy) =
                (Some((other, time + FOLLOWED)), 2.0 * time + dice.between(4.0, 12.0));
        }
        if time > roll_call && copy.is_none() {
            roll_call += ROLL_CALL;
            if arrivals.are_settled(&bodies, time > DEADLINE, outcome) {
                return Ok(());
            }
        }
    }
}

fn compare(original: &World, copy: &World, outcome: &mut Outcome) {
    if original.state_hash() != copy.state_hash() || original.positions() != copy.positions() {
        outcome.fault("snapshot", || "a restored copy differs".into());
    }
}
