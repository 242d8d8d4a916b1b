//! Muster.

use muster::{Go, Ground, Group, Settings, Shape, World};
use muster_avoid::{Anchors, Avoidance, Collider, Intent, Lanes, Mover, MoverParams, Walls};
use muster_geom::{Vec2, vec2};

use super::take::Take;
use super::workload::{HORIZON, RADIUS, RANGE, SPEED, STEP, Workload};
use crate::Outcome;

const GIANT: f32 = 6.0;

/// Just what RVO2 does: find neighbours, run ORCA, and move.
pub fn bare(work: &Workload, lanes: Lanes) -> Take {
    let params = MoverParams {
        radius: RADIUS,
        avoidance_weight: 1.0,
        cruise_speed: SPEED,
        max_speed: SPEED,
    };
    let mover = |position, velocity, preferred| {
        let mut mover = Mover::new(position, velocity, params);
        let (padded_radius, horizon, max_velocity_change) = (RADIUS, HORIZON, f32::INFINITY);
        mover.set_intent(Intent {
            velocity,
            preferred,
            padded_radius,
            avoidance_weight: 1.0,
            horizon,
            max_velocity_change,
        });
        mover
    };
    let mut movers: Vec<Mover> = work
        .starts
        .iter()
        .zip(work.wishes())
        .map(|(&start, wish)| mover(start, Vec2::ZERO, wish))
        .collect();
    let (mut avoidance, mut anchors) = (Avoidance::default(), Anchors::default());
    avoidance.set_lanes(lanes);
    let step = |movers: &mut Vec<Mover>| {
        let body = |agent: usize| Collider {
            position: movers[agent].position(),
            radius: RADIUS,
            sight: RANGE - 2.0 * RADIUS,
            span: [0.0, 1.8],
            is_resting: false,
        };
        if !avoidance
            .lists_are_valid(&mut anchors, movers.len(), STEP, |agent| Some((body(agent), SPEED)))
        {
            avoidance.rebuild_lists(&mut anchors, movers.len(), body);
        }
        avoidance.avoid(movers, &Walls::default(), STEP);
        for (agent, old) in movers.iter_mut().enumerate() {
            let velocity = avoidance.velocity(agent);
            *old = mover(old.position() + velocity * STEP, velocity, old.preferred());
        }
    };
    work.run(&mut movers, step, |movers| movers.iter().map(Mover::position).collect())
}

/// A world's step with its own settings: routes, manners, avoidance, contacts and pose.
pub fn whole(work: &Workload, mut world: World) -> Take {
    let point = |&[x, y, _]: &[f64; 3]| vec2(x as f32, y as f32);
    work.run(
        &mut world,
        |world| world.step(STEP.into()),
        |world| world.positions().iter().map(point).collect(),
    )
}

/// A crowd that sets off for its goals.
pub fn walking(work: &Workload) -> Outcome<World> {
    let ground = work.town.as_ref().map_or(Ground::endless(), |town| town.ground.clone());
    let mut world = World::new(ground)?;
    send(&mut world, &work.starts, &work.goals, RADIUS)?;
    Ok(world)
}

/// The same, with one of twenty times the radius who walks through its middle.
pub fn with_a_giant(work: &Workload) -> Outcome<World> {
    let middle = work.starts.iter().sum::<Vec2>() / work.starts.len() as f32;
    let mut world = World::new(Ground::endless())?;
    let aside = |start: &Vec2| {
        let (away, distance) = (*start - middle).normalize_and_length();
        middle + away * Vec2::new(distance, GIANT + 2.0 * RADIUS).length()
    };
    send(&mut world, &work.starts.iter().map(aside).collect::<Vec<_>>(), &work.goals, RADIUS)?;
    send(&mut world, &[middle], &[middle + Vec2::Y * 100.0], GIANT)?;
    Ok(world)
}

/// A crowd that has arrived or a formation that stands, while one more agent walks far off.
pub fn resting(work: &Workload, is_formation: bool) -> Outcome<World> {
    let mut world = World::new(Ground::endless())?;
    if is_formation {
        let count = work.starts.len();
        world.add_group(Group::formation(Shape::block(100)).count(count).at([0.0, 0.0]))?;
    } else {
        let goals: Vec<Vec2> = work.starts.iter().map(|&start| start + Vec2::X * 0.2).collect();
        send(&mut world, &work.starts, &goals, RADIUS)?;
    }
    send(&mut world, &[vec2(0.0, -200.0)], &[vec2(1000.0, -200.0)], RADIUS)?;
    (0..90).for_each(|_| world.step(STEP.into()));
    Ok(world)
}

fn send(world: &mut World, starts: &[Vec2], goals: &[Vec2], radius: f32) -> Outcome<()> {
    let settings =
        Settings::new().radius(f64::from(radius)).speed(f64::from(SPEED)).max_speed(SPEED.into());
    let starts = starts.iter().map(|start| start.as_dvec2());
    let crowd = world.add_group(Group::crowd().positions(starts).settings(settings))?;
    Ok(world.order(crowd, Go::each(goals.iter().map(|goal| goal.as_dvec2())))?)
}
