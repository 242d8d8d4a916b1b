//! Muster's own figures: a walker, a four-legged animal and a bird.

use std::f64::consts::{PI, TAU};

use glam::{DVec3, dvec3};

use super::puppet::Paint::{Coat, Trim};
use super::puppet::{POSES, Sculpture};
use super::{ClipTiming, Locomotion};

/// One of Muster's own figures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltinFigure {
    /// On two legs.
    Walker,
    /// On four.
    Animal,
    /// On wings.
    Bird,
}

/// How legs move. Lengths are in the figure's height.
#[derive(Clone, Copy)]
struct Tread {
    stride: f64,
    seconds: f64,
    /// For how many of a stride's poses a foot stays down.
    planted: usize,
    lift: f64,
    /// 0 for a walk, 1 for a run.
    effort: f64,
}

const STILL: Tread = Tread { stride: 0.0, seconds: 1.0, planted: POSES, lift: 0.0, effort: 0.0 };
const WALKER: [Tread; 2] = [
    Tread { stride: 0.8, seconds: 1.1, planted: 3, lift: 0.06, effort: 0.0 },
    Tread { stride: 1.3, seconds: 0.6, planted: 2, lift: 0.2, effort: 1.0 },
];
const ANIMAL: [Tread; 2] = [
    Tread { stride: 0.9, seconds: 0.9, planted: 3, lift: 0.09, effort: 0.0 },
    Tread { stride: 1.7, seconds: 0.4, planted: 2, lift: 0.17, effort: 1.0 },
];
const WING_BEAT: f64 = 0.3;

impl BuiltinFigure {
    /// All of them.
    pub const ALL: [Self; 3] = [Self::Walker, Self::Animal, Self::Bird];

    /// Its name in a scene file.
    pub fn name(self) -> &'static str {
        ["walker", "animal", "bird"][self as usize]
    }

    pub(super) fn sculptures(self) -> Vec<Sculpture> {
        let poses = |treads: [Tread; 2]| {
            let moving = treads.into_iter().flat_map(|tread| (0..POSES).map(move |k| (tread, k)));
            [(STILL, 0)].into_iter().chain(moving)
        };
        match self {
            Self::Walker => poses(WALKER).map(|(tread, pose)| walker(tread, pose)).collect(),
            Self::Animal => poses(ANIMAL).map(|(tread, pose)| animal(tread, pose)).collect(),
            Self::Bird => [None].into_iter().chain((0..POSES).map(Some)).map(bird).collect(),
        }
    }

    pub(super) fn locomotion(self) -> Locomotion {
        let on_legs = |[walk, run]: [Tread; 2]| {
            let clips = [("stand", STILL), ("walk", walk), ("run", run)];
            let timings = clips.map(|(name, tread)| ClipTiming::new(name, tread.seconds));
            Locomotion::new(timings.into(), clips.map(|(_, tread)| tread.stride).into())
        };
        match self {
            Self::Walker => on_legs(WALKER),
            Self::Animal => on_legs(ANIMAL),
            Self::Bird => {
                let clips = vec![ClipTiming::new("glide", 1.0), ClipTiming::new("flap", WING_BEAT)];
                Locomotion::new(clips, vec![0.0, 1.0])
            }
        }
    }
}

impl Tread {
    /// Where a foot is, from its place at rest. It touches down at pose 0.
    fn foot(self, pose: usize) -> DVec3 {
        let (pose, step) = (pose % POSES, self.stride / POSES as f64);
        let reach = step * self.planted as f64 / 2.0;
        if pose <= self.planted {
            return DVec3::X * (reach - step * pose as f64);
        }
        let swing = (pose - self.planted) as f64 / (POSES - self.planted) as f64;
        let (sine, cosine) = libm::sincos(PI * swing);
        let trailing = reach * cosine * (1.0 + 0.6 * self.effort);
        dvec3(-trailing, 0.0, self.lift * (sine + 0.35 * cosine))
    }
}

/// The middle joint of a limb of two equal bones, bent forwards if `bend` is 1 and back if -1.
fn knee(hip: DVec3, ankle: DVec3, bone: f64, bend: f64) -> DVec3 {
    let half = (ankle - hip) / 2.0;
    let out = (bone * bone - half.length_squared()).max(0.0).sqrt();
    hip + half + half.cross(DVec3::Y).normalize() * out * bend
}

/// A step of this length in the plane of walking, turned forwards from straight down.
fn swung(length: f64, angle: f64) -> DVec3 {
    dvec3(libm::sin(angle), 0.0, -libm::cos(angle)) * length
}

fn walker(tread: Tread, pose: usize) -> Sculpture {
    let (mut figure, y, effort) = (Sculpture::default(), DVec3::Y, tread.effort);
    let is_moving = tread.stride > 0.0;
    let dips = if effort > 0.0 { [0.035, 0.05, 0.03] } else { [0.028, 0.006, 0.006] };
    let hips = DVec3::Z * (0.52 - if is_moving { dips[pose % 3] } else { 0.0 });
    let spine = |height: f64| hips + dvec3((0.02 + 0.2 * effort) * height, 0.0, height);
    let torso =
        [(-0.04, 0.08, 0.05), (0.1, 0.075, 0.048), (0.26, 0.105, 0.06), (0.32, 0.07, 0.035)];
    figure.tube(Coat, 6, y, &torso.map(|(at, width, depth)| (spine(at), width, depth)));
    let head =
        [(0.33, 0.022, 0.025), (0.37, 0.044, 0.05), (0.44, 0.046, 0.054), (0.48, 0.024, 0.03)];
    figure.tube(Coat, 6, y, &head.map(|(at, width, depth)| (spine(at), width, depth)));
    let visor = [0.02, 0.068].map(|ahead| (spine(0.415) + DVec3::X * ahead, 0.036, 0.014));
    figure.tube(Trim, 4, y, &visor);
    for (side, pose) in [(1.0, pose), (-1.0, pose + POSES / 2)] {
        let sole = tread.foot(pose) + y * 0.05 * side;
        let (hip, ankle) = (hips + y * 0.047 * side, sole + DVec3::Z * 0.035);
        let knee = knee(hip, ankle, 0.243, 1.0);
        figure.tube(Trim, 4, y, &[(hip, 0.036, 0.04), (knee, 0.027, 0.029), (ankle, 0.018, 0.02)]);
        let shoe = [-0.03, 0.095].map(|ahead| (sole + dvec3(ahead, 0.0, 0.018), 0.024, 0.018));
        figure.tube(Trim, 4, y, &shoe);
        let beat = if is_moving { -libm::cos(TAU * pose as f64 / POSES as f64) } else { 0.0 };
        let swing = (0.4 + 0.35 * effort) * beat - 0.25 * effort;
        let shoulder = spine(0.285) + y * 0.12 * side;
        let elbow = shoulder + swung(0.17, swing) + y * 0.012 * side;
        let hand = elbow + swung(0.19, swing + 0.25 + 1.3 * effort);
        let arm = [(shoulder, 0.024, 0.028), (elbow, 0.02, 0.022), (hand, 0.014, 0.017)];
        figure.tube(Coat, 4, y, &arm);
    }
    figure
}

fn animal(tread: Tread, pose: usize) -> Sculpture {
    let (mut figure, y, effort) = (Sculpture::default(), DVec3::Y, tread.effort);
    let rocking = 0.1 * effort * libm::sin(TAU * pose as f64 / POSES as f64);
    let at = |ahead: f64, up: f64| dvec3(ahead, 0.0, up - 0.05 * effort + rocking * ahead);
    let body = [(-0.56, 0.1), (-0.42, 0.2), (0.0, 0.22), (0.3, 0.2), (0.44, 0.12)];
    figure.tube(Coat, 6, y, &body.map(|(ahead, half)| (at(ahead, 0.6), 0.9 * half, 0.9 * half)));
    let poll = at(0.52 + 0.08 * effort, 0.89 - 0.1 * effort);
    figure.tube(Coat, 4, y, &[(at(0.27, 0.62), 0.1, 0.12), (poll, 0.07, 0.08)]);
    let head = [(-0.06, 0.02, 0.06), (0.08, 0.0, 0.078), (0.26, -0.09, 0.04)];
    figure.tube(Trim, 4, y, &head.map(|(x, z, half)| (poll + dvec3(x, 0.0, z), half, half)));
    let ears = [-0.16, 0.16].map(|side| (poll + dvec3(0.0, side, 0.085), 0.025, 0.015));
    figure.tube(Trim, 4, DVec3::X, &ears);
    let tail = [(at(-0.52, 0.68), 0.035, 0.035), (at(-0.7, 0.5 + 0.2 * effort), 0.02, 0.02)];
    figure.tube(Coat, 4, y, &tail);
    // A walk sets its feet down side by side, and a gallop the hind ones and then the fore.
    let leads = if effort > 0.0 { [0, 5, 3, 2] } else { [0, 3, 4, 1] };
    let legs = [(-0.36, 0.11), (-0.36, -0.11), (0.27, 0.11), (0.27, -0.11)];
    for ((ahead, side), lead) in legs.into_iter().zip(leads) {
        let (hip, hoof) =
            (at(ahead, 0.52) + y * side, tread.foot(pose + lead) + dvec3(ahead, side, 0.0));
        let fetlock = hoof + DVec3::Z * 0.05;
        let knee = knee(hip, fetlock, 0.245, ahead.signum());
        let leg = [
            (hip, 0.045, 0.07),
            (knee, 0.03, 0.035),
            (fetlock, 0.024, 0.026),
            (hoof, 0.028, 0.034),
        ];
        figure.tube(Trim, 4, y, &leg);
    }
    figure
}

/// In this pose of a wing beat, or gliding.
fn bird(pose: Option<usize>) -> Sculpture {
    let (mut figure, x, y) = (Sculpture::default(), DVec3::X, DVec3::Y);
    let body = [(-0.16, 0.018), (-0.04, 0.048), (0.07, 0.048), (0.13, 0.03), (0.18, 0.022)];
    figure.tube(Coat, 6, y, &body.map(|(ahead, half)| (x * ahead, half, half)));
    figure.tube(Trim, 4, y, &[(x * 0.175, 0.015, 0.015), (x * 0.25, 0.002, 0.002)]);
    figure.tube(Coat, 4, y, &[(x * -0.31, 0.065, 0.003), (x * -0.12, 0.022, 0.008)]);
    // The hand lags behind the arm.
    let [arm, hand] = pose.map_or([0.12, -0.03], |pose| {
        let beat = TAU * pose as f64 / POSES as f64;
        [0.15 + 0.65 * libm::cos(beat), 0.05 + 0.85 * libm::cos(beat - 0.7)]
    });
    for side in [1.0, -1.0] {
        let out = |angle: f64| dvec3(0.0, side * libm::cos(angle), libm::sin(angle));
        let shoulder = dvec3(0.015, 0.03 * side, 0.015);
        let wrist = shoulder + out(arm) * 0.21 + x * 0.025;
        let tip = wrist + out(hand) * 0.26 - x * 0.08;
        let wing = [(shoulder, 0.075, 0.008), (wrist, 0.075, 0.006), (tip, 0.022, 0.002)];
        figure.tube(Coat, 4, x, &wing);
    }
    figure
}
