//! Drops the triangles that would spoil a bake.

use muster_geom::{DVec3, check};

use super::{Doubt, Triangle, bounding_box, normal_of};

/// A triangle is a stray if its distance from the level's box exceeds this many times the box's
/// width, plus [`STRAY_MARGIN_METRES`].
const STRAY_DISTANCE_WIDTHS: f64 = 2.0;
const STRAY_MARGIN_METRES: f64 = 50.0;
/// The level's core box leaves out this share of the triangles at each end of each axis.
const OUTLIER_SHARE: f64 = 0.05;
/// The core box is estimated from about this many triangles.
const SAMPLED_TRIANGLES: usize = 500;

pub(super) fn remove_unusable(triangles: &mut Vec<Triangle>) -> Vec<Doubt> {
    let given = triangles.len();
    triangles.retain(has_area);
    let non_degenerate = triangles.len();
    triangles.retain(|triangle| {
        triangle.iter().all(|corner| corner.abs().max_element() <= check::MAX_LENGTH_METRES)
    });
    if !triangles.is_empty() {
        let mut level = core_box(triangles);
        for _ in 0..3 {
            if triangles.iter().all(|triangle| is_near(triangle, level)) {
                break;
            }
            level = bounding_box(triangles.iter().filter(|triangle| is_near(triangle, level)));
        }
        triangles.retain(|triangle| is_near(triangle, level));
    }
    let doubts = [
        (given - non_degenerate, Doubt::Degenerate as fn(usize) -> Doubt),
        (non_degenerate - triangles.len(), Doubt::Stray),
    ];
    doubts.into_iter().filter(|&(count, _)| count > 0).map(|(count, doubt)| doubt(count)).collect()
}

pub(super) fn has_area(triangle: &Triangle) -> bool {
    (1e-12..f64::INFINITY).contains(&normal_of(triangle).length())
}

fn core_box(triangles: &[Triangle]) -> [DVec3; 2] {
    let mut core_box = [DVec3::ZERO; 2];
    let sample: Vec<&Triangle> =
        triangles.iter().step_by(1 + triangles.len() / SAMPLED_TRIANGLES).collect();
    let outliers =
        (OUTLIER_SHARE * sample.len() as f64).ceil().min((sample.len() / 3) as f64) as usize * 3;
    for axis in 0..3 {
        let mut values: Vec<f64> =
            sample.iter().copied().flatten().map(|corner| corner[axis]).collect();
        for (end, rank) in [outliers, values.len() - 1 - outliers].into_iter().enumerate() {
            core_box[end][axis] = *values.select_nth_unstable_by(rank, f64::total_cmp).1;
        }
    }
    core_box
}

fn is_near(triangle: &Triangle, [min, max]: [DVec3; 2]) -> bool {
    let [low, high] = bounding_box([triangle]);
    (low - max).max(min - high).max_element()
        <= STRAY_DISTANCE_WIDTHS * (max - min).max_element() + STRAY_MARGIN_METRES
}
