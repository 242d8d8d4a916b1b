//! The four-legged animal.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DAffine3, DMat3, DVec3, dvec3};

use super::limbs::{WalkCycle, gait_poses, knee};
use super::{FigureClip, FigurePoses, Role};
use crate::model::POSES_PER_STRIDE;
use crate::model::foot_contacts::smoothstep;
use crate::model::footing::MAX_FOOT_LIFT;
use crate::model::morph_mesh::TubeMaterial::{Main, Trim};
use crate::model::morph_mesh::{POSES_PER_ACTION, TubeModel};

/// From the nose to the tip of the tail, in heights.
pub(super) const LENGTH: f64 = 1.5;
/// The middle between nose and tail, which comes to lie over the origin.
const MIDDLE: f64 = 0.04;
const BODY_HEIGHT: f64 = 0.6;
const CYCLES: [WalkCycle; 2] = [
    WalkCycle { stride_length: 0.9, seconds: 0.9, planted_poses: 3, lift: 0.09, effort: 0.0 },
    WalkCycle { stride_length: 1.7, seconds: 0.4, planted_poses: 2, lift: 0.17, effort: 1.0 },
];
/// Where the hind legs and the forelegs stand.
const LEGS: [[f64; 2]; 4] = [[-0.36, 0.11], [-0.36, -0.11], [0.27, 0.11], [0.27, -0.11]];

#[derive(Clone, Copy, Default)]
struct Stance {
    /// How far the body is lowered.
    crouch: f64,
    /// How far the back rises for each unit forwards.
    rocking: f64,
    /// From 0 with the head up to 1 with head and tail stretched out.
    effort: f64,
    /// Each hoof's offset from where it stands.
    hooves: [DVec3; 4],
    /// Onto its right side, in radians.
    roll: f64,
    /// How far the whole animal is lowered.
    sink: f64,
}

pub(super) fn poses(role: Role<'_>) -> FigurePoses {
    let stretch = role.length.map_or(1.0, |length| length / LENGTH);
    let model = |stance: Stance| stance.tubes(stretch);
    let gaits: Vec<Stance> = gait_poses(CYCLES).map(Stance::stepping).collect();
    let cycles = CYCLES.map(|it| WalkCycle { stride_length: it.stride_length * stretch, ..it });
    let mut poses = FigurePoses::on_legs(cycles, gaits.iter().copied().map(model).collect())
        .with_actions(role, clips, model);
    if role.needs_footing() {
        let rest = gaits[0];
        let lifted = (0..LEGS.len()).map(|leg| {
            let mut stance = rest;
            stance.hooves[leg].z += MAX_FOOT_LIFT;
            stance
        });
        // A hoof is too short to need a tilt.
        let footing = [MAX_FOOT_LIFT, -MAX_FOOT_LIFT, 0.0, 0.0].map(|sink| Stance { sink, ..rest });
        poses.tubes.extend(footing.into_iter().chain(lifted).map(model));
        let sole = |hoof: DVec3| hoof.with_x((hoof.x - MIDDLE) * stretch);
        let soles = |stance: &Stance| (0..LEGS.len()).map(|leg| sole(stance.hoof(leg))).collect();
        poses.soles = gaits.iter().map(soles).collect();
    }
    poses
}

fn clips(action: &str) -> Vec<FigureClip<Stance>> {
    let clip = |seconds: f64, stance: &dyn Fn(f64) -> Stance| {
        (seconds, std::array::from_fn(|k| stance(k as f64 / (POSES_PER_ACTION - 1) as f64)))
    };
    let rearing = |progress: f64| {
        let height = libm::sin(PI * progress);
        let pawing = |side: f64| dvec3(0.12 + 0.08 * side, 0.0, 0.42 + 0.07 * side) * height;
        let beat = libm::cos(3.0 * PI * progress);
        let hooves = [DVec3::ZERO, DVec3::ZERO, pawing(beat), pawing(-beat)];
        Stance { crouch: -0.14 * height, rocking: 0.5 * height, hooves, ..Stance::default() }
    };
    let lying_down = |progress: f64| Stance {
        crouch: 0.39 * smoothstep(progress),
        rocking: -0.25 * libm::sin(PI * progress),
        ..Stance::default()
    };
    let falling = |progress: f64| {
        let (buckled, over) = (smoothstep(2.0 * progress), smoothstep(1.5 * progress - 0.45));
        let crouch = 0.3 * buckled - 0.22 * over;
        Stance {
            crouch,
            rocking: -0.3 * buckled * (1.0 - over),
            effort: buckled,
            hooves: [-0.1, 0.04, 0.14, 0.0].map(|ahead| DVec3::X * ahead * over),
            roll: 0.93 * FRAC_PI_2 * over,
            sink: (BODY_HEIGHT - crouch - 0.18) * over,
        }
    };
    match action {
        "fight" | "cheer" => vec![clip(1.4, &rearing)],
        "fall" => vec![clip(1.1, &falling)],
        "sit" => vec![clip(1.4, &lying_down)],
        _ => Vec::new(),
    }
}

impl Stance {
    fn stepping((cycle, pose): (WalkCycle, usize)) -> Self {
        let effort = cycle.effort;
        // A walk moves the legs of one side and then the other; a gallop moves the hind legs and
        // then the forelegs.
        let phase_offsets = if effort > 0.0 { [0, 5, 3, 2] } else { [0, 3, 4, 1] };
        Self {
            crouch: 0.05 * effort,
            rocking: 0.1 * effort * libm::sin(TAU * pose as f64 / POSES_PER_STRIDE as f64),
            effort,
            hooves: phase_offsets.map(|offset| cycle.foot(pose + offset)),
            ..Self::default()
        }
    }

    fn hoof(self, leg: usize) -> DVec3 {
        self.hooves[leg] + dvec3(LEGS[leg][0], LEGS[leg][1], 0.0)
    }

    fn tubes(self, stretch: f64) -> TubeModel {
        let (mut figure, y, effort) = (TubeModel::default(), DVec3::Y, self.effort);
        let at = |ahead: f64, up: f64| dvec3(ahead, 0.0, up - self.crouch + self.rocking * ahead);
        let body = [(-0.56, 0.1), (-0.42, 0.2), (0.0, 0.22), (0.3, 0.2), (0.44, 0.12)];
        let body = body.map(|(ahead, half)| (at(ahead, BODY_HEIGHT), 0.9 * half, 0.9 * half));
        figure.tube(Main, 6, y, &body);
        let head_base = at(0.5 + 0.04 * effort, 0.89 - 0.1 * effort);
        figure.tube(Main, 4, y, &[(at(0.27, 0.62), 0.1, 0.12), (head_base, 0.07, 0.08)]);
        let head = [(-0.06, 0.02, 0.06), (0.08, 0.0, 0.078), (0.26, -0.09, 0.04)];
        let head = head.map(|(x, z, half)| (head_base + dvec3(x, 0.0, z), half, half));
        figure.tube(Trim, 4, y, &head);
        let ears = [-0.16, 0.16].map(|side| (head_base + dvec3(0.0, side, 0.085), 0.025, 0.015));
        figure.tube(Trim, 4, DVec3::X, &ears);
        let tail = [(at(-0.52, 0.68), 0.035, 0.035), (at(-0.69, 0.5 + 0.2 * effort), 0.02, 0.02)];
        figure.tube(Main, 4, y, &tail);
        for (leg, [ahead, side]) in LEGS.into_iter().enumerate() {
            let (hip, hoof) = (at(ahead, 0.52) + y * side, self.hoof(leg));
            let ankle = hoof + DVec3::Z * 0.05;
            let knee = knee(hip, ankle, 0.245, ahead.signum());
            let joints = [(hip, 0.045, 0.07), (knee, 0.03, 0.035), (ankle, 0.024, 0.026)];
            figure.tube(Trim, 4, y, &[&joints[..], &[(hoof, 0.028, 0.034)]].concat());
        }
        let (sine, cosine) = libm::sincos(self.roll);
        let axes = DMat3::from_cols(
            DVec3::X * stretch,
            dvec3(0.0, cosine, sine),
            dvec3(0.0, -sine, cosine),
        );
        let centre = at(MIDDLE, BODY_HEIGHT);
        let shift = DVec3::Z * (centre.z - self.sink) - axes * centre;
        figure.transformed(DAffine3::from_mat3_translation(axes, shift))
    }
}
