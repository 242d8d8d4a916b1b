//! The fish. It is 1 long, and swims by a wave that runs down its body.

use std::f64::consts::TAU;

use glam::{DVec3, dvec3};

use super::{FigurePoses, Role};
use crate::model::morph_mesh::TubeMaterial::{Main, Trim};
use crate::model::morph_mesh::TubeModel;
use crate::model::{ClipTiming, Locomotion, POSES_PER_STRIDE};

const TAIL_BEAT_SECONDS: f64 = 0.4;
/// The body holds this much of a wave.
const WAVES_PER_LENGTH: f64 = 0.85;
/// How far the head and the tip of the tail swing aside.
const HEAD_SWING: f64 = 0.018;
const TAIL_SWING: f64 = 0.13;
/// From the tail's root to the snout: the place along the fish, half its width and half its depth.
const BODY: [(f64, f64, f64); 7] = [
    (-0.34, 0.008, 0.022),
    (-0.2, 0.024, 0.052),
    (-0.03, 0.045, 0.088),
    (0.14, 0.055, 0.1),
    (0.3, 0.048, 0.082),
    (0.43, 0.028, 0.044),
    (0.5, 0.006, 0.008),
];
/// From the axis down to the tip of the tail.
const HALF_HEIGHT: f64 = 0.15;
const FIN_THICKNESS: f64 = 0.004;

pub(super) fn poses(role: Role<'_>) -> FigurePoses {
    let clips = vec![ClipTiming::new("glide", 1.0), ClipTiming::new("swim", TAIL_BEAT_SECONDS)];
    // One that does not fly has the ground at its origin.
    let height = if role.flies { 0.0 } else { HALF_HEIGHT };
    let gaits =
        [None].into_iter().chain((0..POSES_PER_STRIDE).map(Some)).map(|pose| fish(pose, height));
    FigurePoses::new(Locomotion::new(clips, vec![0.0, 0.7]), gaits.collect())
}

/// The fish in one pose of a tail beat, or coasting for `None`.
fn fish(pose: Option<usize>, height: f64) -> TubeModel {
    let (mut figure, y) = (TubeModel::default(), DVec3::Y);
    let at = |ahead: f64, up: f64| {
        let aft = 0.5 - ahead;
        let wave = pose.map_or(0.0, |pose| {
            libm::sin(TAU * (pose as f64 / POSES_PER_STRIDE as f64 - WAVES_PER_LENGTH * aft))
        });
        dvec3(ahead, wave * (HEAD_SWING + (TAIL_SWING - HEAD_SWING) * aft * aft), height + up)
    };
    figure.tube(Main, 6, y, &BODY.map(|(ahead, width, depth)| (at(ahead, 0.0), width, depth)));
    // The tail's two lobes, the back's fin and the belly's, each from its root to its tip.
    let fins = [
        [(-0.32, 0.0, 0.03), (-0.48, 0.14, 0.008)],
        [(-0.32, 0.0, 0.03), (-0.48, -0.14, 0.008)],
        [(0.14, 0.07, 0.055), (0.0, 0.19, 0.008)],
        [(-0.12, -0.04, 0.03), (-0.2, -0.11, 0.006)],
    ];
    for fin in fins {
        figure.tube(
            Trim,
            4,
            y,
            &fin.map(|(ahead, up, chord)| (at(ahead, up), FIN_THICKNESS, chord)),
        );
    }
    for side in [1.0, -1.0] {
        let (root, tip) = (at(0.25, -0.035) + y * 0.04 * side, at(0.15, -0.07) + y * 0.11 * side);
        figure.tube(
            Trim,
            4,
            DVec3::Z,
            &[(root, FIN_THICKNESS, 0.028), (tip, FIN_THICKNESS, 0.008)],
        );
    }
    let eyes = [-0.04, 0.04].map(|side| (at(0.4, 0.015) + y * side, 0.011, 0.011));
    figure.tube(Trim, 4, DVec3::X, &eyes);
    figure
}
