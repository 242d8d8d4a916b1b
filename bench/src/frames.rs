//! A strategy game's frames: the dearest step after each thing that a player does, on a large map.

use std::hint::black_box;
use std::path::Path;

use muster::{AgentId, Area, Go, Group, Settings, Shape, World, Zone};
use muster_geom::{DVec2, Random};

use crate::speed::peers;
use crate::speed::take::Take;
use crate::speed::town::TownMap;
use crate::speed::workload::{STEP_SECONDS, Workload};
use crate::table::Target;
use crate::{BenchResult, timed};

const MAP: &str = "movingai/Aurora.map";
const UNITS: usize = 4_000;
const RADII_METRES: [f64; 3] = [0.4, 0.7, 1.2];
const UNIT_SPEED: f64 = 4.0;
const BASE_RADIUS_METRES: f64 = 130.0;
/// Each action is watched for this many steps.
const WATCHED_STEPS: usize = 150;
const STEPS_TO_SET_OFF: usize = 6;
const STEPS_PER_CLICK: usize = 6;
const SELECTED_UNITS: usize = 200;
const QUERY_METRES: f64 = 8.0;
const ROUNDS: usize = 3;

struct Case {
    name: &'static str,
    max_frames: f64,
    /// What each step took, with the calls before it.
    seconds: Vec<f64>,
}

struct Game<'a> {
    world: World,
    map: &'a TownMap,
    random: Random,
    cases: Vec<Case>,
    share_set_off: f64,
    snapshot_bytes: usize,
}

pub fn print(drivers: &Path, data: &Path) -> BenchResult<()> {
    let (map, work) =
        (TownMap::read(data, MAP, RADII_METRES[2])?, Workload::mixed(UNITS).lasting(10));
    let [rvo2] = Take::best_of(ROUNDS, [&|| peers::rvo2(drivers, &work)])?;
    let frame = 1e-9 * rvo2.nanoseconds(&work) * UNITS as f64;
    let mut best = Game::played_on(&map)?;
    for _ in 1..ROUNDS {
        for (best, new) in best.cases.iter_mut().zip(Game::played_on(&map)?.cases) {
            best.seconds.iter_mut().zip(new.seconds).for_each(|(best, new)| *best = best.min(new));
        }
    }
    println!("A frame is {:.2} ms.\n", 1e3 * frame);
    println!("| case | dearest, in frames | target |\n|---|--:|--:|");
    for Case { name, max_frames, seconds } in &best.cases {
        let frames = seconds.iter().copied().fold(0.0, f64::max) / frame;
        println!("| {name} | {frames:.2} | {} |", Target::AtMost(*max_frames).judge(frames));
    }
    let (moving, bytes) = (100.0 * best.share_set_off, (best.snapshot_bytes / UNITS) as f64);
    println!(
        "| Moving 0.2 s after the order to all | {moving:.0} % | {} |",
        Target::AtLeast(95.0).judge(moving)
    );
    println!(
        "| A snapshot's bytes for each unit | {bytes} | {} |",
        Target::AtMost(1000.0).judge(bytes)
    );
    Ok(())
}

impl<'a> Game<'a> {
    fn played_on(map: &'a TownMap) -> BenchResult<Self> {
        let (world, random) = (World::new(map.ground.clone())?, Random::keyed(&[4]));
        let mut game =
            Self { world, map, random, cases: Vec::new(), share_set_off: 0.0, snapshot_bytes: 0 };
        let [base, front] =
            [DVec2::new(170.0, 150.0), DVec2::new(880.0, 640.0)].map(|at| game.tile_near(at));
        for radius in RADII_METRES.into_iter().rev() {
            let count = (UNITS - game.world.ids().len()).min(UNITS.div_ceil(3));
            game.world.add_group(
                unit(Group::crowd(), radius)
                    .count(count)
                    .area(Area::circle(base, BASE_RADIUS_METRES)),
            )?;
        }
        (0..WATCHED_STEPS).for_each(|_| game.world.step(STEP_SECONDS));
        game.march(front)?;
        game.copy_and_query()?;
        game.build(front)?;
        game.command()?;
        game.recruit(front, base)?;
        Ok(game)
    }

    fn tile_near(&self, point: DVec2) -> DVec2 {
        let tiles = self.map.connected_tiles.iter().copied();
        tiles.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point))).unwrap_or(point)
    }

    fn random_tile(&mut self) -> DVec2 {
        self.map.connected_tiles[self.random.below(self.map.connected_tiles.len())]
    }

    /// Times each step together with the calls that `act` makes before it.
    fn watch(
        &mut self,
        name: &'static str,
        mut act: impl FnMut(&mut Self, usize) -> BenchResult<()>,
    ) -> BenchResult<()> {
        let mut seconds = Vec::new();
        for step in 0..WATCHED_STEPS {
            let (result, time) = timed(|| act(self, step).map(|()| self.world.step(STEP_SECONDS)));
            seconds.push(result.map(|()| time)?);
        }
        self.cases.push(Case { name, max_frames: 3.0, seconds });
        Ok(())
    }

    fn watch_once(
        &mut self,
        name: &'static str,
        mut act: impl FnMut(&mut World) -> BenchResult<()>,
    ) -> BenchResult<()> {
        self.watch(name, |game, step| if step == 0 { act(&mut game.world) } else { Ok(()) })
    }

    fn time_call<T>(
        &mut self,
        name: &'static str,
        max_frames: f64,
        call: impl FnOnce(&mut World) -> T,
    ) -> T {
        let (result, seconds) = timed(|| black_box(call(&mut self.world)));
        self.cases.push(Case { name, max_frames, seconds: vec![seconds] });
        result
    }

    fn march(&mut self, front: DVec2) -> BenchResult<()> {
        let all = self.world.ids().to_vec();
        self.watch("An order to all, across the map", |game, step| {
            if step == STEPS_TO_SET_OFF {
                let moving = game.world.velocities().iter().filter(|&&it| it != [0.0; 3]);
                game.share_set_off = moving.count() as f64 / UNITS as f64;
            }
            if step == 0 {
                game.world.order(&all, Go::to(front))?;
            }
            Ok(())
        })
    }

    fn copy_and_query(&mut self) -> BenchResult<()> {
        self.time_call("`clone`", 0.25, |world| world.clone());
        let bytes = self.time_call("A snapshot", 1.0, |world| world.snapshot_without_level());
        self.time_call("A restore into the same world", 1.0, |world| world.restore(&bytes))?;
        self.snapshot_bytes = bytes.len();
        self.time_call("`agents_near` within 8 m, for each unit", 1.5, |world| {
            world
                .positions()
                .iter()
                .map(|&at| world.agents_near(at, QUERY_METRES).len())
                .sum::<usize>()
        });
        Ok(())
    }

    /// The building stands on a corner of the first unit's route, half way to the front.
    fn build(&mut self, front: DVec2) -> BenchResult<()> {
        let route = self.world.route(self.world.ids()[0])?;
        let site = route.points().nth(route.points().len() / 2).map_or(front, |it| it.xy());
        let mut building = None;
        self.watch_once("A building goes up", |world| {
            building = Some(world.add_obstacle(Area::rectangle(site, [8.0, 6.0], 0.0))?);
            Ok(())
        })?;
        self.watch_once("A building comes down", |world| {
            Ok(building.into_iter().try_for_each(|id| world.remove_obstacle(id))?)
        })?;
        let largest = self.world.groups().next().ok_or("there are no units")?;
        self.watch_once("A first closed zone", |world| {
            world.add_zone(Zone::new(Area::circle(site, 6.0)).closed_to(largest))?;
            Ok(())
        })
    }

    fn command(&mut self) -> BenchResult<()> {
        let selection: Vec<AgentId> =
            self.world.ids().iter().copied().step_by(UNITS / SELECTED_UNITS).collect();
        let goals: Vec<DVec2> = selection.iter().map(|_| self.random_tile()).collect();
        self.watch_once("`Go::each` for 200", |world| {
            Ok(world.order(&selection, Go::each(goals.iter().copied()))?)
        })?;
        self.watch("Five clicks a second, for 200", |game, step| {
            let goal = game.random_tile();
            if step.is_multiple_of(STEPS_PER_CLICK) {
                game.world.order(&selection, Go::to(goal))?;
            }
            Ok(())
        })
    }

    fn recruit(&mut self, from: DVec2, to: DVec2) -> BenchResult<()> {
        let [first, second] = [40.0, -40.0].map(|y| self.tile_near(from + DVec2::Y * y));
        for (name, group, at) in [
            ("A first use of a radius", unit(Group::crowd(), 0.55).count(20), from),
            (
                "A new formation of 25 sets off",
                unit(Group::formation(Shape::block(5)), 0.4).count(25),
                first,
            ),
            (
                "A new formation of 400 sets off",
                unit(Group::formation(Shape::block(20)), 0.4).count(400),
                second,
            ),
        ] {
            self.watch_once(name, |world| {
                let group = world.add_group(group.clone().at(at))?;
                Ok(world.order(group, Go::to(to))?)
            })?;
        }
        Ok(())
    }
}

fn unit(group: Group, radius: f64) -> Group {
    group.settings(Settings::new().radius(radius).speed(UNIT_SPEED))
}
