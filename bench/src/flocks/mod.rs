//! A flock's neighbour search and rules beside krabmaga's, and how their cost grows.

mod krabmaga;
mod ours;

use std::time::Instant;

use muster::{Area, Ground, Group, Rule, Settings, Stage, World};
use muster_avoid::Flocking;
use muster_geom::{DVec3, Random};

use self::krabmaga::{Flockers, STEP_METRES};
use self::ours::FlockKernel;
use crate::{BenchResult, timed};

/// The density and the radius are those of krabmaga's own benchmark.
const MEMBERS_PER_SQUARE_METRE: f64 = 0.1;
const NEIGHBOUR_RADIUS_METRES: f64 = 10.0;
/// Few steps are taken, so that neither side's density has time to change.
const WARM_UP_STEPS: usize = 3;
const TIMED_STEPS: usize = 8;
const ROUNDS: usize = 3;
/// The engine's default rules and neighbour cap.
const DEFAULT_FLOCKING: Flocking = Flocking {
    separation: 3.0,
    alignment: 6.0,
    cohesion: 6.0,
    min_cosine: -0.707,
    neighbours: 32.0,
};

pub fn print() -> BenchResult<()> {
    println!(
        "| members | neighbours | krabmaga | Muster, search and rules | all steering | whole step |\n|--:|--:|--:|--:|--:|--:|"
    );
    for count in [1_000, 10_000, 100_000] {
        let (side, radius) =
            ((count as f64 / MEMBERS_PER_SQUARE_METRE).sqrt(), NEIGHBOUR_RADIUS_METRES as f32);
        let uncapped = Flocking {
            separation: radius,
            alignment: radius,
            cohesion: radius,
            min_cosine: -1.0,
            neighbours: count as f32,
        };
        let (mut theirs, mut ours, mut neighbours) = (f64::INFINITY, [f64::INFINITY; 3], 0.0);
        for _ in 0..ROUNDS {
            let mut world = ground_flock(count, side)?;
            for cell in [NEIGHBOUR_RADIUS_METRES, NEIGHBOUR_RADIUS_METRES / 2.0] {
                let mut flockers =
                    Flockers::new(world.positions(), side, NEIGHBOUR_RADIUS_METRES, cell);
                for step in 0..WARM_UP_STEPS + TIMED_STEPS {
                    let (seen, seconds) = timed(|| flockers.step());
                    if step >= WARM_UP_STEPS {
                        (theirs, neighbours) = (theirs.min(1e9 * seconds / count as f64), seen);
                    }
                }
            }
            time_muster(&mut world, uncapped, STEP_METRES, &mut ours);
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
        for ((count, spacing), cost) in cases.into_iter().zip(&mut costs) {
            time_muster(&mut flying_ball(count, spacing)?, DEFAULT_FLOCKING, 0.2, cost);
        }
    }
    for ((count, spacing), cost) in cases.into_iter().zip(costs) {
        let [rules, steering, whole] =
            [0, 1, 2].map(|k| format!("{:.0} ({:.2} ×)", cost[k], cost[k] / costs[0][k]));
        println!("| {count} | {spacing} | {rules} | {steering} | {whole} |");
    }
    Ok(())
}

/// Updates the best nanoseconds per member: of the search and rules alone, of the world's steering
/// stage, and of the whole step.
fn time_muster(world: &mut World, flocking: Flocking, step_metres: f32, best: &mut [f64; 3]) {
    let mut boids = FlockKernel::new(world.positions(), flocking);
    for step in 0..WARM_UP_STEPS + TIMED_STEPS {
        let (alone, mut steering) = (timed(|| boids.step(step_metres)).1, [Instant::now(); 2]);
        let ((), whole) = timed(|| {
            world.step_observed(1.0 / 30.0, |stage| match stage {
                Stage::Neighbours => steering[0] = Instant::now(),
                Stage::Steer => steering[1] = Instant::now(),
                _ => {}
            });
        });
        let seconds = [alone, (steering[1] - steering[0]).as_secs_f64(), whole];
        if step >= WARM_UP_STEPS {
            *best = [0, 1, 2].map(|k| best[k].min(1e9 * seconds[k] / world.ids().len() as f64));
        }
    }
}

/// A flock on the ground, like krabmaga's. In every step, each member sees all others within the
/// radius.
fn ground_flock(count: usize, side: f64) -> BenchResult<World> {
    let (mut world, wide) =
        (World::new(Ground::endless())?, Rule::new().radius(NEIGHBOUR_RADIUS_METRES));
    let rules = Settings::new().separation(wide).alignment(wide).cohesion(wide);
    let group = Group::flock().count(count).area(Area::rectangle([0.0, 0.0], [side; 2], 0.0));
    world.add_group(group.settings(rules.view(360.0).think(0.0).neighbours(count as u64)))?;
    Ok(world)
}

/// Flyers on a jittered lattice, with the default rules and cap. They search for neighbours in
/// every step.
fn flying_ball(count: usize, spacing: f64) -> BenchResult<World> {
    let (mut random, half) = (Random::keyed(&[1]), (count as f64).cbrt() as i32);
    let line = || (-half..=half).map(f64::from);
    let mut points: Vec<DVec3> = line()
        .flat_map(|x| line().flat_map(move |y| line().map(move |z| DVec3::new(x, y, z))))
        .collect();
    points.sort_by(|a, b| a.length().total_cmp(&b.length()));
    let jittered = |point: &DVec3| {
        let jitter = DVec3::from([0; 3].map(|_| random.between(-0.1, 0.1)));
        ((*point + jitter) * spacing + DVec3::Z * 200.0).to_array()
    };
    let settings = Settings::new().speed(6.0).altitude([50.0, 350.0]).think(0.0);
    let mut world = World::new(Ground::endless())?;
    world.add_group(
        Group::flock().positions(points[..count].iter().map(jittered)).settings(settings),
    )?;
    Ok(world)
}
