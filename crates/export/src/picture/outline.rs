//! What an agent looks like from above.

use std::f64::consts::TAU;

use muster_geom::{DVec2, plane};
use muster_shot::AgentSample;
use muster_shot::model::{BuiltinFigure, Model};

use super::canvas::{Canvas, Ink};
use super::painter::{LINE, PAPER};
use super::reel::Dot;

/// Half a bird, from its beak over a wing to its tail, in half its span.
const BIRD: [[f64; 2]; 7] =
    [[0.6, 0.0], [0.3, 0.12], [0.3, 0.45], [-0.2, 1.0], [-0.1, 0.4], [-0.2, 0.1], [-0.65, 0.16]];
/// Half an animal's body, in its radius.
const ANIMAL: [[f64; 2]; 6] =
    [[0.85, 0.2], [0.55, 0.55], [0.0, 0.66], [-0.6, 0.62], [-0.98, 0.35], [-1.08, 0.0]];
/// However far away, a bird's wing is this many pixels long, so that its heading shows.
const SMALLEST_WING: f64 = 3.5;

#[derive(Clone, Copy, Debug)]
pub(super) enum Outline {
    Disc,
    Animal,
    /// The share of its span that shows as it flaps and banks.
    Bird {
        spread: f32,
    },
}

impl Outline {
    pub fn of(figure: &AgentSample, model: &Model) -> Self {
        match model.figure {
            BuiltinFigure::Walker => Self::Disc,
            BuiltinFigure::Animal => Self::Animal,
            BuiltinFigure::Bird => {
                let AgentSample { animation, attitude: [.., roll], .. } = figure;
                let raised = animation.blend * libm::cos(TAU * animation.strides).max(0.0);
                Self::Bird {
                    spread: ((1.0 - 0.4 * raised) * libm::cos(roll.to_radians()).max(0.4)) as f32,
                }
            }
        }
    }
}

pub(super) fn draw(canvas: &mut Canvas, dot: &Dot, opacity: f32) {
    let (ink, radius) = (Ink(dot.colour, opacity), f64::from(dot.radius));
    let (ahead, pixels) =
        (plane::direction(dot.heading.to_radians().into()), (radius * canvas.scale) as f32);
    let mirrored = |half: &'static [[f64; 2]], size: DVec2| {
        let other = half.iter().rev().map(|&[x, y]| [x, -y]);
        half.iter()
            .copied()
            .chain(other)
            .map(move |corner| dot.at + ahead.rotate(size * DVec2::from(corner)))
    };
    match dot.outline {
        Outline::Bird { spread } => {
            let wing = (1.5 * radius).max(SMALLEST_WING / canvas.scale);
            canvas.fill([mirrored(&BIRD, DVec2::new(wing, wing * f64::from(spread)))], ink);
        }
        Outline::Animal if pixels >= 2.0 => {
            canvas.fill([mirrored(&ANIMAL, DVec2::splat(radius))], ink);
            canvas.disc(dot.at + ahead * 0.9 * radius, 0.36 * pixels, LINE.faded(opacity));
        }
        Outline::Animal | Outline::Disc => {
            canvas.disc(dot.at, pixels.max(0.9), ink);
            if pixels >= 3.0 {
                canvas.disc(
                    dot.at + ahead * 0.5 * radius,
                    0.3 * pixels,
                    PAPER.faded(0.9 * opacity),
                );
            }
        }
    }
}
