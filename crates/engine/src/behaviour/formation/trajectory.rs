//! A formation's trajectory: where every slot is, as a function of one clock.
//!
//! The formation moves and wheels as a rigid body wherever the walls leave room. Elsewhere it flows
//! through a tube, and it blends between the two kinds of motion.

use std::f64::consts::PI;

use muster_geom::moderate::{Moderate, are_moderate};
use muster_geom::{Bounds, DVec2, Point, dvec2, line, plane};
use serde::{Deserialize, Serialize};

use super::centre_line::{CentreLine, Surroundings};
use super::tube::Tube;
use crate::state::Pose;

/// A larger turn is made by facing about and not by wheeling.
const ABOUT_FACE_RADIANS: f64 = 0.7 * PI;
// A radius is the formation's bounding radius: from its centre to its farthest slot.
/// The direction of travel is averaged over this length, ahead and behind.
const BEARING_WINDOW_RADII: f64 = 0.8;
/// The length over which a formation wheels by one radian, at the trajectory's start and end.
const WHEEL_RADII_PER_RADIAN: f64 = 2.0;
/// The length over which a formation blends from rigid to flowing.
const FLOW_BLEND_RADII: f64 = 0.7;
/// The outer files may overlap a wall by this much, since the wall field bends them round the wall.
const MAX_GRAZE_SPACINGS: f64 = 0.15;
/// Bending counts as the same distortion as narrowing by this share of the width.
const BENDING_DISTORTION: f64 = 0.3;
/// A flowing formation's speed is measured at this many points on each flank.
const PROBES_PER_FLANK: u32 = 24;

/// The size, speeds and end conditions that a trajectory must respect.
#[derive(Clone, Copy, Debug)]
pub(super) struct MotionLimits<'a> {
    pub extent: Bounds,
    pub hull: &'a [DVec2],
    pub speed: f64,
    /// The top speed of the outer files in a wheel, and of members in a gate.
    pub hurry_speed: f64,
    pub start: FrameState,
    /// The final heading, in radians. A formation that may face about may end in the opposite one.
    pub facing: Option<f64>,
    pub may_face_about: bool,
    /// The first wheel starts at its full rate. A formation that plans anew again and again as it marches
    /// would else never get beyond the gentle start of each wheel.
    pub wheels_at_once: bool,
}

impl MotionLimits<'_> {
    pub fn half_width(&self) -> f64 {
        self.extent.max.y.max(-self.extent.min.y)
    }
}

/// The formation's frame at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct FrameState {
    pub pose: Pose,
    /// From 0 for a rigid formation to 1 for one that flows through the tube.
    pub flow: f64,
    /// The centre's position along the tube.
    flow_distance: f64,
    /// The height of the ground at the centre, if a plan on a level has told.
    pub z: Option<f64>,
}

impl FrameState {
    pub fn new(pose: Pose, flow: f64) -> Self {
        Self { pose, flow, flow_distance: 0.0, z: None }
    }
}

impl Moderate for FrameState {
    fn is_moderate(&self) -> bool {
        let Self { pose, flow, flow_distance, z } = self;
        are_moderate(&[&pose.centre, &pose.heading, flow, flow_distance, z])
    }
}

impl From<Pose> for FrameState {
    fn from(pose: Pose) -> Self {
        Self::new(pose, 0.0)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Trajectory {
    frames: Vec<FrameState>,
    /// The time at which each frame is reached at full pace.
    times: Vec<f64>,
    tube: Option<Tube>,
    /// The least share of its full width that the formation keeps.
    pub min_width_share: f64,
    /// How much the formation bends and narrows, on average: 0 on a rigid trajectory.
    pub distortion: f64,
    /// The march goes on beyond the last frame, by a plan that is yet to be made.
    pub is_partial: bool,
    pub clock: f64,
    /// The last of `times`, and the interval that the clock was last in. With many formations, a
    /// look at `times` misses the CPU's cache.
    duration: f64,
    #[serde(skip)]
    interval_hint: usize,
}

impl Trajectory {
    /// Follows the `centres`, which are the centre line's stations if there is a centre line.
    pub fn new(
        centres: &[Point],
        centre_line: Option<(&CentreLine, Surroundings<'_>)>,
        limits: MotionLimits<'_>,
        bounding_radius: f64,
    ) -> Self {
        let flat: Vec<DVec2> = centres.iter().map(|centre| centre.xy()).collect();
        let frame = |(heading, centre): (f64, &Point)| FrameState {
            z: centre.z(),
            ..Pose { centre: centre.xy(), heading }.into()
        };
        let mut trajectory = Self {
            frames: headings(&flat, limits, bounding_radius)
                .into_iter()
                .zip(centres)
                .map(frame)
                .collect(),
            times: Vec::new(),
            tube: None,
            min_width_share: 1.0,
            distortion: 0.0,
            is_partial: false,
            clock: 0.0,
            duration: 0.0,
            interval_hint: 0,
        };
        centre_line.into_iter().for_each(|(centre_line, surroundings)| {
            trajectory.fit_to_walls(centre_line, surroundings, limits)
        });
        trajectory.compute_times(limits);
        trajectory
    }

    /// Whether a trajectory that was read from a snapshot can be followed.
    pub fn is_sound(&self) -> bool {
        self.frames.len() >= 2
            && self.times.len() == self.frames.len()
            && self.times.is_sorted_by(|a, b| a < b)
            && are_moderate(&[&self.frames, &self.times, &self.clock, &self.duration])
            && self.tube.iter().all(Tube::is_sound)
    }

    pub fn is_rigid(&self) -> bool {
        self.tube.is_none()
    }

    pub fn start(&self) -> FrameState {
        self.frames[0]
    }

    #[inline]
    pub fn time_left(&self) -> f64 {
        self.duration - self.clock
    }

    /// The share of the frames that are still ahead. They are evenly spaced.
    pub fn share_left(&self) -> f64 {
        1.0 - self.index_at(self.clock) as f64 / self.frames.len() as f64
    }

    /// Lets the clock run, and returns the frame that is then reached.
    pub fn advance(&mut self, seconds: f64) -> FrameState {
        self.clock += seconds;
        self.interval_hint = self.index_at(self.clock);
        self.frame_in(0.0)
    }

    /// The frame after this many more seconds at full pace.
    pub fn frame_in(&self, seconds: f64) -> FrameState {
        self.frame_at(self.clock + seconds)
    }

    pub fn frame_at(&self, time: f64) -> FrameState {
        let index = self.index_at(time);
        let share = ((time - self.times[index]) / (self.times[index + 1] - self.times[index]))
            .clamp(0.0, 1.0);
        let (a, b) = (self.frames[index], self.frames[index + 1]);
        let lerp = |a: f64, b: f64| a + (b - a) * share;
        let pose = Pose {
            centre: a.pose.centre + (b.pose.centre - a.pose.centre) * share,
            heading: lerp(a.pose.heading, b.pose.heading),
        };
        FrameState {
            pose,
            flow: lerp(a.flow, b.flow),
            flow_distance: lerp(a.flow_distance, b.flow_distance),
            z: if share < 0.5 { a.z } else { b.z },
        }
    }

    /// The time of the first rigid frame that is at least `distance` from the present one; else the end.
    pub fn time_in_shape(&self, distance: f64) -> f64 {
        let (now, last) = (self.index_at(self.clock), self.frames.len() - 1);
        let is_in_shape = |&index: &usize| {
            self.frames[index].flow == 0.0
                && self.frames[index].pose.centre.distance(self.frames[now].pose.centre) >= distance
        };
        self.times[(now + 1..last).find(is_in_shape).unwrap_or(last)]
    }

    /// The centre's velocity now, at full pace.
    pub fn velocity(&self) -> DVec2 {
        (self.frame_in(0.5).pose.centre - self.frame_in(0.0).pose.centre) * 2.0
    }

    /// The bounds of the unit vectors along which the centre ever moves.
    pub fn directions(&self) -> Bounds {
        let legs = self.frames.windows(2).map(|pair| pair[1].pose.centre - pair[0].pose.centre);
        Bounds::of(legs.filter_map(DVec2::try_normalize))
    }

    /// Every second frame still to come, ending with the last.
    pub fn frames_ahead(&self) -> impl Iterator<Item = FrameState> {
        let ahead = &self.frames[self.index_at(self.clock) + 1..];
        ahead.iter().copied().skip((ahead.len() - 1) % 2).step_by(2)
    }

    /// When the centre is nearest to each of these points, in their order.
    pub fn times_at(&self, points: impl Iterator<Item = DVec2>) -> Vec<f64> {
        let mut first = 0;
        let time_at = |point: DVec2| {
            let distance_to = |index: usize| self.frames[index].pose.centre.distance(point);
            let least = (first..self.frames.len()).map(distance_to).fold(f64::INFINITY, f64::min);
            first = (first..self.frames.len())
                .find(|&index| distance_to(index) <= least + 1e-3)
                .unwrap_or(first);
            self.times[first]
        };
        points.map(time_at).collect()
    }

    /// The time, up to `until`, at which the frame is nearest to `pose`, and how near it then is. The
    /// distance is measured at the centre, and at a point `lever` metres ahead of the centre.
    pub fn time_nearest(&self, pose: Pose, lever: f64, until: f64) -> Option<(f64, f64)> {
        let marks = |pose: Pose| [DVec2::ZERO, DVec2::X * lever].map(pose.placer());
        let dot = |a: [DVec2; 2], b: [DVec2; 2]| a[0].dot(b[0]) + a[1].dot(b[1]);
        let minus = |a: [DVec2; 2], b: [DVec2; 2]| [a[0] - b[0], a[1] - b[1]];
        let nearest_in_interval = |index: usize| {
            let [from, to] = [index, index + 1].map(|index| marks(self.frames[index].pose));
            let (along, to_pose) = (minus(to, from), minus(marks(pose), from));
            let share = (dot(to_pose, along) / dot(along, along).max(1e-18)).clamp(0.0, 1.0);
            let miss = minus(to_pose, along.map(|step| step * share));
            let time = self.times[index] + (self.times[index + 1] - self.times[index]) * share;
            (time, (dot(miss, miss) / 2.0).sqrt())
        };
        (0..=self.index_at(until)).map(nearest_in_interval).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn index_at(&self, time: f64) -> usize {
        let holds = |&index: &usize| matches!(self.times.get(index..), Some(&[from, to, ..]) if from <= time && time < to);
        (self.interval_hint..self.interval_hint + 2).find(holds).unwrap_or_else(|| {
            self.times.partition_point(|&t| t <= time).clamp(1, self.times.len() - 1) - 1
        })
    }

    /// Makes the formation flow wherever its rigid outline would hit a wall.
    fn fit_to_walls(
        &mut self,
        centre_line: &CentreLine,
        surroundings: Surroundings<'_>,
        limits: MotionLimits<'_>,
    ) {
        let hull: Vec<DVec2> = limits
            .hull
            .iter()
            .chain(limits.hull.first())
            .map(|&corner| corner - plane::cap(corner, MAX_GRAZE_SPACINGS * surroundings.spacing))
            .collect();
        let hits: Vec<bool> = self
            .frames
            .iter()
            .zip(&centre_line.stations)
            .map(|(frame, &centre)| {
                !surroundings
                    .is_outline_clear(centre, hull.iter().copied().map(frame.pose.placer()))
            })
            .collect();
        if !hits.contains(&true) {
            return;
        }
        let half_width = limits.half_width();
        let span = |tube: &Tube, station: usize| {
            [limits.extent.min.x - surroundings.spacing, limits.extent.max.x + surroundings.spacing]
                .map(|x| tube.flow_distance_at(station) + x)
        };
        let flowing = |tube: &Tube| -> Vec<bool> {
            let stations: Vec<(bool, bool)> = hits
                .iter()
                .enumerate()
                .map(|(station, &hit)| {
                    let is_narrow = tube.min_width_share(span(tube, station)) < 0.999;
                    // A wall behind the start hinders only the first wheel, and flowing would not
                    // help.
                    let hit = hit
                        && (is_narrow
                            || station as f64 * centre_line.station_gap
                                > surroundings.bounding_radius);
                    (hit || is_narrow, hit)
                })
                .collect();
            stations
                .chunk_by(|a, b| a.0 == b.0)
                .flat_map(|run| std::iter::repeat_n(run.iter().any(|&(_, hit)| hit), run.len()))
                .collect()
        };
        let starts_in_shape = limits.start.flow == 0.0;
        let flows =
            flowing(&Tube::new(centre_line, surroundings, half_width, starts_in_shape, |_| false));
        let tube = Tube::new(centre_line, surroundings, half_width, starts_in_shape, |station| {
            flows[station]
        });
        let rigid = flowing(&tube).into_iter().map(|flows| if flows { 0.0 } else { 1.0 });
        let rigid = line::tapered(
            rigid.collect(),
            centre_line.station_gap / (FLOW_BLEND_RADII * surroundings.bounding_radius),
        );
        for (station, (frame, rigid)) in self.frames.iter_mut().zip(rigid).enumerate() {
            let max_flow = limits.start.flow
                + plane::ease(
                    station as f64 * centre_line.station_gap
                        / (2.0 * surroundings.spacing).max(surroundings.bounding_radius / 4.0),
                );
            (frame.flow, frame.flow_distance) =
                (plane::ease(1.0 - rigid).min(max_flow), tube.flow_distance_at(station));
            let width =
                if frame.flow > 0.0 { tube.min_width_share([frame.flow_distance; 2]) } else { 1.0 };
            self.min_width_share = self.min_width_share.min(width);
            self.distortion += frame.flow * (BENDING_DISTORTION + 1.0 - width) / hits.len() as f64;
        }
        self.tube = (self.distortion > 0.0).then_some(tube);
    }

    /// Times each interval between frames so that the formation keeps to `speed`, and no slot
    /// exceeds `hurry_speed`.
    fn compute_times(&mut self, limits: MotionLimits<'_>) {
        let Bounds { min, max } = limits.extent;
        let count = if self.tube.is_some() { PROBES_PER_FLANK } else { 1 };
        let probes: Vec<DVec2> = (0..=count)
            .flat_map(|k| {
                [min.y, max.y]
                    .map(|y| dvec2(min.x + (max.x - min.x) * f64::from(k) / f64::from(count), y))
            })
            .collect();
        let probe_points =
            |frame: FrameState| probes.iter().copied().map(slot_to_world(Some(self), frame));
        let mut points: Vec<DVec2> = probe_points(self.frames[0]).collect();
        // Durations are negated, so that erosion takes the longest of neighbouring intervals.
        let negated_duration = |pair: &[FrameState]| {
            let moves = points
                .iter_mut()
                .zip(probe_points(pair[1]))
                .map(|(point, next)| std::mem::replace(point, next).distance(next));
            let (farthest, sum) =
                moves.fold((0.0, 0.0), |(most, sum), length| (length.max(most), sum + length));
            let typical = if pair[0].flow > 0.0 {
                sum / probes.len() as f64
            } else {
                pair[0].pose.centre.distance(pair[1].pose.centre)
            };
            -(typical / limits.speed).max(farthest / limits.hurry_speed).max(1e-6)
        };
        let negated_durations: Vec<f64> = self.frames.windows(2).map(negated_duration).collect();
        let mut time = 0.0;
        let ends =
            line::smoothed(&line::eroded(&negated_durations, 1), 1).into_iter().map(|negated| {
                time -= negated;
                time
            });
        self.times = [0.0].into_iter().chain(ends).collect();
        self.duration = time;
    }
}

/// Turns slots of the formation's frame into points of the world.
pub(super) fn slot_to_world(
    trajectory: Option<&Trajectory>,
    frame: FrameState,
) -> impl Fn(DVec2) -> DVec2 + Copy {
    let rigid = frame.pose.placer();
    let tube =
        trajectory.and_then(|trajectory| trajectory.tube.as_ref()).filter(|_| frame.flow > 0.0);
    #[inline(always)]
    move |slot| {
        let point = rigid(slot);
        tube.map_or(point, |tube| point.lerp(tube.to_world(frame.flow_distance, slot), frame.flow))
    }
}

fn headings(centres: &[DVec2], limits: MotionLimits<'_>, bounding_radius: f64) -> Vec<f64> {
    let (length, count, heading) =
        (plane::length(centres), centres.len() - 1, limits.start.pose.heading);
    let station_gap = (length / count as f64).max(1e-9);
    let shortest_turn = |from: f64, to: f64| {
        let turn = plane::wrapped(to - from);
        if limits.may_face_about && turn.abs() > ABOUT_FACE_RADIANS {
            plane::wrapped(turn + PI)
        } else {
            turn
        }
    };
    // A move shorter than the bounding radius is a few steps aside, and needs no wheel.
    let is_sidestep = length < 1e-6 || (length < bounding_radius && limits.facing.is_some());
    let mut headings = if is_sidestep {
        vec![heading; count + 1]
    } else {
        bearings(centres, (BEARING_WINDOW_RADII * bounding_radius / station_gap) as usize)
    };
    let start_turn = shortest_turn(headings[0], heading);
    let end_turn = limits.facing.map_or(0.0, |facing| shortest_turn(headings[count], facing));
    let share = if start_turn != 0.0 && end_turn != 0.0 { 0.5 } else { 1.0 };
    let wheel = |turn: f64, intervals: usize, is_at_once: bool| {
        let span = (WHEEL_RADII_PER_RADIAN * turn.abs() * bounding_radius / station_gap)
            .min(share * count as f64)
            .max(1.0);
        let share = intervals as f64 / span;
        turn * (1.0
            - if is_at_once {
                2.0 * plane::ease(0.5 + 0.5 * share) - 1.0
            } else {
                plane::ease(share)
            })
    };
    for (k, heading) in headings.iter_mut().enumerate() {
        *heading += wheel(start_turn, k, limits.wheels_at_once) + wheel(end_turn, count - k, false);
    }
    headings
}

/// The direction of travel at each point, unwrapped, and averaged over `window` points on each
/// side.
fn bearings(points: &[DVec2], window: usize) -> Vec<f64> {
    let mut bearings: Vec<f64> =
        points.windows(2).map(|leg| plane::angle_of(leg[1] - leg[0])).collect();
    for k in 1..bearings.len() {
        bearings[k] = bearings[k - 1] + plane::wrapped(bearings[k] - bearings[k - 1]);
    }
    bearings.extend(bearings.last().copied());
    line::smoothed(&bearings, window)
}
