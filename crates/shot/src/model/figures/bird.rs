//! The bird.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3, dvec3};

use super::{FigurePoses, Role};
use crate::model::foot_contacts::smoothstep;
use crate::model::morph_mesh::TubeMaterial::{Main, Trim};
use crate::model::morph_mesh::{POSES_PER_ACTION, TubeModel};
use crate::model::{ClipTiming, Locomotion, POSES_PER_STRIDE};

const WING_BEAT_SECONDS: f64 = 0.3;
/// How long a bird that has landed takes to fold its wings.
const FOLDING_SECONDS: f64 = 0.35;
/// The angles above level of the inner and the outer wing, in radians.
const GLIDING_WINGS: [f64; 2] = [0.12, -0.03];
const LANDING_WINGS: [f64; 2] = [0.9, 1.1];
/// A perched bird's centre is this far above its feet, and its body rears up by this many radians.
const PERCHED_HEIGHT: f64 = 0.15;
const PERCHED_TILT: f64 = 0.5;

#[derive(Clone, Copy)]
struct Stance {
    wings: [f64; 2],
    /// From 0 in flight to 1 on a perch.
    perched: f64,
}

pub(super) fn poses(role: Role<'_>) -> FigurePoses {
    let clips = vec![ClipTiming::new("glide", 1.0), ClipTiming::new("flap", WING_BEAT_SECONDS)];
    // The outer wing lags behind the inner wing.
    let beats = (0..POSES_PER_STRIDE).map(|pose| {
        let beat = TAU * pose as f64 / POSES_PER_STRIDE as f64;
        [0.15 + 0.65 * libm::cos(beat), 0.05 + 0.85 * libm::cos(beat - 0.7)]
    });
    let model = |stance| bird(stance, role.perch_depth);
    let gaits =
        [GLIDING_WINGS].into_iter().chain(beats).map(|wings| Stance { wings, perched: 0.0 });
    let settling = std::array::from_fn(|pose| Stance {
        wings: LANDING_WINGS,
        perched: smoothstep(pose as f64 / (POSES_PER_ACTION - 1) as f64),
    });
    let clips_of =
        |action: &str| Vec::from_iter((action == "sit").then_some((FOLDING_SECONDS, settling)));
    FigurePoses::new(Locomotion::new(clips, vec![0.0, 1.0]), gaits.map(model).collect())
        .with_actions(role, clips_of, model)
}

/// A bird that perches has legs, and `perch_depth` tells how far below the origin its feet then are.
fn bird(Stance { wings: [arm, hand], perched }: Stance, perch_depth: Option<f64>) -> TubeModel {
    let (mut figure, x, y) = (TubeModel::default(), DVec3::X, DVec3::Y);
    let centre = DVec3::Z * (perched * (PERCHED_HEIGHT - perch_depth.unwrap_or(PERCHED_HEIGHT)));
    let tilt = DQuat::from_vec4({
        let (sine, cosine) = libm::sincos(-perched * PERCHED_TILT / 2.0);
        (y * sine).extend(cosine)
    });
    let at = |point: DVec3| centre + tilt * point;
    // On a perch the feathers are fluffed, and the head is drawn up and held level.
    let (plump, lift) = (1.0 + 0.25 * perched, DVec3::Z * perched);
    let neck = at(x * (0.13 - 0.01 * perched)) + lift * 0.012;
    let brow = neck + x * (0.05 + 0.005 * perched) + lift * 0.022;
    let trunk =
        [(-0.16, 0.018), (-0.04, 0.048), (0.07, 0.048)].map(|(ahead, half)| (at(x * ahead), half));
    let body = [trunk[0], trunk[1], trunk[2], (neck, 0.03), (brow, 0.022)];
    figure.tube(Main, 6, y, &body.map(|(at, half)| (at, half * plump, half * plump)));
    figure.tube(Trim, 4, y, &[(brow - x * 0.005, 0.015, 0.015), (brow + x * 0.07, 0.002, 0.002)]);
    let tail_tip = (at(x * -0.31) + lift * 0.04, 0.065 - 0.035 * perched, 0.003);
    figure.tube(Main, 4, y, &[tail_tip, (at(x * -0.12), 0.022, 0.008)]);
    for side in [1.0, -1.0] {
        let out = |angle: f64| dvec3(0.0, side * libm::cos(angle), libm::sin(angle));
        let shoulder = dvec3(0.015, 0.03 * side, 0.015);
        let wrist = shoulder + out(arm) * 0.21 + x * 0.025;
        let tip = wrist + out(hand) * 0.26 - x * 0.08;
        let spread = [(shoulder, 0.075, 0.008), (wrist, 0.075, 0.006), (tip, 0.022, 0.002)];
        // A folded wing lies along the flank, with its leading edge down.
        let folded = [(0.08, 0.058, 0.02), (-0.04, 0.068, 0.046), (-0.25, 0.014, 0.008)];
        let wing: [_; 3] = std::array::from_fn(|k| {
            let ((open, chord, thickness), (ahead, aside, depth)) = (spread[k], folded[k]);
            let point = open.lerp(dvec3(ahead, aside * side, 0.012), perched);
            (at(point), chord + (depth - chord) * perched, thickness)
        });
        let chord_axis = x.lerp(dvec3(0.0, 0.3 * side, -1.0), perched).normalize();
        figure.tube(Main, 4, tilt * chord_axis, &wing);
        if let Some(depth) = perch_depth {
            let (hip, tucked) =
                (at(dvec3(-0.02, 0.022 * side, -0.025)), at(dvec3(-0.11, 0.01 * side, -0.02)));
            let foot = tucked.lerp(dvec3(0.0, 0.028 * side, -depth), perched);
            figure.tube(Trim, 4, y, &[(hip, 0.011, 0.011), (foot, 0.005, 0.005)]);
        }
    }
    figure
}
