//! Drops the triangles that would spoil a bake.

use muster_geom::{DVec3, check};

use super::{Doubt, Triangle, box_round, normal_of};

/// A triangle belongs to the level if it is within this many of the level's widths, plus this many
/// metres.
const WIDTHS: f64 = 2.0;
const METRES: f64 = 50.0;
/// The level's core leaves out this share of the triangles at each end of each axis.
const FRINGE: f64 = 0.05;
/// It is found from about this many of them.
const SAMPLE: usize = 500;

pub(super) fn weed(triangles: &mut Vec<Triangle>) -> Vec<Doubt> {
    let given = triangles.len();
    triangles.retain(|triangle| (1e-12..f64::INFINITY).contains(&normal_of(triangle).length()));
    let sound = triangles.len();
    triangles.retain(|triangle| {
        triangle.iter().all(|corner| corner.abs().max_element() <= check::MAX_LENGTH_METRES)
    });
    if !triangles.is_empty() {
        let mut level = core(triangles);
        for _ in 0..3 {
            if triangles.iter().all(|triangle| is_near(triangle, level)) {
                break;
            }
            level = box_round(triangles.iter().filter(|triangle| is_near(triangle, level)));
        }
        triangles.retain(|triangle| is_near(triangle, level));
    }
    let doubts = [
        (given - sound, Doubt::Degenerate as fn(usize) -> Doubt),
        (sound - triangles.len(), Doubt::Stray),
    ];
    doubts.into_iter().filter(|&(count, _)| count > 0).map(|(count, doubt)| doubt(count)).collect()
}

fn core(triangles: &[Triangle]) -> [DVec3; 2] {
    let mut core = [DVec3::ZERO; 2];
    let sample: Vec<&Triangle> = triangles.iter().step_by(1 + triangles.len() / SAMPLE).collect();
    let fringe = (FRINGE * sample.len() as f64).ceil().min((sample.len() / 3) as f64) as usize * 3;
    for axis in 0..3 {
        let mut values: Vec<f64> =
            sample.iter().copied().flatten().map(|corner| corner[axis]).collect();
        for (end, rank) in [fringe, values.len() - 1 - fringe].into_iter().enumerate() {
            core[end][axis] = *values.select_nth_unstable_by(rank, f64::total_cmp).1;
        }
    }
    core
}

fn is_near(triangle: &Triangle, [min, max]: [DVec3; 2]) -> bool {
    let [low, high] = box_round([triangle]);
    (low - max).max(min - high).max_element() <= WIDTHS * (max - min).max_element() + METRES
}
