//! Muster's side of the speed benchmark.

use muster::{Go, Ground, Group, Settings, Shape, World};
use muster_avoid::{Anchors, Avoidance, Collider, Intent, Lanes, Mover, MoverParams, Walls};
use muster_geom::{Vec2, vec2};

use super::measurement::Measurement;
use super::workload::{
    HORIZON_SECONDS, NEIGHBOUR_RANGE_METRES, RADIUS_METRES, STEP_SECONDS, WALK_SPEED, Workload,
};
use crate::BenchResult;

const GIANT_RADIUS_METRES: f32 = 6.0;

/// Just what RVO2 does: find neighbours, run ORCA, and move.
pub fn orca_only(work: &Workload, lanes: Lanes) -> Measurement {
    let params = MoverParams {
        radius: RADIUS_METRES,
        avoidance_weight: 1.0,
        cruise_speed: WALK_SPEED,
        max_speed: WALK_SPEED,
    };
    let mover = |position, velocity, preferred| {
        let mut mover = Mover::new(position, velocity, params);
        let (padded_radius, horizon, max_velocity_change) =
            (RADIUS_METRES, HORIZON_SECONDS, f32::INFINITY);
        mover.set_intent(Intent {
            velocity,
            preferred,
            padded_radius,
            follows_crowd_rule: false,
            avoidance_weight: 1.0,
            horizon,
            max_velocity_change,
        });
        mover
    };
    let mut movers: Vec<Mover> = work
        .starts
        .iter()
        .zip(work.desired_velocities())
        .map(|(&start, desired)| mover(start, Vec2::ZERO, desired))
        .collect();
    let (mut avoidance, mut anchors) = (Avoidance::default(), Anchors::default());
    avoidance.set_lanes(lanes);
    let step = |movers: &mut Vec<Mover>| {
        let body = |agent: usize| Collider {
            position: movers[agent].position(),
            radius: RADIUS_METRES,
            sight: NEIGHBOUR_RANGE_METRES - 2.0 * RADIUS_METRES,
            span: [0.0, 1.8],
            is_resting: false,
        };
        if !avoidance.lists_are_valid(&mut anchors, movers.len(), STEP_SECONDS, |agent| {
            Some((body(agent), WALK_SPEED))
        }) {
            avoidance.rebuild_lists(&mut anchors, movers.len(), body);
        }
        avoidance.avoid(movers, &Walls::default(), STEP_SECONDS);
        for (agent, old) in movers.iter_mut().enumerate() {
            let velocity = avoidance.velocity(agent);
            *old = mover(old.position() + velocity * STEP_SECONDS, velocity, old.preferred());
        }
    };
    work.run(&mut movers, step, |movers| movers.iter().map(Mover::position).collect())
}

/// The world's full step with default settings: paths, steering, avoidance, contacts and pose.
pub fn full_step(work: &Workload, mut world: World) -> Measurement {
    let point = |&[x, y, _]: &[f64; 3]| vec2(x as f32, y as f32);
    work.run(
        &mut world,
        |world| world.step(STEP_SECONDS.into()),
        |world| world.positions().iter().map(point).collect(),
    )
}

/// A crowd that sets off for its goals.
pub fn walking(work: &Workload) -> BenchResult<World> {
    let ground = work.town.as_ref().map_or(Ground::endless(), |town| town.ground.clone());
    let mut world = World::new(ground)?;
    add_ordered_crowd(&mut world, &work.starts, &work.goals, RADIUS_METRES)?;
    Ok(world)
}

/// Like `walking`, with an agent of twenty times the radius that walks through the crowd's middle.
pub fn with_a_giant(work: &Workload) -> BenchResult<World> {
    let middle = work.starts.iter().sum::<Vec2>() / work.starts.len() as f32;
    let mut world = World::new(Ground::endless())?;
    let aside = |start: &Vec2| {
        let (away, distance) = (*start - middle).normalize_and_length();
        middle + away * Vec2::new(distance, GIANT_RADIUS_METRES + 2.0 * RADIUS_METRES).length()
    };
    add_ordered_crowd(
        &mut world,
        &work.starts.iter().map(aside).collect::<Vec<_>>(),
        &work.goals,
        RADIUS_METRES,
    )?;
    add_ordered_crowd(&mut world, &[middle], &[middle + Vec2::Y * 100.0], GIANT_RADIUS_METRES)?;
    Ok(world)
}

/// A crowd that has arrived or a formation that stands, while one more agent walks far off.
pub fn resting(work: &Workload, is_formation: bool) -> BenchResult<World> {
    let mut world = World::new(Ground::endless())?;
    if is_formation {
        let count = work.starts.len();
        world.add_group(Group::formation(Shape::block(100)).count(count).at([0.0, 0.0]))?;
    } else {
        let goals: Vec<Vec2> = work.starts.iter().map(|&start| start + Vec2::X * 0.2).collect();
        add_ordered_crowd(&mut world, &work.starts, &goals, RADIUS_METRES)?;
    }
    add_ordered_crowd(&mut world, &[vec2(0.0, -200.0)], &[vec2(1000.0, -200.0)], RADIUS_METRES)?;
    (0..90).for_each(|_| world.step(STEP_SECONDS.into()));
    Ok(world)
}

fn add_ordered_crowd(
    world: &mut World,
    starts: &[Vec2],
    goals: &[Vec2],
    radius: f32,
) -> BenchResult<()> {
    let settings = Settings::new()
        .radius(f64::from(radius))
        .speed(f64::from(WALK_SPEED))
        .max_speed(WALK_SPEED.into());
    let starts = starts.iter().map(|start| start.as_dvec2());
    let crowd = world.add_group(Group::crowd().positions(starts).settings(settings))?;
    Ok(world.order(crowd, Go::each(goals.iter().map(|goal| goal.as_dvec2())))?)
}
