//! Muster's side of a workload, through its public calls and with default settings.

use std::time::Instant;

use muster::{Area, Go, Ground, Group, GroupId, Kind, Settings, Shape, World};
use muster_avoid::Lanes;
use muster_geom::{DVec2, plane};

use super::take::Take;
use super::workload::{
    LEAVE_METRES, Orders, RADIUS_METRES, STEP_SECONDS, STEPS_PER_SECOND, WALK_SPEED, Workload,
};
use crate::BenchResult;

/// A world whose agents stand at their starts, and the orders that they are about to get.
pub struct Shot {
    pub world: World,
    pub orders: Vec<(GroupId, Go)>,
}

pub fn run(work: &Workload) -> BenchResult<Take> {
    Shot::of(work)?.run(work)
}

pub fn run_on(lanes: Lanes, work: &Workload) -> BenchResult<Take> {
    let mut shot = Shot::of(work)?;
    shot.world.set_lanes(lanes);
    shot.run(work)
}

impl Shot {
    pub fn of(work: &Workload) -> BenchResult<Self> {
        let ground = work.town.as_ref().map_or(Ground::endless(), |town| town.ground.clone());
        let mut shot = Self { world: World::new(ground)?, orders: Vec::new() };
        for wall in &work.walls {
            shot.world.add_obstacle(Area::rectangle(wall.centre(), wall.size().into(), 0.0))?;
        }
        let crowd = || Group::crowd().positions(work.starts.iter().copied());
        match &work.orders {
            Orders::Each => shot.add(crowd(), Go::each(work.goals.iter().copied()))?,
            &Orders::Groups(kind, size) => {
                for (starts, goals) in work.starts.chunks(size).zip(work.goals.chunks(size)) {
                    let group = match kind {
                        Kind::Formation => Group::formation(Shape::block(size.isqrt())),
                        Kind::Flock => Group::flock(),
                        Kind::Herd => Group::herd(),
                        _ => Group::crowd(),
                    };
                    let goal = plane::mean(goals.iter().copied());
                    shot.add(group.positions(starts.iter().copied()), Go::to(goal))?;
                }
            }
            Orders::Exits(exits) => {
                let go = Go::nearest(exits.doors.iter().map(|&[_, exit]| exit)).leave(LEAVE_METRES);
                let stream = Group::crowd().positions(exits.stream.iter().copied());
                shot.add(crowd(), go.clone())?;
                shot.add(stream.rate(exits.rate), go)?;
            }
        }
        Ok(shot)
    }

    /// Adds a group of the workloads' usual bodies.
    pub fn add(&mut self, group: Group, go: Go) -> BenchResult<()> {
        let settings = Settings::new().radius(RADIUS_METRES).speed(WALK_SPEED);
        self.orders.push((self.world.add_group(group.settings(settings))?, go));
        Ok(())
    }

    pub fn run(self, work: &Workload) -> BenchResult<Take> {
        let (Self { mut world, orders }, mut started) = (self, Instant::now());
        let mut take = Take { seconds: Vec::new(), frames: Vec::new() };
        orders.into_iter().try_for_each(|(group, go)| world.order(group, go))?;
        for steps in 1..=work.seconds * STEPS_PER_SECOND {
            world.step(STEP_SECONDS);
            if steps.is_multiple_of(STEPS_PER_SECOND) {
                take.seconds.push(started.elapsed().as_secs_f64());
                started = Instant::now();
            }
            if steps.is_multiple_of(work.steps_per_frame) {
                take.frames
                    .push(world.positions().iter().map(|xyz| DVec2::from_slice(xyz)).collect());
            }
        }
        Ok(take)
    }
}
