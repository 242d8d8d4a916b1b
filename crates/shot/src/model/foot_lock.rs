//! Foot locking: pins an agent's planted feet to the ground while it turns, sidesteps, starts and
//! stops.

use std::f64::consts::PI;

use glam::{DAffine3, DVec2, DVec3};
use muster::Level;

use super::foot_contacts::smoothstep;
use super::{AnimationState, Character, Locomotion, Model, Pose, Transform};

/// A pinned foot slides once it is this far from its path, in heights.
const MAX_FOOT_OFFSET: f64 = 0.2;
/// How fast a swinging foot returns to its path.
const RETURN_RATE_PER_STRIDE: f64 = 12.0;
/// Below this blend an agent barely strides, so a displaced foot needs a corrective step.
const IDLE_BLEND: f64 = 0.25;
/// A foot this far from its path, in heights, takes a corrective step.
const MIN_CORRECTION_OFFSET: f64 = 0.02;
/// The duration of a corrective step.
const CORRECTION_SECONDS: f64 = 0.25;
/// How high a corrective step lifts the foot, in heights.
const CORRECTION_LIFT: f64 = 0.03;

/// The state of one agent's feet, carried from one pose to the next.
#[derive(Clone, Debug, Default)]
pub struct FootLock {
    previous: Option<(AnimationState, DAffine3)>,
    /// For each leg, the foot's offset from its path.
    offsets: Vec<DVec2>,
    /// The leg that is stepping back to its path, and its progress from 0 to 1.
    corrective_step: Option<(usize, f64)>,
}

impl FootLock {
    /// The next pose of a model's character, whose world transform is `body`: with its actions, and
    /// with its feet on the level if there is one. `None` for a model without a character.
    pub fn pose(
        &mut self,
        model: &Model,
        animation: AnimationState,
        body: Transform,
        level: Option<&Level>,
    ) -> Option<Pose> {
        let (character, locomotion) = (model.character.as_ref()?, &model.locomotion);
        if model.seat.is_some() {
            return Some(character.pose(model, animation, None, |_| DVec3::ZERO));
        }
        let footing = level.map(|level| model.footing(level, animation, body));
        let body = body.matrix();
        self.offsets.resize(character.foot_paths.leg_count(), DVec2::ZERO);
        if let Some((before, previous_body)) = self.previous.replace((animation, body)) {
            self.pin_planted_feet(
                character,
                locomotion,
                [before, animation],
                body.inverse() * previous_body,
            );
            self.step_back_to_paths(animation.blend, animation.clock - before.clock);
        }
        Some(character.pose(model, animation, footing.as_ref(), |leg| {
            let step = self.corrective_step.filter(|&(stepping_leg, _)| stepping_leg == leg);
            self.offsets[leg].extend(
                step.map_or(0.0, |(_, progress)| CORRECTION_LIFT * libm::sin(PI * progress)),
            )
        }))
    }

    /// `previous_to_current` maps a point of the ground from the previous model space to the
    /// current one.
    fn pin_planted_feet(
        &mut self,
        character: &Character,
        locomotion: &Locomotion,
        [before, now]: [AnimationState; 2],
        previous_to_current: DAffine3,
    ) {
        let strides = now.strides - before.strides;
        // The foot paths already account for straight motion at a constant speed.
        let (same_blend, stride_length) =
            (AnimationState { blend: before.blend, ..now }, locomotion.stride_length(before.blend));
        for (leg, offset) in self.offsets.iter_mut().enumerate() {
            let [(expected, _), (position, swing)] =
                [same_blend, now].map(|animation| character.foot_paths.foot(leg, animation));
            let previous_position =
                expected + DVec3::X * stride_length * strides + offset.extend(0.0);
            let pinned =
                (previous_to_current.transform_point3(previous_position) - position).truncate();
            let released = *offset / (1.0 + RETURN_RATE_PER_STRIDE * strides.abs());
            *offset = pinned.lerp(released, smoothstep(swing)).clamp_length_max(MAX_FOOT_OFFSET);
        }
    }

    fn step_back_to_paths(&mut self, blend: f64, seconds: f64) {
        let distances = self.offsets.iter().map(|offset| offset.length()).enumerate();
        let farthest = distances.max_by(|a, b| a.1.total_cmp(&b.1));
        let due = farthest
            .filter(|&(_, distance)| distance > MIN_CORRECTION_OFFSET && blend < IDLE_BLEND);
        self.corrective_step =
            self.corrective_step.or(due.map(|(leg, _)| (leg, 0.0))).and_then(|(leg, progress)| {
                let next = progress + seconds / CORRECTION_SECONDS;
                self.offsets[leg] *=
                    (1.0 - smoothstep(next)) / (1.0 - smoothstep(progress)).max(f64::EPSILON);
                (next < 1.0).then_some((leg, next))
            });
    }
}
