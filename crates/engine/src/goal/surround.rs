//! The places round a prey that stands, dealt among all who chase it: ring by ring, and in each ring as
//! near as may be to the bearing from which each chaser comes.

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};

use muster_geom::{DVec2, plane};
use serde::{Deserialize, Serialize};

use super::steering::Steering;
use super::task::Task;

const STEPS_PER_DEAL: u64 = 16;
/// The distance between two places of a ring, and between two rings.
const PLACE_SPACING_RADII: f64 = 2.25;
const RING_SPACING_RADII: f64 = 2.6;
/// A prey stands while it is slower than this share of its chaser's speed.
const STANDING_SPEED_SHARE: f64 = 0.2;
/// A chaser goes round to its place by at most this angle at a time.
const MAX_STRIDE_RADIANS: f64 = 0.5;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Place {
    distance: f64,
    /// In radians, as seen from the prey.
    bearing: f64,
}

impl Place {
    /// The point to walk to now, for a chaser at `offset`. Both are measured from the prey.
    pub fn approach(self, offset: DVec2, radius: f64) -> DVec2 {
        let turn = plane::wrapped(self.bearing - plane::angle_of(offset));
        let stride = turn.clamp(-MAX_STRIDE_RADIANS, MAX_STRIDE_RADIANS);
        // It walks outside its ring until it is nearly there.
        let swing = radius * plane::ease(turn.abs() / MAX_STRIDE_RADIANS - 0.5);
        plane::direction(self.bearing - turn + stride) * (self.distance + swing)
    }
}

struct Chaser {
    row: usize,
    distance: f64,
    bearing: f64,
    min_distance: f64,
}

pub(super) fn deal_places(steering: &mut Steering<'_>) {
    if !steering.step.is_multiple_of(STEPS_PER_DEAL) {
        return;
    }
    let (context, mut by_prey) = (steering.context, BTreeMap::<usize, Vec<Chaser>>::new());
    let agents = context.agents;
    for (row, task) in steering.tasks.iter_mut().enumerate() {
        let Task::Follow(state) = task else { continue };
        state.place = None;
        let stands = |&prey: &usize| {
            agents.velocity_xy(prey).length() < STANDING_SPEED_SHARE * agents.traits(row).speed
        };
        if let Some(prey) = state.prey.and_then(|id| agents.row_of(id).ok()).filter(stands) {
            let offset = agents.point(row) - agents.point(prey);
            let (bearing, min_distance) =
                (plane::angle_of(offset), state.distance_to(&context, row, prey));
            by_prey.entry(prey).or_default().push(Chaser {
                row,
                distance: offset.length(),
                bearing,
                min_distance,
            });
        }
    }
    for mut chasers in by_prey.into_values().filter(|chasers| chasers.len() > 1) {
        chasers.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        let radius = chasers.iter().map(|it| agents.traits(it.row).radius).fold(0.0, f64::max);
        let (mut left, mut ring) = (&mut chasers[..], 0);
        while let Some(first) = left.first() {
            let outward = f64::from(ring) * RING_SPACING_RADII * radius;
            let min_angle = PLACE_SPACING_RADII * radius / (first.min_distance + outward);
            let (own, rest) = left.split_at_mut(((TAU / min_angle) as usize).clamp(1, left.len()));
            spread(own, min_angle);
            for chaser in own {
                if let Task::Follow(state) = &mut steering.tasks[chaser.row] {
                    state.place = Some(Place {
                        distance: chaser.min_distance + outward,
                        bearing: chaser.bearing,
                    });
                }
            }
            (left, ring) = (rest, ring + 1);
        }
    }
}

/// Moves the bearings apart until they differ by `min_angle`, keeping their order round the ring.
fn spread(ring: &mut [Chaser], min_angle: f64) {
    ring.sort_by(|a, b| a.bearing.total_cmp(&b.bearing));
    let count = ring.len();
    let gap_before =
        |k: usize| (ring[k].bearing - ring[(k + count - 1) % count].bearing).rem_euclid(TAU);
    let first = (0..count).max_by(|&a, &b| gap_before(a).total_cmp(&gap_before(b))).unwrap_or(0);
    ring[..first].iter_mut().for_each(|chaser| chaser.bearing += TAU);
    ring.rotate_left(first);
    // Isotonic regression: runs of chasers that are too close are pooled about their mean.
    let mut runs: Vec<(f64, f64)> = Vec::new();
    for (k, chaser) in ring.iter().enumerate() {
        let (mut sum, mut length) = (chaser.bearing - k as f64 * min_angle, 1.0);
        while let Some((earlier, more)) =
            runs.pop_if(|(earlier, more)| *earlier / *more > sum / length)
        {
            (sum, length) = (sum + earlier, length + more);
        }
        runs.push((sum, length));
    }
    let starts =
        runs.iter().flat_map(|&(sum, length)| std::iter::repeat_n(sum / length, length as usize));
    let middle = (runs[0].0 / runs[0].1).midpoint(runs[runs.len() - 1].0 / runs[runs.len() - 1].1);
    // The two ends must not meet behind the prey.
    let slack = (PI - 0.5 * count as f64 * min_angle).max(0.0);
    for (k, (chaser, start)) in ring.iter_mut().zip(starts).enumerate() {
        chaser.bearing = start.clamp(middle - slack, middle + slack) + k as f64 * min_angle;
    }
}
