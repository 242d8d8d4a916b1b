//! What an agent looks like from above.

use std::f64::consts::TAU;

use muster::Gait;
use muster_geom::{DVec2, plane};
use muster_shot::AgentSample;
use muster_shot::model::{BuiltinFigure, Model};

use super::canvas::{Brush, Canvas};
use super::frame_cache::Marker;
use super::painter::{DARK_LINE, WHITE};

/// Half a bird's outline, from the beak over a wing to the tail, in units of half the wingspan.
const BIRD: [[f64; 2]; 7] =
    [[0.6, 0.0], [0.3, 0.12], [0.3, 0.45], [-0.2, 1.0], [-0.1, 0.4], [-0.2, 0.1], [-0.65, 0.16]];
/// A perched bird is this share of its wingspan wide.
const FOLDED_SPREAD: f64 = 0.3;
/// Half a fish's outline, from the snout to the fork of the tail, in units of half its length.
const FISH: [[f64; 2]; 6] =
    [[1.0, 0.0], [0.6, 0.2], [0.1, 0.24], [-0.65, 0.05], [-1.0, 0.24], [-0.87, 0.0]];
/// A swimming fish's tail swings aside by this share of half its length.
const TAIL_SWING: f64 = 0.26;
/// Half an animal's outline, in units of half its length and of its radius.
const ANIMAL: [[f64; 2]; 6] =
    [[0.85, 0.2], [0.55, 0.55], [0.0, 0.66], [-0.6, 0.62], [-0.98, 0.35], [-1.08, 0.0]];
/// Half the outline of a body that lies, in units of its radius.
const LYING: [[f64; 2]; 4] = [[2.0, 0.25], [0.2, 0.45], [-1.2, 0.65], [-2.0, 0.2]];
/// The fallen are faint, so that those who step over them stand out.
const LYING_OPACITY: f32 = 0.4;
/// A wing is drawn at least this long, so that a distant bird's heading shows.
const MIN_WING_PIXELS: f64 = 3.5;

#[derive(Clone, Copy, Debug)]
pub(super) enum Silhouette {
    /// Or a capsule, if the body is long.
    Disc,
    Animal,
    /// An agent that has fallen.
    Lying,
    /// `spread` is the fraction of the wingspan that shows as the bird flaps and banks.
    Bird {
        spread: f32,
    },
    /// `swing` is how far its tail is to the left, from -1 to 1.
    Fish {
        swing: f32,
    },
}

impl Silhouette {
    pub fn of(agent: &AgentSample, model: &Model) -> Self {
        match model.figure {
            _ if agent.action == muster::Action::FALL => Self::Lying,
            BuiltinFigure::Walker | BuiltinFigure::Soldier => Self::Disc,
            BuiltinFigure::Animal => Self::Animal,
            BuiltinFigure::Fish => {
                let animation = agent.animation;
                Self::Fish {
                    swing: (animation.blend.min(1.0) * libm::sin(TAU * animation.strides)) as f32,
                }
            }
            BuiltinFigure::Bird
                if model.locomotion.flies && matches!(agent.gait, Gait::Stand | Gait::Walk) =>
            {
                Self::Bird { spread: FOLDED_SPREAD as f32 }
            }
            BuiltinFigure::Bird => {
                let AgentSample { animation, attitude: [.., roll], .. } = agent;
                let raised = animation.blend * libm::cos(TAU * animation.strides).max(0.0);
                Self::Bird {
                    spread: ((1.0 - 0.4 * raised) * libm::cos(roll.to_radians()).max(0.4)) as f32,
                }
            }
        }
    }
}

pub(super) fn draw(canvas: &mut Canvas, marker: &Marker, opacity: f32) {
    let (brush, radius) = (Brush(marker.colour, opacity), f64::from(marker.radius));
    let (ahead, pixels) = (
        plane::direction(marker.heading.to_radians().into()),
        (radius * canvas.pixels_per_metre) as f32,
    );
    let half_length = f64::from(marker.length) / 2.0;
    let to_front = ahead * (half_length - radius).max(0.0);
    let mirrored = |half: &'static [[f64; 2]], size: DVec2| {
        let other = half.iter().rev().map(|&[x, y]| [x, -y]);
        half.iter()
            .copied()
            .chain(other)
            .map(move |corner| marker.at + ahead.rotate(size * DVec2::from(corner)))
    };
    match marker.silhouette {
        Silhouette::Bird { spread } => {
            let wing = (1.5 * radius).max(MIN_WING_PIXELS / canvas.pixels_per_metre);
            canvas.fill([mirrored(&BIRD, DVec2::new(wing, wing * f64::from(spread)))], brush);
        }
        Silhouette::Lying => {
            let faint = Brush(marker.colour, LYING_OPACITY * opacity);
            canvas.fill([mirrored(&LYING, DVec2::splat(radius))], faint);
        }
        Silhouette::Fish { swing } => {
            let half_length = (1.5 * radius).max(MIN_WING_PIXELS / canvas.pixels_per_metre);
            let bent = mirrored(&FISH, DVec2::splat(half_length)).map(|corner| {
                let aft = (1.0 - (corner - marker.at).dot(ahead) / half_length) / 2.0;
                corner + ahead.perp() * (TAIL_SWING * half_length * f64::from(swing) * aft * aft)
            });
            canvas.fill([bent], brush);
        }
        Silhouette::Animal if pixels >= 2.0 => {
            canvas.fill([mirrored(&ANIMAL, DVec2::new(half_length, radius))], brush);
            canvas.disc(
                marker.at + ahead * 0.9 * half_length,
                0.36 * pixels,
                DARK_LINE.with_opacity(opacity),
            );
        }
        Silhouette::Animal | Silhouette::Disc => {
            if to_front == DVec2::ZERO {
                canvas.disc(marker.at, pixels.max(0.9), brush);
            } else {
                let spine = [marker.at - to_front, marker.at + to_front];
                canvas.stroke([spine], false, 2.0 * pixels.max(0.9), brush);
            }
            if pixels >= 3.0 {
                canvas.disc(
                    marker.at + to_front + ahead * 0.5 * radius,
                    0.3 * pixels,
                    WHITE.with_opacity(0.9 * opacity),
                );
            }
        }
    }
}
