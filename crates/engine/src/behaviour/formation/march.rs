//! A planned march: where every slot is, as a function of one clock.
//!
//! The formation moves as a rigid body that wheels wherever that is clear of walls. Elsewhere it
//! flows through a tube, and it blends from the one into the other.

use std::f64::consts::PI;

use muster_geom::{Bounds, DVec2, dvec2, line, plane};
use serde::{Deserialize, Serialize};

use super::lane::{Lane, Site};
use super::tube::Tube;
use crate::state::Pose;

/// A turn of more than this, in radians, is made by facing about and not by wheeling.
const ABOUT: f64 = 0.7 * PI;
// The next three are in units of the distance from the centre to the farthest slot.
/// The course's bearing is averaged over this length each way.
const STEADYING: f64 = 0.8;
/// The length over which it wheels by one radian, at the start and at the end.
const WHEEL: f64 = 2.0;
/// The length over which it goes from rigid to flowing.
const BLEND: f64 = 0.7;
/// The outer files may graze a wall by this many spacings: the field bends them round it.
const GRAZE: f64 = 0.15;
/// Bending is as untidy as narrowing by this share.
const BENDING: f64 = 0.3;
/// A march is timed by this many points on each flank.
const PROBES: u32 = 24;

/// What a march starts from, and what limits it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gear<'a> {
    pub extent: Bounds,
    pub hull: &'a [DVec2],
    pub speed: f64,
    /// The speed of the outer files in a wheel, and of those in a gate.
    pub hurry: f64,
    pub start: Stance,
    /// In radians. It ends in this, or in the opposite of it.
    pub facing: Option<f64>,
    pub may_face_about: bool,
}

impl Gear<'_> {
    pub fn half_width(&self) -> f64 {
        self.extent.max.y.max(-self.extent.min.y)
    }
}

/// The formation at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Stance {
    pub pose: Pose,
    /// From 0 for a rigid body to 1 for one that flows, and how far it has flowed.
    pub flow: f64,
    mark: f64,
}

impl From<Pose> for Stance {
    fn from(pose: Pose) -> Self {
        Self { pose, flow: 0.0, mark: 0.0 }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct March {
    stances: Vec<Stance>,
    /// When each is reached at full pace.
    times: Vec<f64>,
    tube: Option<Tube>,
    /// The least share of its width that it keeps.
    pub narrowest: f64,
    /// How much it bends and narrows, on average: 0 for a rigid march.
    pub untidiness: f64,
    pub clock: f64,
}

impl March {
    /// Follows the `centres`, which are the lane's stations if there is a lane.
    pub fn new(
        centres: Vec<DVec2>,
        lane: Option<(&Lane, Site<'_>)>,
        gear: Gear<'_>,
        reach: f64,
    ) -> Self {
        let poses = headings(&centres, gear, reach)
            .into_iter()
            .zip(centres)
            .map(|(heading, centre)| Pose { centre, heading });
        let mut march = Self {
            stances: poses.map(Stance::from).collect(),
            times: Vec::new(),
            tube: None,
            narrowest: 1.0,
            untidiness: 0.0,
            clock: 0.0,
        };
        lane.into_iter().for_each(|(lane, site)| march.make_it_fit(lane, site, gear));
        march.keep_time(gear);
        march
    }

    pub fn is_rigid(&self) -> bool {
        self.tube.is_none()
    }

    pub fn time_left(&self) -> f64 {
        self.times[self.times.len() - 1] - self.clock
    }

    /// The stance in this many seconds at full pace.
    pub fn stance_in(&self, seconds: f64) -> Stance {
        let index = self.index_at(self.clock + seconds);
        let share = ((self.clock + seconds - self.times[index])
            / (self.times[index + 1] - self.times[index]))
            .clamp(0.0, 1.0);
        let (a, b, between) =
            (self.stances[index], self.stances[index + 1], |a: f64, b: f64| a + (b - a) * share);
        let pose = Pose {
            centre: a.pose.centre + (b.pose.centre - a.pose.centre) * share,
            heading: between(a.pose.heading, b.pose.heading),
        };
        Stance { pose, flow: between(a.flow, b.flow), mark: between(a.mark, b.mark) }
    }

    /// The centre's velocity now, at full pace.
    pub fn velocity(&self) -> DVec2 {
        (self.stance_in(0.5).pose.centre - self.stance_in(0.0).pose.centre) * 2.0
    }

    /// Some of the stances to come, the last among them.
    pub fn stances_ahead(&self) -> impl Iterator<Item = Stance> {
        let ahead = &self.stances[self.index_at(self.clock) + 1..];
        ahead.iter().copied().skip((ahead.len() - 1) % 2).step_by(2)
    }

    /// When the centre is nearest to each of these points, in their order.
    pub fn times_at(&self, points: impl Iterator<Item = DVec2>) -> Vec<f64> {
        let mut first = 0;
        let time_at = |point: DVec2| {
            let apart = |index: usize| self.stances[index].pose.centre.distance(point);
            let least = (first..self.stances.len()).map(apart).fold(f64::INFINITY, f64::min);
            first = (first..self.stances.len())
                .find(|&index| apart(index) <= least + 1e-3)
                .unwrap_or(first);
            self.times[first]
        };
        points.map(time_at).collect()
    }

    fn index_at(&self, time: f64) -> usize {
        self.times.partition_point(|&t| t <= time).clamp(1, self.times.len() - 1) - 1
    }

    /// Rehearses the rigid march, and lets the formation flow where that meets a wall.
    fn make_it_fit(&mut self, lane: &Lane, site: Site<'_>, gear: Gear<'_>) {
        let hull: Vec<DVec2> = gear
            .hull
            .iter()
            .chain(gear.hull.first())
            .map(|&corner| corner - plane::cap(corner, GRAZE * site.spacing))
            .collect();
        let hits: Vec<bool> = self
            .stances
            .iter()
            .zip(&lane.stations)
            .map(|(stance, &centre)| {
                !site.admits(centre, hull.iter().copied().map(stance.pose.placer()))
            })
            .collect();
        if !hits.contains(&true) {
            return;
        }
        let half_width = gear.half_width();
        let span = |tube: &Tube, station: usize| {
            [gear.extent.min.x - site.spacing, gear.extent.max.x + site.spacing]
                .map(|x| tube.mark_of(station) + x)
        };
        let flowing = |tube: &Tube| -> Vec<bool> {
            let stations: Vec<(bool, bool)> = hits
                .iter()
                .enumerate()
                .map(|(station, &hit)| {
                    let is_narrow = tube.narrowest(span(tube, station)) < 0.999;
                    // A wall at its back only hinders the first wheel, and flowing would not help.
                    let hit = hit && (is_narrow || station as f64 * lane.stride > site.reach);
                    (hit || is_narrow, hit)
                })
                .collect();
            stations
                .chunk_by(|a, b| a.0 == b.0)
                .flat_map(|run| std::iter::repeat_n(run.iter().any(|&(_, hit)| hit), run.len()))
                .collect()
        };
        let flows = flowing(&Tube::new(lane, site, half_width, gear.start.flow == 0.0, |_| false));
        let tube =
            Tube::new(lane, site, half_width, gear.start.flow == 0.0, |station| flows[station]);
        let rigid = flowing(&tube).into_iter().map(|flows| if flows { 0.0 } else { 1.0 });
        let rigid = line::tapered(rigid.collect(), lane.stride / (BLEND * site.reach));
        for (station, (stance, rigid)) in self.stances.iter_mut().zip(rigid).enumerate() {
            let setting_off = gear.start.flow
                + plane::ease(
                    station as f64 * lane.stride / (2.0 * site.spacing).max(site.reach / 4.0),
                );
            (stance.flow, stance.mark) =
                (plane::ease(1.0 - rigid).min(setting_off), tube.mark_of(station));
            let width = if stance.flow > 0.0 { tube.narrowest([stance.mark; 2]) } else { 1.0 };
            self.narrowest = self.narrowest.min(width);
            self.untidiness += stance.flow * (BENDING + 1.0 - width) / hits.len() as f64;
        }
        self.tube = (self.untidiness > 0.0).then_some(tube);
    }

    /// Gives each stride the time that the body needs at its pace, or its fastest part in a hurry.
    fn keep_time(&mut self, gear: Gear<'_>) {
        let Bounds { min, max } = gear.extent;
        let count = if self.tube.is_some() { PROBES } else { 1 };
        let probes: Vec<DVec2> = (0..=count)
            .flat_map(|k| {
                [min.y, max.y]
                    .map(|y| dvec2(min.x + (max.x - min.x) * f64::from(k) / f64::from(count), y))
            })
            .collect();
        let placed = |stance: Stance| probes.iter().copied().map(placer(Some(self), stance));
        let mut points: Vec<DVec2> = placed(self.stances[0]).collect();
        let stride = |pair: &[Stance]| {
            let moves = points
                .iter_mut()
                .zip(placed(pair[1]))
                .map(|(point, next)| std::mem::replace(point, next).distance(next));
            let (farthest, sum) =
                moves.fold((0.0, 0.0), |(most, sum), length| (length.max(most), sum + length));
            let usual = if pair[0].flow > 0.0 {
                sum / probes.len() as f64
            } else {
                pair[0].pose.centre.distance(pair[1].pose.centre)
            };
            -(usual / gear.speed).max(farthest / gear.hurry).max(1e-6)
        };
        let strides: Vec<f64> = self.stances.windows(2).map(stride).collect();
        let mut time = 0.0;
        let ends = line::smoothed(&line::eroded(&strides, 1), 1).into_iter().map(|stride| {
            time -= stride;
            time
        });
        self.times = [0.0].into_iter().chain(ends).collect();
    }
}

/// Turns slots of the formation's frame into points of the world.
pub(super) fn placer(march: Option<&March>, stance: Stance) -> impl Fn(DVec2) -> DVec2 + Copy {
    let (rigid, tube) = (
        stance.pose.placer(),
        march.and_then(|march| march.tube.as_ref()).filter(|_| stance.flow > 0.0),
    );
    move |slot| {
        tube.map_or_else(
            || rigid(slot),
            |tube| rigid(slot).lerp(tube.place(stance.mark, slot), stance.flow),
        )
    }
}

fn headings(centres: &[DVec2], gear: Gear<'_>, reach: f64) -> Vec<f64> {
    let (length, count, heading) =
        (plane::length(centres), centres.len() - 1, gear.start.pose.heading);
    let stride = (length / count as f64).max(1e-9);
    let shortest_turn = |from: f64, to: f64| {
        let turn = plane::wrapped(to - from);
        if gear.may_face_about && turn.abs() > ABOUT { plane::wrapped(turn + PI) } else { turn }
    };
    // A move shorter than the body is a few steps aside, for which no one wheels.
    let is_shuffle = length < 1e-6 || (length < reach && gear.facing.is_some());
    let mut headings = if is_shuffle {
        vec![heading; count + 1]
    } else {
        bearings(centres, (STEADYING * reach / stride) as usize)
    };
    let start_turn = shortest_turn(headings[0], heading);
    let end_turn = gear.facing.map_or(0.0, |facing| shortest_turn(headings[count], facing));
    let share = if start_turn != 0.0 && end_turn != 0.0 { 0.5 } else { 1.0 };
    let wheel = |turn: f64, strides: usize| {
        let span = (WHEEL * turn.abs() * reach / stride).min(share * count as f64).max(1.0);
        turn * (1.0 - plane::ease(strides as f64 / span))
    };
    for (k, heading) in headings.iter_mut().enumerate() {
        *heading += wheel(start_turn, k) + wheel(end_turn, count - k);
    }
    headings
}

/// The direction of travel at each point, without jumps, averaged over `window` points each way.
fn bearings(points: &[DVec2], window: usize) -> Vec<f64> {
    let mut bearings: Vec<f64> =
        points.windows(2).map(|leg| plane::angle_of(leg[1] - leg[0])).collect();
    for k in 1..bearings.len() {
        bearings[k] = bearings[k - 1] + plane::wrapped(bearings[k] - bearings[k - 1]);
    }
    bearings.extend(bearings.last().copied());
    line::smoothed(&bearings, window)
}
