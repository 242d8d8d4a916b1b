//! The biped's actions, as key poses.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DVec3, dvec3};

use super::FigureClip;
use super::walker::{Arm, Stance};
use crate::model::acting::FADE_SECONDS;
use crate::model::morph_mesh::POSES_PER_ACTION;

/// A clip of this length fades into its own start over exactly its last two poses.
const LOOP_SECONDS: f64 = FADE_SECONDS * (POSES_PER_ACTION - 1) as f64;

/// The clips of an action, for a figure that stands in `rest`.
pub(super) fn clips(action: &str, rest: Stance) -> Vec<FigureClip<Stance>> {
    match action {
        "fight" => fight(rest).into(),
        "fall" => vec![fall_on_the_back(rest), fall_on_the_face(rest)],
        "cheer" => vec![cheer(rest)],
        "wave" => vec![wave(rest)],
        "talk" => talk(rest).into(),
        "sit" => vec![sit(rest)],
        _ => Vec::new(),
    }
}

/// The left and the right sole, this far ahead.
fn soles(left: f64, right: f64) -> [DVec3; 2] {
    [dvec3(left, 0.07, 0.0), dvec3(right, -0.07, 0.0)]
}

fn hips(ahead: f64, height: f64) -> DVec3 {
    dvec3(ahead, 0.0, height)
}

/// A cut from above, a thrust, and a parry with a short cut after it.
fn fight(rest: Stance) -> [FigureClip<Stance>; 3] {
    let (low, covering, high) = (Arm(0.3, 1.4, 0.2), Arm(0.6, 1.8, -0.1), Arm(1.3, 2.5, -0.2));
    let key = |[ahead, height, lean, twist]: [f64; 4], left: Arm, right: Arm, blade: f64| Stance {
        hips: hips(ahead, height),
        lean,
        twist,
        soles: soles(0.13, -0.13),
        arms: [left, right],
        blade,
        ..rest
    };
    let guard = key([0.0, 0.485, 0.14, -0.02], covering, Arm(0.2, 1.8, 0.15), 2.6);
    let cut = [
        guard,
        key([-0.02, 0.49, 0.02, -0.04], covering, Arm(1.3, 2.8, 0.3), 3.5),
        key([-0.03, 0.49, -0.1, -0.05], covering, Arm(2.3, 3.6, 0.25), 4.3),
        key([0.02, 0.48, 0.2, 0.01], low, Arm(2.0, 2.6, 0.1), 3.0),
        key([0.06, 0.455, 0.42, 0.05], low, Arm(1.2, 1.4, -0.1), 1.8),
        key([0.05, 0.455, 0.38, 0.04], low, Arm(0.6, 0.9, -0.1), 1.2),
        key([0.02, 0.475, 0.22, 0.0], covering, Arm(0.3, 1.4, 0.1), 2.0),
        guard,
    ];
    let thrust = [
        guard,
        key([-0.02, 0.48, 0.08, -0.04], covering, Arm(-0.4, 1.4, 0.25), 2.0),
        key([-0.04, 0.47, 0.04, -0.06], covering, Arm(-0.9, 1.2, 0.25), 1.7),
        key([0.03, 0.46, 0.26, 0.01], low, Arm(0.4, 1.6, 0.1), 1.65),
        key([0.08, 0.44, 0.42, 0.06], low, Arm(1.3, 1.6, -0.1), 1.6),
        key([0.04, 0.46, 0.28, 0.02], low, Arm(0.6, 1.6, 0.0), 1.7),
        key([0.0, 0.48, 0.16, -0.02], covering, Arm(0.1, 1.6, 0.15), 2.2),
        guard,
    ];
    let parry = [
        guard,
        key([-0.04, 0.46, 0.02, -0.04], high, Arm(0.0, 1.8, 0.3), 2.8),
        key([-0.07, 0.43, -0.16, -0.05], high, Arm(-0.2, 1.7, 0.4), 2.9),
        key([-0.03, 0.46, 0.08, -0.05], high, Arm(1.0, 2.7, 0.5), 3.6),
        key([0.03, 0.47, 0.26, 0.01], covering, Arm(1.4, 2.2, 0.2), 2.6),
        key([0.05, 0.46, 0.34, 0.05], low, Arm(1.0, 1.3, -0.25), 1.5),
        key([0.02, 0.475, 0.2, 0.0], covering, Arm(0.4, 1.5, 0.05), 2.1),
        guard,
    ];
    [(1.05, cut), (0.95, thrust), (1.3, parry)]
}

fn fall_on_the_back(rest: Stance) -> FigureClip<Stance> {
    let key =
        |[ahead, height, lean]: [f64; 3], feet: [f64; 3], arms: [Arm; 2], blade: f64| Stance {
            hips: hips(ahead, height),
            lean,
            soles: soles(feet[0], feet[1]),
            toes: feet[2],
            arms,
            blade,
            ..rest
        };
    let reaching = |left: f64, right: f64, out: f64| {
        [Arm(left, left + 0.4, out), Arm(right, right + 0.4, out)]
    };
    let lying = [Arm(1.5, 1.55, 0.5), Arm(4.6, 4.65, 0.7)];
    let on_the_ground = Stance {
        soles: [dvec3(0.3, 0.13, 0.0), dvec3(0.2, -0.09, 0.0)],
        ..key([-0.16, 0.052, -FRAC_PI_2], [0.0, 0.0, 0.9], lying, 4.68)
    };
    let stances = [
        rest,
        key([-0.04, 0.5, -0.35], [0.02, -0.05, 0.0], reaching(0.6, 0.9, 0.3), 2.9),
        key([-0.1, 0.43, -0.3], [0.03, -0.08, 0.0], reaching(0.9, 1.4, 0.4), 3.0),
        key([-0.15, 0.28, -0.35], [0.06, -0.04, 0.0], reaching(1.2, 1.9, 0.5), 3.1),
        key([-0.17, 0.08, -0.7], [0.16, 0.08, 0.3], reaching(1.6, 2.6, 0.5), 3.4),
        key([-0.16, 0.055, -1.3], [0.26, 0.16, 0.7], reaching(1.8, 3.5, 0.6), 4.1),
        Stance { arms: [Arm(1.5, 1.8, 0.5), Arm(4.4, 4.5, 0.7)], blade: 4.55, ..on_the_ground },
        on_the_ground,
    ];
    (1.0, stances)
}

fn fall_on_the_face(rest: Stance) -> FigureClip<Stance> {
    let key =
        |[ahead, height, lean]: [f64; 3], feet: [f64; 2], arms: [Arm; 2], blade: f64| Stance {
            hips: hips(ahead, height),
            lean,
            soles: soles(feet[0], feet[0] + 0.01),
            toes: feet[1],
            arms,
            blade,
            ..rest
        };
    let (clutching, hanging) = (Arm(0.1, 1.5, -0.3), Arm(0.1, 0.4, 0.2));
    let lying = [Arm(1.5, 1.55, 0.6), Arm(-1.45, -1.5, 0.35)];
    let stances = [
        rest,
        key([-0.03, 0.49, 0.4], [-0.02, 0.0], [clutching, Arm(0.2, 1.0, 0.2)], 1.9),
        key([-0.02, 0.39, 0.45], [-0.1, -0.5], [clutching, hanging], 1.3),
        key([0.0, 0.27, 0.2], [-0.22, -1.7], [clutching, hanging], 1.25),
        key([0.04, 0.26, 0.5], [-0.23, -2.4], [Arm(0.5, 1.2, 0.1), Arm(-0.1, 0.2, 0.4)], 1.2),
        key([0.1, 0.19, 1.1], [-0.3, -2.7], [Arm(1.0, 1.4, 0.4), Arm(-0.8, -0.7, 0.5)], 1.4),
        key([0.12, 0.065, 1.55], [-0.365, -2.9], lying, 1.55),
        key([0.12, 0.052, FRAC_PI_2], [-0.366, -3.0], lying, 1.57),
    ];
    (1.4, stances)
}

/// Poses that repeat after the sixth, from a beat that runs from -1 to 1 this many times a loop.
fn looped(beats: f64, stance: impl Fn(f64) -> Stance) -> FigureClip<Stance> {
    let beat = |k: usize| libm::sin(TAU * beats * k as f64 / (POSES_PER_ACTION - 2) as f64);
    (LOOP_SECONDS, std::array::from_fn(|k| stance(beat(k))))
}

fn cheer(rest: Stance) -> FigureClip<Stance> {
    looped(2.0, |beat| {
        let (hop, arm) = (0.04 * beat, Arm(2.3 + 0.6 * beat, 3.0, 0.35));
        Stance {
            hips: hips(0.0, 0.51 + hop),
            lean: -0.06 - 0.06 * beat,
            soles: rest.soles.map(|sole| sole.with_z(0.7 * hop.max(0.0))),
            arms: [Arm(arm.0 - 0.25, 2.8, 0.4), arm],
            blade: 3.1,
            ..rest
        }
    })
}

fn wave(rest: Stance) -> FigureClip<Stance> {
    looped(2.0, |beat| {
        let arms = [rest.arms[0], Arm(2.5, 3.05, 0.55 + 0.38 * beat)];
        Stance { lean: -0.02, twist: 0.015, arms, blade: 3.1, ..rest }
    })
}

/// Talk with one hand, talk with both, and listening with folded arms.
fn talk(rest: Stance) -> [FigureClip<Stance>; 3] {
    let shifted = |beat: f64, arms: [Arm; 2]| Stance {
        hips: rest.hips + dvec3(0.0, 0.008 * beat, -0.002),
        lean: 0.03 + 0.035 * beat,
        twist: 0.012 * beat,
        arms,
        ..rest
    };
    let open = |beat: f64| Arm(0.15 + 0.12 * beat, 1.5 + 0.4 * beat, 0.12 + 0.15 * beat);
    let folded = Arm(0.25, 1.7, -0.3);
    [
        (1.7, looped(2.0, |beat| shifted(beat, [rest.arms[0], open(beat)])).1),
        (1.6, looped(1.0, |beat| shifted(beat, [open(0.7 * beat), open(beat)])).1),
        (2.8, looped(1.0, |beat| shifted(0.5 * beat, [folded; 2])).1),
    ]
}

/// Down to the ground, with the hands on the knees.
fn sit(rest: Stance) -> FigureClip<Stance> {
    let key = |[ahead, height, lean, feet]: [f64; 4], arm: Arm| Stance {
        hips: hips(ahead, height),
        lean,
        soles: soles(feet, feet),
        arms: [arm; 2],
        blade: 2.4,
        ..rest
    };
    let stances = [
        rest,
        key([-0.04, 0.47, 0.25, 0.0], Arm(0.2, 0.7, 0.05)),
        key([-0.1, 0.37, 0.55, 0.0], Arm(0.4, 0.9, 0.1)),
        key([-0.14, 0.25, 0.7, 0.0], Arm(0.3, 0.7, 0.2)),
        key([-0.16, 0.13, 0.55, 0.03], Arm(0.0, 0.4, 0.3)),
        key([-0.15, 0.055, 0.2, 0.1], Arm(0.1, 0.8, 0.25)),
        key([-0.14, 0.05, 0.08, 0.17], Arm(0.4, 1.4, 0.05)),
        key([-0.14, 0.05, 0.2, 0.18], Arm(0.5, 1.6, -0.08)),
    ];
    (1.1, stances)
}
