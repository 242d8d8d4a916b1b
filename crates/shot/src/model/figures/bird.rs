//! The bird.

use std::f64::consts::TAU;

use glam::{DVec3, dvec3};

use super::FigurePoses;
use crate::model::morph_mesh::TubeMaterial::{Main, Trim};
use crate::model::morph_mesh::TubeModel;
use crate::model::{ClipTiming, Locomotion, POSES_PER_STRIDE};

const WING_BEAT_SECONDS: f64 = 0.3;

pub(super) fn poses() -> FigurePoses {
    let clips = vec![ClipTiming::new("glide", 1.0), ClipTiming::new("flap", WING_BEAT_SECONDS)];
    let gaits = [None].into_iter().chain((0..POSES_PER_STRIDE).map(Some)).map(bird);
    FigurePoses::new(Locomotion::new(clips, vec![0.0, 1.0]), gaits.collect())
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
