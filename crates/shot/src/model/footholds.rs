//! Holds one agent's planted feet to the ground while it turns, sidesteps, starts and stops.

use std::f64::consts::PI;

use glam::{DAffine3, DVec2, DVec3};

use super::stance::eased;
use super::{AnimationState, Character, Locomotion, Transform};

/// A foot that is held this far from its path, in heights, is dragged along.
const FARTHEST: f64 = 0.2;
/// A swinging foot closes on its path at this rate a stride.
const RETURNING: f64 = 12.0;
/// Below this blend no stride will soon free a foot, so one that is this far astray takes a step.
const LINGERING: f64 = 0.25;
const ASTRAY: f64 = 0.02;
/// The seconds that such a step takes, and its height.
const STEP: (f64, f64) = (0.25, 0.03);

/// What an agent's feet remember from one pose to the next.
#[derive(Clone, Debug, Default)]
pub struct Footholds {
    latest: Option<(AnimationState, DAffine3)>,
    /// By leg, from its path to its foot.
    shifts: Vec<DVec2>,
    /// The leg that steps back to its place, and how far it has come, from 0 to 1.
    stepping: Option<(usize, f64)>,
}

impl Footholds {
    /// The pose that follows on the last, for a model that is placed in the world as `body`.
    pub fn pose(
        &mut self,
        character: &Character,
        locomotion: &Locomotion,
        animation: AnimationState,
        body: Transform,
    ) -> Vec<Transform> {
        let body = body.matrix();
        self.shifts.resize(character.footing.legs(), DVec2::ZERO);
        if let Some((before, stood)) = self.latest.replace((animation, body)) {
            self.hold(character, locomotion, [before, animation], body.inverse() * stood);
            self.settle(animation.blend, animation.clock - before.clock);
        }
        character.pose_with(locomotion, animation, |leg| {
            let step = self.stepping.filter(|&(stepping, _)| stepping == leg);
            self.shifts[leg].extend(step.map_or(0.0, |(_, done)| STEP.1 * libm::sin(PI * done)))
        })
    }

    /// `ground` leads from where a point of the ground was in the model to where it is.
    fn hold(
        &mut self,
        character: &Character,
        locomotion: &Locomotion,
        [before, now]: [AnimationState; 2],
        ground: DAffine3,
    ) {
        let strides = now.strides - before.strides;
        // The paths allow for a straight and even way.
        let (even, way) =
            (AnimationState { blend: before.blend, ..now }, locomotion.stride(before.blend));
        for (leg, shift) in self.shifts.iter_mut().enumerate() {
            let [(expected, _), (place, swing)] =
                [even, now].map(|animation| character.footing.foot(leg, animation));
            let was = expected + DVec3::X * way * strides + shift.extend(0.0);
            let held = (ground.transform_point3(was) - place).truncate();
            let freed = *shift / (1.0 + RETURNING * strides.abs());
            *shift = held.lerp(freed, eased(swing)).clamp_length_max(FARTHEST);
        }
    }

    fn settle(&mut self, blend: f64, seconds: f64) {
        let astray = self.shifts.iter().map(|shift| shift.length()).enumerate();
        let farthest = astray.max_by(|a, b| a.1.total_cmp(&b.1));
        let due = farthest.filter(|&(_, astray)| astray > ASTRAY && blend < LINGERING);
        self.stepping = self.stepping.or(due.map(|(leg, _)| (leg, 0.0))).and_then(|(leg, done)| {
            let next = done + seconds / STEP.0;
            self.shifts[leg] *= (1.0 - eased(next)) / (1.0 - eased(done)).max(f64::EPSILON);
            (next < 1.0).then_some((leg, next))
        });
    }
}
