//! The built-in figures: a walker, a four-legged animal and a bird.

use std::f64::consts::{PI, TAU};

use glam::{DVec3, dvec3};

use super::morph_mesh::TubeMaterial::{Main, Trim};
use super::morph_mesh::{POSES_PER_STRIDE, TubeModel};
use super::{ClipTiming, Locomotion};

/// A figure that needs no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltinFigure {
    /// A biped.
    Walker,
    /// A quadruped.
    Animal,
    /// A bird.
    Bird,
}

/// The leg motion of one gait. Lengths are fractions of the figure's height.
#[derive(Clone, Copy)]
struct WalkCycle {
    stride_length: f64,
    seconds: f64,
    /// For how many of a stride's poses a foot stays down.
    planted_poses: usize,
    lift: f64,
    /// 0 for a walk, 1 for a run.
    effort: f64,
}

const IDLE_CYCLE: WalkCycle = WalkCycle {
    stride_length: 0.0,
    seconds: 1.0,
    planted_poses: POSES_PER_STRIDE,
    lift: 0.0,
    effort: 0.0,
};
const WALKER_CYCLES: [WalkCycle; 2] = [
    WalkCycle { stride_length: 0.8, seconds: 1.1, planted_poses: 3, lift: 0.06, effort: 0.0 },
    WalkCycle { stride_length: 1.3, seconds: 0.6, planted_poses: 2, lift: 0.2, effort: 1.0 },
];
const ANIMAL_CYCLES: [WalkCycle; 2] = [
    WalkCycle { stride_length: 0.9, seconds: 0.9, planted_poses: 3, lift: 0.09, effort: 0.0 },
    WalkCycle { stride_length: 1.7, seconds: 0.4, planted_poses: 2, lift: 0.17, effort: 1.0 },
];
const WING_BEAT_SECONDS: f64 = 0.3;

impl BuiltinFigure {
    /// Every built-in figure.
    pub const ALL: [Self; 3] = [Self::Walker, Self::Animal, Self::Bird];

    /// The figure's name in a scene file.
    pub fn name(self) -> &'static str {
        ["walker", "animal", "bird"][self as usize]
    }

    pub(super) fn tube_poses(self) -> Vec<TubeModel> {
        let poses = |cycles: [WalkCycle; 2]| {
            let moving =
                cycles.into_iter().flat_map(|cycle| (0..POSES_PER_STRIDE).map(move |k| (cycle, k)));
            [(IDLE_CYCLE, 0)].into_iter().chain(moving)
        };
        match self {
            Self::Walker => poses(WALKER_CYCLES).map(|(cycle, pose)| walker(cycle, pose)).collect(),
            Self::Animal => poses(ANIMAL_CYCLES).map(|(cycle, pose)| animal(cycle, pose)).collect(),
            Self::Bird => {
                [None].into_iter().chain((0..POSES_PER_STRIDE).map(Some)).map(bird).collect()
            }
        }
    }

    pub(super) fn locomotion(self) -> Locomotion {
        let on_legs = |[walk, run]: [WalkCycle; 2]| {
            let clips = [("stand", IDLE_CYCLE), ("walk", walk), ("run", run)];
            let timings = clips.map(|(name, cycle)| ClipTiming::new(name, cycle.seconds));
            Locomotion::new(timings.into(), clips.map(|(_, cycle)| cycle.stride_length).into())
        };
        match self {
            Self::Walker => on_legs(WALKER_CYCLES),
            Self::Animal => on_legs(ANIMAL_CYCLES),
            Self::Bird => {
                let clips =
                    vec![ClipTiming::new("glide", 1.0), ClipTiming::new("flap", WING_BEAT_SECONDS)];
                Locomotion::new(clips, vec![0.0, 1.0])
            }
        }
    }
}

impl WalkCycle {
    /// A foot's offset from its rest position. The foot touches down at pose 0.
    fn foot(self, pose: usize) -> DVec3 {
        let (pose, step) = (pose % POSES_PER_STRIDE, self.stride_length / POSES_PER_STRIDE as f64);
        let reach = step * self.planted_poses as f64 / 2.0;
        if pose <= self.planted_poses {
            return DVec3::X * (reach - step * pose as f64);
        }
        let swing =
            (pose - self.planted_poses) as f64 / (POSES_PER_STRIDE - self.planted_poses) as f64;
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

/// A limb segment in the xz plane, swung forwards by `angle` from straight down.
fn pendulum(length: f64, angle: f64) -> DVec3 {
    dvec3(libm::sin(angle), 0.0, -libm::cos(angle)) * length
}

fn walker(cycle: WalkCycle, pose: usize) -> TubeModel {
    let (mut figure, y, effort) = (TubeModel::default(), DVec3::Y, cycle.effort);
    let is_moving = cycle.stride_length > 0.0;
    let hip_drops = if effort > 0.0 { [0.035, 0.05, 0.03] } else { [0.028, 0.006, 0.006] };
    let hips = DVec3::Z * (0.52 - if is_moving { hip_drops[pose % 3] } else { 0.0 });
    let spine = |height: f64| hips + dvec3((0.02 + 0.2 * effort) * height, 0.0, height);
    let torso =
        [(-0.04, 0.08, 0.05), (0.1, 0.075, 0.048), (0.26, 0.105, 0.06), (0.32, 0.07, 0.035)];
    figure.tube(Main, 6, y, &torso.map(|(at, width, depth)| (spine(at), width, depth)));
    let head =
        [(0.33, 0.022, 0.025), (0.37, 0.044, 0.05), (0.44, 0.046, 0.054), (0.48, 0.024, 0.03)];
    figure.tube(Main, 6, y, &head.map(|(at, width, depth)| (spine(at), width, depth)));
    let visor = [0.02, 0.068].map(|ahead| (spine(0.415) + DVec3::X * ahead, 0.036, 0.014));
    figure.tube(Trim, 4, y, &visor);
    for (side, pose) in [(1.0, pose), (-1.0, pose + POSES_PER_STRIDE / 2)] {
        let sole = cycle.foot(pose) + y * 0.05 * side;
        let (hip, ankle) = (hips + y * 0.047 * side, sole + DVec3::Z * 0.035);
        let knee = knee(hip, ankle, 0.243, 1.0);
        figure.tube(Trim, 4, y, &[(hip, 0.036, 0.04), (knee, 0.027, 0.029), (ankle, 0.018, 0.02)]);
        let shoe = [-0.03, 0.095].map(|ahead| (sole + dvec3(ahead, 0.0, 0.018), 0.024, 0.018));
        figure.tube(Trim, 4, y, &shoe);
        let beat =
            if is_moving { -libm::cos(TAU * pose as f64 / POSES_PER_STRIDE as f64) } else { 0.0 };
        let swing = (0.4 + 0.35 * effort) * beat - 0.25 * effort;
        let shoulder = spine(0.285) + y * 0.12 * side;
        let elbow = shoulder + pendulum(0.17, swing) + y * 0.012 * side;
        let hand = elbow + pendulum(0.19, swing + 0.25 + 1.3 * effort);
        let arm = [(shoulder, 0.024, 0.028), (elbow, 0.02, 0.022), (hand, 0.014, 0.017)];
        figure.tube(Main, 4, y, &arm);
    }
    figure
}

fn animal(cycle: WalkCycle, pose: usize) -> TubeModel {
    let (mut figure, y, effort) = (TubeModel::default(), DVec3::Y, cycle.effort);
    let rocking = 0.1 * effort * libm::sin(TAU * pose as f64 / POSES_PER_STRIDE as f64);
    let at = |ahead: f64, up: f64| dvec3(ahead, 0.0, up - 0.05 * effort + rocking * ahead);
    let body = [(-0.56, 0.1), (-0.42, 0.2), (0.0, 0.22), (0.3, 0.2), (0.44, 0.12)];
    figure.tube(Main, 6, y, &body.map(|(ahead, half)| (at(ahead, 0.6), 0.9 * half, 0.9 * half)));
    let head_base = at(0.52 + 0.08 * effort, 0.89 - 0.1 * effort);
    figure.tube(Main, 4, y, &[(at(0.27, 0.62), 0.1, 0.12), (head_base, 0.07, 0.08)]);
    let head = [(-0.06, 0.02, 0.06), (0.08, 0.0, 0.078), (0.26, -0.09, 0.04)];
    figure.tube(Trim, 4, y, &head.map(|(x, z, half)| (head_base + dvec3(x, 0.0, z), half, half)));
    let ears = [-0.16, 0.16].map(|side| (head_base + dvec3(0.0, side, 0.085), 0.025, 0.015));
    figure.tube(Trim, 4, DVec3::X, &ears);
    let tail = [(at(-0.52, 0.68), 0.035, 0.035), (at(-0.7, 0.5 + 0.2 * effort), 0.02, 0.02)];
    figure.tube(Main, 4, y, &tail);
    // A walk moves the legs of one side and then the other; a gallop moves the hind legs and then
    // the forelegs.
    let phase_offsets = if effort > 0.0 { [0, 5, 3, 2] } else { [0, 3, 4, 1] };
    let legs = [(-0.36, 0.11), (-0.36, -0.11), (0.27, 0.11), (0.27, -0.11)];
    for ((ahead, side), phase_offset) in legs.into_iter().zip(phase_offsets) {
        let (hip, hoof) =
            (at(ahead, 0.52) + y * side, cycle.foot(pose + phase_offset) + dvec3(ahead, side, 0.0));
        let ankle = hoof + DVec3::Z * 0.05;
        let knee = knee(hip, ankle, 0.245, ahead.signum());
        let leg =
            [(hip, 0.045, 0.07), (knee, 0.03, 0.035), (ankle, 0.024, 0.026), (hoof, 0.028, 0.034)];
        figure.tube(Trim, 4, y, &leg);
    }
    figure
}

/// The bird in one pose of a wing beat, or gliding for `None`.
fn bird(pose: Option<usize>) -> TubeModel {
    let (mut figure, x, y) = (TubeModel::default(), DVec3::X, DVec3::Y);
    let body = [(-0.16, 0.018), (-0.04, 0.048), (0.07, 0.048), (0.13, 0.03), (0.18, 0.022)];
    figure.tube(Main, 6, y, &body.map(|(ahead, half)| (x * ahead, half, half)));
    figure.tube(Trim, 4, y, &[(x * 0.175, 0.015, 0.015), (x * 0.25, 0.002, 0.002)]);
    figure.tube(Main, 4, y, &[(x * -0.31, 0.065, 0.003), (x * -0.12, 0.022, 0.008)]);
    // The outer wing lags behind the inner wing.
    let [arm, hand] = pose.map_or([0.12, -0.03], |pose| {
        let beat = TAU * pose as f64 / POSES_PER_STRIDE as f64;
        [0.15 + 0.65 * libm::cos(beat), 0.05 + 0.85 * libm::cos(beat - 0.7)]
    });
    for side in [1.0, -1.0] {
        let out = |angle: f64| dvec3(0.0, side * libm::cos(angle), libm::sin(angle));
        let shoulder = dvec3(0.015, 0.03 * side, 0.015);
        let wrist = shoulder + out(arm) * 0.21 + x * 0.025;
        let tip = wrist + out(hand) * 0.26 - x * 0.08;
        let wing = [(shoulder, 0.075, 0.008), (wrist, 0.075, 0.006), (tip, 0.022, 0.002)];
        figure.tube(Main, 4, x, &wing);
    }
    figure
}
