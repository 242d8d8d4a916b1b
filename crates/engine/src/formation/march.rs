//! A planned march: the formation's pose as a function of one clock.

use std::f64::consts::PI;
use std::ops::{Add, Mul, Sub};

use muster_geom::{Bounds, DVec2, plane};

use super::Pose;
use super::course::Course;

/// Poses are planned about this far apart, in metres, and no more of them than this.
const STRIDE: f64 = 0.2;
const POSES: [f64; 2] = [48.0, 20_000.0];
/// A turn of more than this, in radians, is made by facing about and not by wheeling.
const ABOUT: f64 = 0.7 * PI;
// The next three are in units of the distance from the centre to the farthest slot.
/// The course's corners are rounded over this length each way, and its bearing over this one.
const ROUNDING: f64 = 0.35;
const STEADYING: f64 = 0.8;
/// The length over which it wheels by one radian, at the start and at the end.
const WHEEL: f64 = 2.0;
/// It goes this many metres ahead for each that it swerves.
const SLANT: f64 = 3.0;

/// What limits a march.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gear {
    pub extent: Bounds,
    pub speed: f64,
    /// The speed of the outer files in a wheel.
    pub hurry: f64,
}

impl Gear {
    fn reach(&self) -> f64 {
        self.extent.min.abs().max(self.extent.max.abs()).length().max(self.speed)
    }
}

#[derive(Clone, Debug)]
pub(super) struct March {
    poses: Vec<Pose>,
    /// When each pose is reached at full pace.
    times: Vec<f64>,
    /// The pose at which each stop is passed.
    stops: Vec<usize>,
    gear: Gear,
    pub clock: f64,
}

impl March {
    /// Follows the course from `heading`, or from its opposite if `may_face_about`. It ends in
    /// `facing`, or in the opposite of that.
    pub fn new(
        course: &Course,
        heading: f64,
        facing: Option<f64>,
        may_face_about: bool,
        gear: Gear,
    ) -> Self {
        let length = plane::length(&course.line);
        let count = (length / STRIDE).clamp(POSES[0], POSES[1]).ceil() as usize;
        let stride = (length / count as f64).max(1e-9);
        let window = |metres: f64| ((metres / stride) as usize).min(count / 2);
        let reach = gear.reach();
        let centres = smoothed(&resampled(&course.line, count), window(ROUNDING * reach));

        let shortest_turn = |from: f64, to: f64| {
            let turn = plane::wrapped(to - from);
            if may_face_about && turn.abs() > ABOUT { plane::wrapped(turn + PI) } else { turn }
        };
        // A move shorter than the body is a few steps aside, for which no one wheels.
        let is_shuffle = length < 1e-6 || (length < reach && facing.is_some());
        let mut headings = if is_shuffle {
            vec![heading; count + 1]
        } else {
            bearings(&centres, window(STEADYING * reach))
        };
        let (first, last) = (headings[0], headings[count]);
        let start_turn = shortest_turn(first, heading);
        let end_turn = facing.map_or(0.0, |facing| shortest_turn(last, facing));
        let share = if start_turn != 0.0 && end_turn != 0.0 { 0.5 } else { 1.0 };
        let wheel = |turn: f64, strides: usize| {
            let span = (WHEEL * turn.abs() * reach / stride).min(share * count as f64).max(1.0);
            turn * (1.0 - plane::ease(strides as f64 / span))
        };
        for (k, heading) in headings.iter_mut().enumerate() {
            *heading += wheel(start_turn, k) + wheel(end_turn, count - k);
        }

        let poses =
            centres.into_iter().zip(headings).map(|(centre, heading)| Pose { centre, heading });
        let stops = course.stops.iter().map(|distance| (distance / stride) as usize).collect();
        let mut march = Self { poses: poses.collect(), times: Vec::new(), stops, gear, clock: 0.0 };
        march.keep_time();
        march
    }

    pub fn time_left(&self) -> f64 {
        self.times[self.times.len() - 1] - self.clock
    }

    /// The pose in this many seconds at full pace.
    pub fn pose_in(&self, seconds: f64) -> Pose {
        let (index, share) = self.position(self.clock + seconds);
        let (a, b) = (self.poses[index], self.poses[index + 1]);
        Pose {
            centre: a.centre + (b.centre - a.centre) * share,
            heading: a.heading + (b.heading - a.heading) * share,
        }
    }

    /// The centre's velocity in this many seconds at full pace.
    pub fn velocity_in(&self, seconds: f64) -> DVec2 {
        (self.pose_in(seconds + 0.5).centre - self.pose_in(seconds).centre) * 2.0
    }

    /// Some of the poses to come, the last among them.
    pub fn poses_ahead(&self) -> impl Iterator<Item = Pose> {
        let ahead = &self.poses[self.position(self.clock).0 + 1..];
        ahead.iter().copied().skip((ahead.len() - 1) % 4).step_by(4)
    }

    /// How many stops, short of the goal, it has passed since the last call.
    pub fn forget_stops_passed(&mut self) -> usize {
        let index = self.position(self.clock).0;
        let passed = self.stops.iter().rev().skip(1).filter(|&&stop| stop <= index).count();
        self.stops.drain(..passed).len()
    }

    /// Shifts the march aside between two times from now, easing out before and back after.
    pub fn swerve(&mut self, offset: DVec2, [from, until]: [f64; 2]) {
        let easing = SLANT * offset.length() / self.gear.speed;
        let (out, back) = (
            easing.min(from).max(easing / 3.0),
            easing.min(self.time_left() - until).max(easing / 3.0),
        );
        let (start, end) = ((from - out).max(0.0), (until + back).min(self.time_left()));
        let (index, share) = self.position(self.clock);
        for (pose, time) in self.poses.iter_mut().zip(&self.times).skip(index + 2) {
            let later = time - self.clock;
            pose.centre +=
                offset * plane::ease((later - start) / out).min(plane::ease((end - later) / back));
        }
        self.keep_time();
        self.clock = self.times[index] + (self.times[index + 1] - self.times[index]) * share;
    }

    /// The pose before this time, and the share of the way to the next.
    fn position(&self, time: f64) -> (usize, f64) {
        let index = self.times.partition_point(|&t| t <= time).clamp(1, self.times.len() - 1) - 1;
        let share = (time - self.times[index]) / (self.times[index + 1] - self.times[index]);
        (index, share.clamp(0.0, 1.0))
    }

    /// Gives each stride the time that the centre needs, or the fastest corner.
    fn keep_time(&mut self) {
        let Gear { extent, speed, hurry } = self.gear;
        let mut time = 0.0;
        self.times = vec![time];
        for pair in self.poses.windows(2) {
            let (before, after) = (pair[0].placer(), pair[1].placer());
            let farthest = extent
                .corners()
                .map(|c| before(c).distance(after(c)))
                .into_iter()
                .fold(0.0, f64::max);
            time +=
                (pair[0].centre.distance(pair[1].centre) / speed).max(farthest / hurry).max(1e-6);
            self.times.push(time);
        }
    }
}

/// `count` equal strides along the line.
fn resampled(line: &[DVec2], count: usize) -> Vec<DVec2> {
    let stride = plane::length(line) / count as f64;
    let (mut points, mut passed) = (Vec::with_capacity(count + 1), 0.0);
    for leg in line.windows(2) {
        let length = leg[0].distance(leg[1]);
        while points.len() < count && points.len() as f64 * stride < passed + length {
            points.push(leg[0].lerp(leg[1], (points.len() as f64 * stride - passed) / length));
        }
        passed += length;
    }
    points.resize(count + 1, line[line.len() - 1]);
    points
}

/// The direction of travel at each point, without jumps, averaged over `window` points each way.
fn bearings(points: &[DVec2], window: usize) -> Vec<f64> {
    let mut bearings: Vec<f64> =
        points.windows(2).map(|leg| plane::angle_of(leg[1] - leg[0])).collect();
    for k in 1..bearings.len() {
        bearings[k] = bearings[k - 1] + plane::wrapped(bearings[k] - bearings[k - 1]);
    }
    bearings.extend(bearings.last().copied());
    smoothed(&bearings, window)
}

/// Two moving averages over `window` values each way. The ends stay where they are.
fn smoothed<T>(values: &[T], window: usize) -> Vec<T>
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>,
{
    let average = |values: &[T]| -> Vec<T> {
        let (last, window) = (values.len() as isize - 1, window as isize);
        let mirrored = |k: isize| {
            let end = k.clamp(0, last);
            values[end as usize] * 2.0 - values[(2 * end - k).clamp(0, last) as usize]
        };
        let mut sum = (1 - window..=window).fold(mirrored(-window), |sum, k| sum + mirrored(k));
        let mean = |k: isize| {
            let mean = sum * (1.0 / (2 * window + 1) as f64);
            sum = sum + mirrored(k + window + 1) - mirrored(k - window);
            if k == 0 || k == last { values[k as usize] } else { mean }
        };
        (0..=last).map(mean).collect()
    };
    average(&average(values))
}
