//! The biped, with or without arms to fight with.

use std::f64::consts::TAU;

use glam::{DVec3, dvec3};

use super::limbs::{IDLE_CYCLE, WalkCycle, gait_poses, knee, pendulum};
use super::{FigurePoses, Role, gestures};
use crate::model::POSES_PER_STRIDE;
use crate::model::footing::{MAX_FOOT_LIFT, MAX_FOOT_TILT};
use crate::model::morph_mesh::TubeMaterial::{Main, Trim};
use crate::model::morph_mesh::TubeModel;

const CYCLES: [WalkCycle; 2] = [
    WalkCycle { stride_length: 0.8, seconds: 1.1, planted_poses: 3, lift: 0.06, effort: 0.0 },
    WalkCycle { stride_length: 1.3, seconds: 0.6, planted_poses: 2, lift: 0.2, effort: 1.0 },
];
const HIP_HEIGHT: f64 = 0.52;
/// The left side, and then the right, as the sign of y.
const SIDES: [f64; 2] = [1.0, -1.0];

/// One pose. Angles are in radians, and each pair is left and right.
#[derive(Clone, Copy)]
pub(super) struct Stance {
    pub hips: DVec3,
    /// Of the spine, forwards from upright.
    pub lean: f64,
    /// How far the right shoulder is ahead of the spine, and the left behind it.
    pub twist: f64,
    pub soles: [DVec3; 2],
    /// How far the toes are turned up.
    pub toes: f64,
    /// How far the knees are held apart.
    pub straddle: f64,
    pub arms: [Arm; 2],
    /// Of the sword, forwards from straight down.
    pub blade: f64,
}

/// The upper arm and the forearm, each swung forwards from straight down, and then both outwards.
#[derive(Clone, Copy)]
pub(super) struct Arm(pub f64, pub f64, pub f64);

pub(super) fn poses(role: Role<'_>, is_armed: bool) -> FigurePoses {
    let seated = |stance: Stance| if role.rides { stance.astride() } else { stance };
    let gaits = gait_poses(CYCLES).map(|(cycle, pose)| Stance::stepping(cycle, pose, is_armed));
    let gaits: Vec<Stance> = gaits.map(seated).collect();
    let (rest, model) = (gaits[0], |stance: Stance| stance.tubes(is_armed));
    let clips_of = |action: &str| {
        let mut clips = gestures::clips(action, Stance::stepping(IDLE_CYCLE, 0, is_armed));
        let in_the_saddle = if action == "fall" { 2 } else { usize::MAX };
        let stances = clips.iter_mut().flat_map(|clip| clip.1.iter_mut().take(in_the_saddle));
        stances.for_each(|stance| *stance = seated(*stance));
        clips
    };
    let mut poses = FigurePoses::on_legs(CYCLES, gaits.iter().copied().map(model).collect())
        .with_actions(role, clips_of, model);
    if role.needs_footing() {
        let lift = DVec3::Z * MAX_FOOT_LIFT;
        let [left, right] = rest.soles;
        let footing = [
            Stance { hips: rest.hips - lift, soles: [left - lift, right - lift], ..rest },
            Stance { hips: rest.hips + lift, soles: [left + lift, right + lift], ..rest },
            Stance { toes: MAX_FOOT_TILT, ..rest },
            Stance { toes: -MAX_FOOT_TILT, ..rest },
            Stance { soles: [left + lift, right], ..rest },
            Stance { soles: [left, right + lift], ..rest },
        ];
        poses.tubes.extend(footing.map(model));
        let middle = |sole: DVec3| sole + DVec3::X * 0.03;
        poses.soles = gaits.iter().map(|stance| stance.soles.map(middle).into()).collect();
    }
    poses
}

impl Stance {
    fn stepping(cycle: WalkCycle, pose: usize, is_armed: bool) -> Self {
        let (is_moving, effort) = (cycle.stride_length > 0.0, cycle.effort);
        let hip_drops = if effort > 0.0 { [0.035, 0.05, 0.03] } else { [0.028, 0.006, 0.006] };
        let poses = [pose, pose + POSES_PER_STRIDE / 2];
        let [left, right] = poses.map(|pose| match is_moving {
            true => -libm::cos(TAU * pose as f64 / POSES_PER_STRIDE as f64),
            false => 0.0,
        });
        let swinging = |beat: f64| {
            let swing = (0.4 + 0.35 * effort) * beat - 0.25 * effort;
            Arm(swing, swing + 0.25 + 1.3 * effort, 0.04)
        };
        let carrying = |beat: f64| {
            let swing = (0.12 + 0.2 * effort) * beat;
            Arm(swing, swing + 1.2 + 0.5 * effort, 0.04)
        };
        Self {
            hips: DVec3::Z * (HIP_HEIGHT - if is_moving { hip_drops[pose % 3] } else { 0.0 }),
            lean: 0.02 + 0.2 * effort,
            twist: 0.0,
            soles: [0, 1].map(|side| cycle.foot(poses[side]) + DVec3::Y * 0.05 * SIDES[side]),
            toes: 0.0,
            straddle: 0.0,
            arms: [left, right].map(|beat| if is_armed { carrying(beat) } else { swinging(beat) }),
            blade: 2.7 - 0.3 * effort + 0.15 * right,
        }
    }

    fn astride(self) -> Self {
        let soles = SIDES.map(|side| dvec3(0.04, 0.21 * side, 0.14));
        Self { hips: DVec3::Z * HIP_HEIGHT, soles, toes: 0.15, straddle: 0.07, ..self }
    }

    fn tubes(self, is_armed: bool) -> TubeModel {
        let (mut figure, y) = (TubeModel::default(), DVec3::Y);
        let (up, ahead) = (-pendulum(1.0, -self.lean), pendulum(1.0, TAU / 4.0 - self.lean));
        let spine = |height: f64| self.hips + up * height;
        let torso =
            [(-0.04, 0.08, 0.05), (0.1, 0.075, 0.048), (0.26, 0.105, 0.06), (0.32, 0.07, 0.035)];
        figure.tube(Main, 6, y, &torso.map(|(at, width, depth)| (spine(at), width, depth)));
        let head =
            [(0.33, 0.022, 0.025), (0.37, 0.044, 0.05), (0.44, 0.046, 0.054), (0.48, 0.024, 0.03)];
        figure.tube(Main, 6, y, &head.map(|(at, width, depth)| (spine(at), width, depth)));
        let visor = [0.02, 0.068].map(|out| (spine(0.415) + ahead * out, 0.036, 0.014));
        figure.tube(Trim, 4, y, &visor);
        let toe = pendulum(1.0, TAU / 4.0 + self.toes);
        let [left_hand, right_hand] = [0, 1].map(|limb| {
            let (side, sole, Arm(upper, fore, out)) =
                (SIDES[limb], self.soles[limb], self.arms[limb]);
            let (hip, ankle) = (self.hips + y * 0.047 * side, sole + DVec3::Z * 0.035);
            let knee = knee(hip, ankle, 0.243, 1.0) + y * self.straddle * side;
            let leg = [(hip, 0.036, 0.04), (knee, 0.027, 0.029), (ankle, 0.018, 0.02)];
            figure.tube(Trim, 4, y, &leg);
            let shoe = [-0.03, 0.095].map(|at| (sole + toe * at + DVec3::Z * 0.018, 0.024, 0.018));
            figure.tube(Trim, 4, y, &shoe);
            let bone = |length: f64, angle: f64| {
                pendulum(length * libm::cos(out), angle) + y * length * libm::sin(out) * side
            };
            let shoulder = spine(0.285) + (y * 0.12 - ahead * self.twist) * side;
            let elbow = shoulder + bone(0.17, upper);
            let hand = elbow + bone(0.19, fore);
            let arm = [(shoulder, 0.024, 0.028), (elbow, 0.02, 0.022), (hand, 0.014, 0.017)];
            figure.tube(Main, 4, y, &arm);
            hand
        });
        if is_armed {
            let blade = [(-0.04, 0.008, 0.016), (0.4, 0.004, 0.009)];
            let along = |(at, width, depth)| (right_hand + pendulum(at, self.blade), width, depth);
            figure.tube(Trim, 4, y, &blade.map(along));
            let (centre, facing) = (left_hand - y * 0.02, (ahead + y * 0.45).normalize());
            let shield = [(0.005, 0.115, 0.135), (0.035, 0.07, 0.085)];
            let across = y.reject_from_normalized(facing).normalize();
            figure.tube(Main, 6, across, &shield.map(|(at, a, b)| (centre + facing * at, a, b)));
        }
        figure
    }
}
