//! A large flock that circles stretches, bends and draws together again, as starlings do.
//!
//! The three rules see only a few metres, and leave a large flock a ball. So its members also drift
//! with a smooth flow, which takes the flock's measured shape towards one that keeps changing.

use std::f64::consts::TAU;

use muster_geom::{DVec2, DVec3, Random, plane};

use super::courses::DesiredCourse;
use super::rules::FlockParams;
use crate::state::Context;

/// The flow sets in between these numbers of members.
const MEMBERS: [usize; 2] = [800, 1000];
/// The shape is measured on about this many members.
const SAMPLED_MEMBERS: usize = 250;
/// A member counts as no farther out than this, so that a few strays are not taken for the length.
const MAX_OFFSET_RADII: f64 = 4.0;
/// One stretch and return takes as long as flying this many of the flock's radii.
const PERIOD_RADII: f64 = 9.0;
/// The length over the width that the flock heads for at its longest: the least and the most.
const ELONGATION: [f64; 2] = [4.5, 6.5];
/// The flock is kept this flat: its depth over its width.
const MAX_DEPTH_WIDTHS: f64 = 0.75;
/// For each of the [`curves`], the most that it moves a member sideways and upwards, in flock radii.
const BEND_RADII: [DVec2; 4] =
    [DVec2::new(1.0, 0.8), DVec2::new(0.5, 0.45), DVec2::new(0.0, 0.8), DVec2::new(0.0, 0.7)];
/// A bend swings to and fro between this few and this many times in a period.
const SWINGS_PER_PERIOD: [f64; 2] = [0.6, 1.1];
/// How fast the proportions, and the bends sideways and upwards, close on the wanted ones: per
/// flock radius flown.
const STRAIN_RATE: f64 = 0.7;
const BEND_RATES: DVec2 = DVec2::new(0.8, 1.2);
const MAX_DRIFT_SPEED_SHARE: f64 = 0.5;

/// A flock's shape, in a frame at its centroid with x along its length.
#[derive(Clone, Copy)]
struct FlockShape {
    axis: DVec2,
    /// One over half the length, and over half the width.
    scale: DVec2,
    /// How far each of the [`curves`] moves a member sideways and upwards, in metres.
    bends: [DVec2; 4],
}

/// The flow in one step. Its speeds are shares of the cruise speed.
#[derive(Clone, Copy)]
pub(super) struct Folding {
    shape: FlockShape,
    /// What turns the straightened flock into a ball of the same volume.
    rounding: DVec3,
    /// The drift per metre from the centroid along each axis, and per metre across it.
    strain: DVec3,
    shear: f64,
    /// The drift along each of the [`curves`].
    bending: [DVec2; 4],
}

impl Folding {
    /// None for a flock that is too small, or on the ground.
    pub fn of(
        params: &FlockParams,
        context: &Context<'_>,
        rows: &[usize],
        centroid: DVec3,
    ) -> Option<Self> {
        if rows.len() <= MEMBERS[0] || params.altitude.is_none() {
            return None;
        }
        let strength =
            plane::ease((rows.len() - MEMBERS[0]) as f64 / (MEMBERS[1] - MEMBERS[0]) as f64);
        let (mut random, radius) = (Random::keyed(&[params.seed]), params.radius);
        let period = PERIOD_RADII * radius / context.agents.traits(rows[0]).speed;
        let periods = context.time / period + random.unit();
        let noise = Random::smooth_noise(random.bits(), periods);
        let axis = plane::direction(TAU * (random.unit() + 0.2 * periods + 0.1 * noise.x));
        let longest = ELONGATION[0] + (ELONGATION[1] - ELONGATION[0]) * (0.5 + 0.5 * noise.y);
        // The shape lingers at both ends, so that the flock has the time to get there.
        let stretch = plane::ease(0.5 - 0.7 * plane::direction(TAU * periods).x);

        let sampled = rows.iter().step_by(rows.len() / SAMPLED_MEMBERS).map(|&row| {
            let offset = context.agents.xyz(row) - centroid;
            in_frame(offset.clamp_length_max(MAX_OFFSET_RADII * radius), axis)
        });
        let (shape, spreads, lean) = FlockShape::fitted(axis, &sampled.collect::<Vec<_>>(), radius);
        let logs = DVec3::from(spreads.to_array().map(libm::log));
        let depth = (logs.z - logs.y).min(libm::log(MAX_DEPTH_WIDTHS));
        let wanted = DVec3::new(stretch * libm::log(longest), 0.0, depth);
        let centred = |logs: DVec3| logs - logs.element_sum() / 3.0;
        let mut swing = || {
            let swings = periods * random.between(SWINGS_PER_PERIOD[0], SWINGS_PER_PERIOD[1]);
            plane::direction(TAU * (swings + random.unit())).x * (0.4 + 0.6 * stretch)
        };
        let bending = std::array::from_fn(|k| {
            let wanted = BEND_RADII[k] * DVec2::new(swing(), swing());
            (wanted - shape.bends[k] / radius) * BEND_RATES * strength
        });
        let rate = strength * STRAIN_RATE / radius;
        Some(Self {
            shape,
            rounding: (-centred(logs) * strength).to_array().map(libm::exp).into(),
            strain: centred(wanted - logs) * rate,
            shear: -rate * lean,
            bending,
        })
    }

    /// For a member at this offset from the centroid: the flow there, and how far from the centroid
    /// the member would be if the flock were a ball.
    #[inline]
    pub fn at(&self, offset: DVec3) -> (DVec3, f64) {
        let local = in_frame(offset, self.shape.axis);
        let (straight, curves) = self.shape.straightened(local);
        let drift = straight * self.strain
            + DVec3::new(straight.y, straight.x, 0.0) * self.shear
            + across(&self.bending, curves);
        let drift = self.shape.axis.rotate(drift.truncate()).extend(drift.z);
        (drift.clamp_length_max(MAX_DRIFT_SPEED_SHARE), (straight * self.rounding).length())
    }
}

impl DesiredCourse {
    /// This course, carried by a flow whose speed is a share of the cruise speed.
    #[inline]
    pub fn carried(self, flow: DVec3) -> Self {
        let (direction, speed_share) =
            (self.direction * self.speed_share + flow).normalize_and_length();
        Self { direction, speed_share, ..self }
    }
}

impl FlockShape {
    /// The shape of these points of the frame. Also returns their standard deviations once they are
    /// straightened, and how far their length leans from the axis.
    fn fitted(axis: DVec2, points: &[DVec3], flock_radius: f64) -> (Self, DVec3, f64) {
        let (count, least) = (points.len() as f64, 0.03 * flock_radius);
        let spreads = |points: &mut dyn Iterator<Item = DVec3>| {
            (points.map(|it| it * it).sum::<DVec3>() / count).map(f64::sqrt) + least
        };
        // A full ellipsoid reaches √5 standard deviations.
        let scale = (spreads(&mut points.iter().copied()).truncate() * 5.0_f64.sqrt()).recip();
        let (mut sums, mut squares) = ([DVec2::ZERO; 4], [1e-9; 4]);
        for point in points {
            for (k, curve) in curves(point.truncate() * scale).into_iter().enumerate() {
                sums[k] += DVec2::new(point.y, point.z) * curve;
                squares[k] += curve * curve;
            }
        }
        // Sideways, the last two curves are no bends, but the lean and the width.
        let is_used = |k: usize| DVec2::new(f64::from(BEND_RADII[k].x > 0.0), 1.0);
        let bends = std::array::from_fn(|k| sums[k] / squares[k] * is_used(k));
        let shape = Self { axis, scale, bends };
        let spreads = spreads(&mut points.iter().map(|&point| shape.straightened(point).0));
        let covariance = points.iter().map(|point| point.x * point.y).sum::<f64>() / count;
        (shape, spreads, covariance / spreads.truncate().length_squared())
    }

    /// Where a point of the frame would be without the bends, and the curves there.
    #[inline]
    fn straightened(&self, local: DVec3) -> (DVec3, [f64; 4]) {
        let curves = curves(local.truncate() * self.scale);
        (local - across(&self.bends, curves), curves)
    }
}

/// A C, an S, a tilt and a roll, at a point that is from -1 to 1 of the flock's length and width.
/// Over a full ellipsoid they are independent, and leave its centroid where it is.
#[inline]
fn curves(point: DVec2) -> [f64; 4] {
    let DVec2 { x, y } = point.clamp(DVec2::NEG_ONE, DVec2::ONE);
    [1.5 * x * x - 0.3, x * (3.5 * x * x - 1.5), x, y]
}

#[inline]
fn across(amounts: &[DVec2; 4], curves: [f64; 4]) -> DVec3 {
    let sum: DVec2 = amounts.iter().zip(curves).map(|(amount, curve)| *amount * curve).sum();
    DVec3::new(0.0, sum.x, sum.y)
}

#[inline]
fn in_frame(offset: DVec3, axis: DVec2) -> DVec3 {
    DVec3::new(axis.dot(offset.truncate()), axis.perp_dot(offset.truncate()), offset.z)
}
