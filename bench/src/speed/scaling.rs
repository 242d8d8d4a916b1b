//! How Muster's cost changes with threads, numbers, rest and the ground, each against its own plain case.

use muster::{Area, Go, Group, Kind, Zone};
use muster_geom::{Bounds, DVec2, dvec2};

use super::memory;
use super::ours::{self, Shot};
use super::take::{Engine, Take};
use super::whole_shots::AGENTS;
use super::workload::{Orders, SHOT_SECONDS, STEP_SECONDS, STEPS_PER_SECOND, Workload};
use crate::BenchResult;
use crate::table::Target;

const THREADED_AGENTS: usize = 50_000;
/// A minute of a million agents would take a quarter of an hour.
const HUGE_SHOT_SECONDS: usize = 5;
const WAITING_AGENTS: usize = 100_000;
const SETTLING_SECONDS: usize = 5;
const TABLE_HEAD: &str =
    "| case | ns | against | its ns | ratio | target |\n|---|--:|---|--:|--:|--:|";

pub fn print() -> BenchResult<()> {
    println!("{TABLE_HEAD}");
    let [base, huge] =
        [AGENTS, memory::AGENTS].map(|count| Workload::mixed(count).lasting(HUGE_SHOT_SECONDS));
    let [few] = Take::best_of(3, [&|| ours::run(&base)])?;
    let costs = [ours::run(&huge)?.nanoseconds(&huge), few.nanoseconds(&base)];
    print_row(["1,000,000 agents", "10,000"], costs, 1.3);

    let walkers = &Workload::mixed(AGENTS);
    for (case, kind) in [("A crowd at rest", Kind::Crowd), ("A formation at rest", Kind::Formation)]
    {
        let rest = || resting(kind)?.run(walkers);
        compare([case, "walkers"], walkers, [&rest, &|| ours::run(walkers)], 0.03)?;
    }

    let field = &Workload {
        goals: vec![dvec2(190.0, 22.0); 2_000],
        ..Workload::to_one_point(Kind::Crowd, 2_000)
    };
    let [mud, rocks] =
        [true, false].map(|is_mud| move || across_patches(field, is_mud)?.run(field));
    compare(["2,000 across 36 patches of mud", "36 rocks"], field, [&mud, &rocks], 3.0)?;

    let [many, few] = [1_000, 100].map(squads);
    let [many, few] = Take::best_of(2, [&|| ours::run(&many), &|| ours::run(&few)])?;
    print_row(["1,000 formations of 9", "100"], [many, few].map(|it| per_step(&it)), 12.0);
    println!("\nThe last of {WAITING_AGENTS} agents waits {:.2} s for its path.", longest_wait()?);
    println!("{:.0} bytes for each of 1,000,000 agents.", memory::bytes_per_agent()?);
    Ok(())
}

/// In nanoseconds.
fn per_step(take: &Take) -> f64 {
    1e9 * take.total_seconds() / (SHOT_SECONDS * STEPS_PER_SECOND) as f64
}

fn print_row([case, against]: [&str; 2], [cost, base]: [f64; 2], max_ratio: f64) {
    let (ratio, target) = (cost / base, Target::AtMost(max_ratio).judge(cost / base));
    println!("| {case} | {cost:.0} | {against} | {base:.0} | {ratio:.2} × the cost | {target} |");
}

fn compare(
    names: [&str; 2],
    work: &Workload,
    engines: [Engine<'_>; 2],
    max_ratio: f64,
) -> BenchResult<()> {
    print_row(names, Take::best_of(2, engines)?.map(|take| take.nanoseconds(work)), max_ratio);
    Ok(())
}

pub fn print_threads() -> BenchResult<()> {
    println!("{TABLE_HEAD}");
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build()?;
    for (name, kind) in [
        ("crowd", Kind::Crowd),
        ("formation", Kind::Formation),
        ("flock", Kind::Flock),
        ("herd", Kind::Herd),
    ] {
        let work = &Workload::to_one_point(kind, THREADED_AGENTS);
        let on_two = || Ok(pool.install(|| ours::run(work).map_err(|error| error.to_string()))?);
        let [one, two] =
            Take::best_of(1, [&|| ours::run(work), &on_two])?.map(|it| it.nanoseconds(work));
        let target = Target::AtLeast(1.8).judge(one / two);
        println!(
            "| A {name} of 50,000 on two threads | {two:.0} | one thread | {one:.0} | {:.2} × as fast | {target} |",
            one / two
        );
    }
    Ok(())
}

/// A group that has carried out an order, while one more agent sets off far away.
fn resting(kind: Kind) -> BenchResult<Shot> {
    let mut work = Workload::to_one_point(kind, AGENTS);
    work.goals = work.starts.iter().map(|&start| start + DVec2::X * 0.2).collect();
    work.orders = if kind == Kind::Crowd { Orders::Each } else { work.orders };
    let mut shot = Shot::of(&work)?;
    let orders = std::mem::take(&mut shot.orders);
    orders.into_iter().try_for_each(|(group, go)| shot.world.order(group, go))?;
    let groups: Vec<_> = shot.world.groups().collect();
    while !shot.world.is_done(groups[0])? {
        shot.world.step(STEP_SECONDS);
    }
    (0..SETTLING_SECONDS * STEPS_PER_SECOND).for_each(|_| shot.world.step(STEP_SECONDS));
    shot.add(Group::crowd().positions([[0.0, -200.0]]), Go::to([1000.0, -200.0]))?;
    Ok(shot)
}

/// Round patches on a grid of six by six, between the crowd and its goal.
fn across_patches(work: &Workload, is_mud: bool) -> BenchResult<Shot> {
    let mut shot = Shot::of(work)?;
    for k in 0..36 {
        let [column, row] = [k / 6, k % 6].map(f64::from);
        let patch =
            Area::circle([60.0 + 18.0 * column, 14.0 * row + 7.0 * (column % 2.0) - 16.0], 4.0);
        if is_mud {
            shot.world.add_zone(Zone::new(patch).cost(3.0))?;
        } else {
            shot.world.add_obstacle(patch)?;
        }
    }
    Ok(shot)
}

/// In seconds of the shot, where each agent has a goal of its own beyond a row of houses.
fn longest_wait() -> BenchResult<f64> {
    let mut work = Workload::mixed(WAITING_AGENTS);
    work.goals = work.starts.iter().rev().map(|&start| start + DVec2::X * 400.0).collect();
    work.walls =
        (0..20).map(|k| Bounds::of([dvec2(360.0, 16.0 * f64::from(k))]).grown(6.0)).collect();
    let Shot { mut world, orders } = Shot::of(&work)?;
    orders.into_iter().try_for_each(|(group, go)| world.order(group, go))?;
    let mut waiting = world.ids().to_vec();
    while !waiting.is_empty() {
        world.step(STEP_SECONDS);
        waiting.retain(|&agent| matches!(world.is_path_pending(agent), Ok(true)));
    }
    Ok(world.time())
}

/// Formations of nine on a grid, which all march the same way.
fn squads(count: usize) -> Workload {
    let on_grid = |k: usize, side: usize| dvec2((k / side) as f64, (k % side) as f64);
    let start = |k: usize| on_grid(k / 9, count.isqrt()) * 10.0 + on_grid(k % 9, 3) * 1.2;
    let starts: Vec<DVec2> = (0..9 * count).map(start).collect();
    let goals = starts.iter().map(|&start| start + DVec2::X * 100.0).collect();
    Workload { starts, goals, orders: Orders::Groups(Kind::Formation, 9), ..Workload::mixed(0) }
}
