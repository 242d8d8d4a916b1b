//! A large flock that circles stretches, bends and draws together again, as starlings do.
//!
//! The three rules see only a few metres, and leave a large flock a ball. So its members also drift
//! with a smooth flow, which takes the flock's shape towards one that keeps changing.

use std::f64::consts::TAU;

use muster_geom::{DVec2, DVec3, Random, plane};

use super::courses::DesiredCourse;
use super::rules::FlockParams;
use crate::state::Context;

/// The flow sets in between these numbers of members.
const MEMBERS: [usize; 2] = [800, 1000];
/// The shape is measured on about this many members.
const SAMPLED_MEMBERS: usize = 400;
/// One stretch and return takes as long as flying this many of the flock's radii.
const PERIOD_RADII: f64 = 9.0;
/// The length over the width that the flock heads for at its longest: the least and the most.
const ELONGATION: [f64; 2] = [4.5, 6.5];
/// The flock is kept this flat: its depth over its width.
const MAX_DEPTH_WIDTHS: f64 = 0.75;
/// How fast the shape closes on the wanted one, in units of the time to fly the flock's radius.
const STRAIN_RATE: f64 = 0.7;
/// The speeds at which the flock's ends swing sideways and upwards, as shares of the cruise speed.
const BEND_SPEED_SHARES: [f64; 2] = [0.3, 0.16];
/// The bends run along the flock this many times in a period, sideways and upwards.
const BENDS_PER_PERIOD: [f64; 2] = [1.4, 2.3];
const MAX_DRIFT_SPEED_SHARE: f64 = 0.42;

/// The flow in one step. Its frame has x along the flock's length.
#[derive(Clone, Copy)]
pub(super) struct Folding {
    axis: DVec2,
    /// The flock's extent along each axis, over that of a ball of the same volume.
    proportions: DVec3,
    half_length: f64,
    /// The drift per metre from the centroid along each axis, and per metre along x across it.
    strain: DVec3,
    shear: f64,
    /// The drift at the flock's ends that bends it into a C, and into an S.
    bends: [DVec3; 2],
}

impl Folding {
    /// None for a flock that is too small.
    pub fn of(
        params: &FlockParams,
        context: &Context<'_>,
        rows: &[usize],
        centroid: DVec3,
    ) -> Option<Self> {
        let excess =
            rows.len().checked_sub(MEMBERS[0] + 1).filter(|_| params.altitude.is_some())?;
        let strength = plane::ease((excess + 1) as f64 / (MEMBERS[1] - MEMBERS[0]) as f64);
        let mut random = Random::keyed(&[params.seed]);
        let period = PERIOD_RADII * params.radius / context.agents.traits(rows[0]).speed;
        let periods = context.time / period + random.unit();
        let noise = Random::smooth_noise(random.bits(), periods);
        let axis = plane::direction(TAU * (random.unit() + 0.2 * periods + 0.1 * noise.x));
        let wave = |periods: f64| plane::direction(TAU * periods);
        let longest = ELONGATION[0] + (ELONGATION[1] - ELONGATION[0]) * (0.5 + 0.5 * noise.y);
        // The shape lingers at both ends, so that the flock has the time to get there.
        let stretch = plane::ease(0.5 - 0.7 * wave(periods).x);

        let (variances, covariance) = moments(context, rows, centroid, axis, params.radius);
        let logs = DVec3::from(variances.to_array().map(|it| libm::log(it) / 2.0));
        let depth = (logs.z - logs.y).min(libm::log(MAX_DEPTH_WIDTHS));
        let wanted = DVec3::new(stretch * libm::log(longest), 0.0, depth);
        let centred = |logs: DVec3| logs - logs.element_sum() / 3.0;
        let rate = strength * STRAIN_RATE / params.radius;
        let [sideways, upwards] = [0, 1]
            .map(|k| wave(BENDS_PER_PERIOD[k] * periods + random.unit()) * BEND_SPEED_SHARES[k]);
        let bend = |k: usize| DVec3::new(0.0, sideways[k], upwards[k]) * (strength * stretch);
        Some(Self {
            axis,
            proportions: (centred(logs) * strength).to_array().map(libm::exp).into(),
            half_length: (5.0 * variances.x).sqrt(),
            strain: centred(wanted - logs) * rate,
            shear: -rate * covariance / (variances.x + variances.y),
            bends: [bend(0), bend(1)],
        })
    }

    /// How far from the centroid a member at this offset would be if the flock were a ball.
    #[inline]
    pub fn distance_in_ball(&self, offset: DVec3) -> f64 {
        (in_frame(offset, self.axis) / self.proportions).length()
    }

    /// The course of a member at this offset from the centroid, with the flow added.
    #[inline]
    pub fn carry(&self, desired: DesiredCourse, offset: DVec3) -> DesiredCourse {
        let local = in_frame(offset, self.axis);
        let along = (local.x / self.half_length).clamp(-1.0, 1.0);
        // Both curves leave the centroid and the axis where they are.
        let (c_curve, s_curve) = (1.5 * along * along - 0.3, along * (3.5 * along * along - 1.5));
        let drift = local * self.strain
            + DVec3::new(local.y, local.x, 0.0) * self.shear
            + self.bends[0] * c_curve
            + self.bends[1] * s_curve;
        let drift = self.axis.rotate(drift.truncate()).extend(drift.z);
        let (direction, speed_share) = (desired.direction * desired.speed_share
            + drift.clamp_length_max(MAX_DRIFT_SPEED_SHARE))
        .normalize_and_length();
        DesiredCourse { direction, speed_share, ..desired }
    }
}

#[inline]
fn in_frame(offset: DVec3, axis: DVec2) -> DVec3 {
    DVec3::new(axis.dot(offset.truncate()), axis.perp_dot(offset.truncate()), offset.z)
}

/// The members' variance along each axis of the frame, and the covariance of x and y.
fn moments(
    context: &Context<'_>,
    rows: &[usize],
    centroid: DVec3,
    axis: DVec2,
    flock_radius: f64,
) -> (DVec3, f64) {
    let sampled = rows.iter().step_by(rows.len() / SAMPLED_MEMBERS);
    let (count, mut variances, mut covariance) = (sampled.len() as f64, DVec3::ZERO, 0.0);
    for &row in sampled {
        // A few strays must not count as the flock's length.
        let offset = (context.agents.xyz(row) - centroid).clamp_length_max(4.0 * flock_radius);
        let local = in_frame(offset, axis);
        (variances, covariance) = (variances + local * local, covariance + local.x * local.y);
    }
    (variances / count + 1e-3 * flock_radius * flock_radius, covariance / count)
}
