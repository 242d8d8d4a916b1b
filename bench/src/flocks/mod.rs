//! A flock's neighbour search and rules beside krabmaga's, and how their cost grows.

mod krabmaga;
mod ours;

use std::time::Instant;

use muster::{Area, Ground, Group, Rule, Settings, Stage, World};
use muster_avoid::Flocking;
use muster_geom::{DVec3, Random};

use self::krabmaga::{Flockers, JUMP};
use self::ours::Boids;
use crate::{Outcome, timed};

/// Those of krabmaga's own benchmark: members to a square metre, and the radius in metres.
const DENSITY: f64 = 0.1;
const RADIUS: f64 = 10.0;
/// Few steps are taken, so that neither side's density has time to change.
const WARM_UP: usize = 3;
const STEPS: usize = 8;
const ROUNDS: usize = 3;
/// The engine's own rules and cap.
const USUAL: Flocking = Flocking {
    separation: 3.0,
    alignment: 6.0,
    cohesion: 6.0,
    min_cosine: -0.707,
    neighbours: 32.0,
};

pub fn print() -> Outcome<()> {
    println!(
        "| members | neighbours | krabmaga | Muster, search and rules | all steering | whole step |\n|--:|--:|--:|--:|--:|--:|"
    );
    for count in [1_000, 10_000, 100_000] {
        let (side, radius) = ((count as f64 / DENSITY).sqrt(), RADIUS as f32);
        let open = Flocking {
            separation: radius,
            alignment: radius,
            cohesion: radius,
            min_cosine: -1.0,
            neighbours: count as f32,
        };
        let (mut theirs, mut ours, mut neighbours) = (f64::INFINITY, [f64::INFINITY; 3], 0.0);
        for _ in 0..ROUNDS {
            let mut world = runners(count, side)?;
            for cell in [RADIUS, RADIUS / 2.0] {
                let mut flockers = Flockers::new(world.positions(), side, RADIUS, cell);
                for step in 0..WARM_UP + STEPS {
                    let (seen, seconds) = timed(|| flockers.step());
                    if step >= WARM_UP {
                        (theirs, neighbours) = (theirs.min(1e9 * seconds / count as f64), seen);
                    }
                }
            }
            time(&mut world, open, JUMP, &mut ours);
        }
        let [rules, steering, whole] =
            ours.map(|each| format!("{each:.0} ({:.1} ×)", theirs / each));
        println!("| {count} | {neighbours:.0} | {theirs:.0} | {rules} | {steering} | {whole} |");
    }
    println!(
        "\n| flyers | metres apart | search and rules | all steering | whole step |\n|--:|--:|--:|--:|--:|"
    );
    let cases = [(1_000, 2.0), (10_000, 2.0), (100_000, 2.0), (100_000, 0.8)];
    let mut costs = cases.map(|_| [f64::INFINITY; 3]);
    for _ in 0..ROUNDS {
        for ((count, apart), cost) in cases.into_iter().zip(&mut costs) {
            time(&mut ball(count, apart)?, USUAL, 0.2, cost);
        }
    }
    for ((count, apart), cost) in cases.into_iter().zip(costs) {
        let [rules, steering, whole] =
            [0, 1, 2].map(|k| format!("{:.0} ({:.2} ×)", cost[k], cost[k] / costs[0][k]));
        println!("| {count} | {apart} | {rules} | {steering} | {whole} |");
    }
    Ok(())
}

/// Lowers the nanoseconds for each member to the least seen: of the search and rules alone, of the
/// world's steering, and of its whole step.
fn time(world: &mut World, flocking: Flocking, jump: f32, least: &mut [f64; 3]) {
    let mut boids = Boids::new(world.positions(), flocking);
    for step in 0..WARM_UP + STEPS {
        let (alone, mut steering) = (timed(|| boids.step(jump)).1, [Instant::now(); 2]);
        let ((), whole) = timed(|| {
            world.step_observed(1.0 / 30.0, |stage| match stage {
                Stage::Neighbours => steering[0] = Instant::now(),
                Stage::Steer => steering[1] = Instant::now(),
                _ => {}
            });
        });
        let seconds = [alone, (steering[1] - steering[0]).as_secs_f64(), whole];
        if step >= WARM_UP {
            *least = [0, 1, 2].map(|k| least[k].min(1e9 * seconds[k] / world.ids().len() as f64));
        }
    }
}

/// On the ground, as krabmaga's are. They look all round, in every step, at everyone in the radius.
fn runners(count: usize, side: f64) -> Outcome<World> {
    let (mut world, wide) = (World::new(Ground::endless())?, Rule::new().radius(RADIUS));
    let rules = Settings::new().separation(wide).alignment(wide).cohesion(wide);
    let group = Group::flock().count(count).area(Area::rectangle([0.0, 0.0], [side; 2], 0.0));
    world.add_group(group.settings(rules.view(360.0).think(0.0).neighbours(count as u64)))?;
    Ok(world)
}

/// Flyers on a jittered lattice, with the usual rules and cap. They look in every step.
fn ball(count: usize, apart: f64) -> Outcome<World> {
    let (mut random, half) = (Random::keyed(&[1]), (count as f64).cbrt() as i32);
    let line = || (-half..=half).map(f64::from);
    let mut points: Vec<DVec3> = line()
        .flat_map(|x| line().flat_map(move |y| line().map(move |z| DVec3::new(x, y, z))))
        .collect();
    points.sort_by(|a, b| a.length().total_cmp(&b.length()));
    let jittered = |point: &DVec3| {
        let jitter = DVec3::from([0; 3].map(|_| random.between(-0.1, 0.1)));
        ((*point + jitter) * apart + DVec3::Z * 200.0).to_array()
    };
    let settings = Settings::new().speed(6.0).altitude([50.0, 350.0]).think(0.0);
    let mut world = World::new(Ground::endless())?;
    world.add_group(
        Group::flock().positions(points[..count].iter().map(jittered)).settings(settings),
    )?;
    Ok(world)
}
