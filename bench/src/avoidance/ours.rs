//! Muster.

use muster::{Go, Ground, Group, Settings, World};
use muster_avoid::{Avoidance, Body, Intent, Lanes};
use muster_geom::{Vec2, vec2};

use super::workload::{HORIZON, RADIUS, RANGE, SPEED, STEP, Take, Workload, time};
use crate::Outcome;

/// Just what the peers do: find neighbours afresh, run ORCA, and move.
pub fn bare(work: &Workload, lanes: Lanes) -> Take {
    let sight = RANGE - 2.0 * RADIUS;
    let body =
        |&position| Body { position, radius: RADIUS, sight, span: [0.0, 1.8], is_resting: false };
    let intent = |&preferred| Intent {
        velocity: Vec2::ZERO,
        preferred,
        max_speed: SPEED,
        padded_radius: RADIUS,
        give: 1.0,
        horizon: HORIZON,
        walls: (0, 0),
    };
    let mut bodies: Vec<Body> = work.starts.iter().map(body).collect();
    let mut intents: Vec<Intent> = work.wishes.iter().map(intent).collect();
    let (mut avoidance, mut velocities) = (Avoidance::default(), Vec::new());
    avoidance.set_lanes(lanes);
    let seconds = time(|| {
        avoidance.find_neighbours(&bodies);
        avoidance.avoid(&intents, &[], STEP, &mut velocities);
        for ((body, intent), &velocity) in bodies.iter_mut().zip(&mut intents).zip(&velocities) {
            intent.velocity = velocity;
            body.position += velocity * STEP;
        }
    });
    Take { seconds, ends: bodies.iter().map(|body| body.position).collect() }
}

/// A world's step with its own settings: routes, manners, avoidance, contacts and pose.
pub fn whole(work: &Workload) -> Outcome<Take> {
    let mut world = World::new(Ground::endless())?;
    let settings =
        Settings::new().radius(f64::from(RADIUS)).speed(f64::from(SPEED)).max_speed(SPEED.into());
    let starts = work.starts.iter().map(|start| start.as_dvec2());
    let crowd = world.add_group(Group::crowd().positions(starts).settings(settings))?;
    let goals = work
        .starts
        .iter()
        .zip(&work.wishes)
        .map(|(&start, &wish)| (start + wish * 100.0).as_dvec2());
    world.order(crowd, Go::each(goals))?;
    let seconds = time(|| world.step(STEP.into()));
    Ok(Take {
        seconds,
        ends: world.positions().iter().map(|&[x, y, _]| vec2(x as f32, y as f32)).collect(),
    })
}
