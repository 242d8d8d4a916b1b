//! The quality of the motion beside the peers': overlap, and the times of arrival.

use std::path::Path;

use muster_geom::DVec2;

use super::ours;
use super::peers::{self, AvoidanceQuality};
use super::take::Take;
use super::town::{BERLIN, TownMap};
use super::workload::{RADIUS_METRES, STEP_SECONDS, Workload};
use crate::BenchResult;

const AGENTS: usize = 1_000;
const STEPS_PER_FRAME: usize = 6;
/// On open ground, an agent counts as arrived after this distance towards its goal.
const CROSSING_METRES: f64 = 40.0;
/// In a town, an agent counts as arrived within this distance of its goal.
const ARRIVAL_RADIUS_METRES: f64 = 1.0;

pub fn print(drivers: &Path, data: Option<&Path>) -> BenchResult<()> {
    println!("| case | engine | deepest overlap, % | arrived, % | mean time, s | last, s |");
    println!("|---|---|--:|--:|--:|--:|");
    let recorded = |work: Workload, seconds| Workload {
        steps_per_frame: STEPS_PER_FRAME,
        ..work.lasting(seconds)
    };
    for work in &[Workload::blocks(AGENTS), Workload::mixed(AGENTS)].map(|it| recorded(it, 120)) {
        print_row(work, "RVO2", &peers::rvo2(drivers, work)?);
        print_row(work, "Muster", &ours::run(work)?);
    }
    if let Some(town) = data.map(|data| TownMap::read(data, BERLIN, RADIUS_METRES)).transpose()? {
        let work = &recorded(Workload::in_town(&town, AGENTS), 300);
        print_row(
            work,
            "DetourCrowd",
            &peers::detour_crowd(drivers, work, AvoidanceQuality::High)?,
        );
        print_row(work, "Muster", &ours::run(work)?);
    }
    Ok(())
}

fn print_row(work: &Workload, engine: &str, take: &Take) {
    let times = arrival_seconds(work, take);
    let nearest = take.frames.iter().map(|frame| min_distance(frame)).fold(f64::INFINITY, f64::min);
    println!(
        "| {} | {engine} | {:.1} | {:.1} | {:.1} | {:.1} |",
        work.name,
        100.0 * (1.0 - nearest / (2.0 * RADIUS_METRES)).max(0.0),
        100.0 * times.len() as f64 / work.starts.len() as f64,
        times.iter().sum::<f64>() / times.len() as f64,
        times.iter().copied().fold(0.0, f64::max),
    );
}

/// Of each agent that arrived.
fn arrival_seconds(work: &Workload, take: &Take) -> Vec<f64> {
    let arrival = |(agent, (&start, &goal)): (usize, (&DVec2, &DVec2))| {
        let has_arrived = |frame: &Vec<DVec2>| match work.town {
            Some(_) => frame[agent].distance(goal) < ARRIVAL_RADIUS_METRES,
            None => (frame[agent] - start).dot((goal - start).normalize()) > CROSSING_METRES,
        };
        Some(
            ((take.frames.iter().position(has_arrived)? + 1) * STEPS_PER_FRAME) as f64
                * STEP_SECONDS,
        )
    };
    work.starts.iter().zip(&work.goals).enumerate().filter_map(arrival).collect()
}

/// The least distance between two agents, if any two touch.
fn min_distance(frame: &[DVec2]) -> f64 {
    let mut points = frame.to_vec();
    points.sort_by(|a, b| a.x.total_cmp(&b.x));
    let nearest = |(k, a): (usize, &DVec2)| {
        let close = points[k + 1..].iter().take_while(|b| b.x - a.x < 2.0 * RADIUS_METRES);
        close.map(|b| a.distance(*b)).fold(f64::INFINITY, f64::min)
    };
    points.iter().enumerate().map(nearest).fold(f64::INFINITY, f64::min)
}
