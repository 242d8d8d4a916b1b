//! Fits a model to a level: its body to the slope, and each foot to the ground under it.

use glam::{DAffine3, DVec3};
use muster::{Level, Point};

use super::foot_contacts::smoothstep;
use super::{AnimationState, Model, MorphWeights, Transform, orientation};
use crate::AgentSample;

/// A foot is lifted, and a body sinks or rises, by at most this, in heights.
pub(super) const MAX_FOOT_LIFT: f64 = 0.3;
/// In radians.
pub(super) const MAX_FOOT_TILT: f64 = 0.6;
/// Further legs keep to the body's own plane.
pub(super) const MAX_FITTED_LEGS: usize = 8;
/// From the middle of a sole to its heel, in heights.
const HALF_SOLE: f64 = 0.04;
/// Ground that rises or falls more steeply than this from a body's origin is a wall or a drop.
const MAX_GRADIENT: f64 = 1.2;
/// A figure's foot is in full swing at this height.
const SWING_HEIGHT: f64 = 0.03;

/// How a pose is changed so that its feet meet the ground. Lengths are in heights.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footing {
    /// How far the body is lowered, so that the lowest foot reaches the ground. Below 0 if it is
    /// raised.
    pub(super) sink: f64,
    /// For each leg, how far its foot is then lifted.
    pub(super) lifts: [f64; MAX_FITTED_LEGS],
    /// For each leg, how far its toes are turned up, in radians.
    pub(super) tilts: [f64; MAX_FITTED_LEGS],
}

/// A level as a model at some place sees it.
struct GroundProbe<'a> {
    level: &'a Level,
    to_world: DAffine3,
    size: f64,
}

impl<'a> GroundProbe<'a> {
    fn new(level: &'a Level, body: Transform) -> Self {
        Self { level, to_world: body.matrix(), size: body.scale.z }
    }

    /// How far the ground is above a point of the model's base plane. 0 at a wall or a drop.
    fn height(&self, point: DVec3) -> f64 {
        let point = point.with_z(0.0);
        let at = self.to_world.transform_point3(point);
        let floor = self.level.floor_at(Point::from(at.to_array()));
        let height = floor.map_or(0.0, |floor| (floor - at.z) / self.size);
        if height.abs() <= MAX_FOOT_LIFT.max(MAX_GRADIENT * point.length()) { height } else { 0.0 }
    }

    /// The angle in degrees of the line that best fits the ground from `-reach` to `reach`. Many
    /// samples keep it steady on stairs.
    fn incline(&self, reach: DVec3) -> f64 {
        let shares = [0.25, 0.5, 0.75, 1.0];
        let rise = |share: f64| self.height(reach * share) - self.height(-reach * share);
        let moment: f64 = shares.iter().map(|&share| share * rise(share)).sum();
        let spread: f64 = shares.iter().map(|share| 2.0 * share * share).sum();
        libm::atan(moment / (spread * reach.length())).to_degrees()
    }

    /// The height and the tilt of a sole. Across the edge of a step it rests on the upper tread.
    fn tread(&self, sole: DVec3) -> (f64, f64) {
        let [heel, middle, toe] =
            [-HALF_SOLE, 0.0, HALF_SOLE].map(|ahead| self.height(sole + DVec3::X * ahead));
        match (heel.midpoint(toe) - middle).abs() < 0.25 * HALF_SOLE {
            true => (middle, libm::atan((toe - heel) / (2.0 * HALF_SOLE))),
            false => (heel.max(middle).max(toe), 0.0),
        }
    }

    /// The mean height along a stretch of a step, which a swinging foot follows without a jump.
    fn mean_height(&self, sole: DVec3, reach: f64) -> f64 {
        let shares = [-1.0, -0.6, -0.2, 0.2, 0.6, 1.0];
        let heights = shares.map(|share| self.height(sole + DVec3::X * reach * share));
        heights.iter().sum::<f64>() / heights.len() as f64
    }
}

impl Model {
    /// The pitch and roll in degrees that lay a long body, or any that has gone down, along a level.
    pub fn slant(&self, level: &Level, agent: &AgentSample) -> Option<[f64; 2]> {
        let animation = agent.animation;
        let lowness = match animation.acting.is_active() {
            true => self.repertoire.lowness(animation.acting),
            false => 0.0,
        };
        if self.locomotion.flies || !(self.is_long() || lowness > 0.0) {
            return None;
        }
        let rotation = orientation([agent.attitude[0], 0.0, 0.0]);
        let probe = GroundProbe::new(level, Transform { rotation, ..agent.body() });
        let pitch = probe.incline(DVec3::X * (0.3 * self.length).max(0.4));
        let roll = if lowness > 0.0 { lowness * probe.incline(DVec3::Y * 0.3) } else { 0.0 };
        Some([if self.is_long() { pitch } else { lowness * pitch }, roll])
    }

    /// How the feet meet a level, for a model whose world transform is `body`.
    pub fn footing(&self, level: &Level, animation: AnimationState, body: Transform) -> Footing {
        if self.fitted_legs() == 0 {
            return Footing::default();
        }
        let held = self.repertoire.layers(animation.acting).filter(|layer| layer.is_held);
        let share = 1.0 - held.map(|layer| layer.weight).sum::<f64>();
        let (probe, mut footing) = (GroundProbe::new(level, body), Footing::default());
        // A body on a ladder or in a jump leaves the ground behind.
        let share = share * smoothstep(2.0 + 2.0 * probe.height(DVec3::ZERO) / MAX_FOOT_LIFT);
        let reach = 0.2 * self.locomotion.stride_length(animation.blend);
        let legs = if share > 0.0 { self.fitted_legs() } else { 0 };
        for leg in 0..legs {
            let (sole, swing) = self.sole(leg, animation);
            let (planted, tilt) = if swing < 1.0 { probe.tread(sole) } else { (0.0, 0.0) };
            let swung = if swing > 0.0 { probe.mean_height(sole, reach) } else { 0.0 };
            footing.lifts[leg] = share * (planted + (swung - planted) * swing);
            footing.tilts[leg] = share * (1.0 - swing) * tilt.clamp(-MAX_FOOT_TILT, MAX_FOOT_TILT);
        }
        let lowest = footing.lifts[..legs].iter().copied().reduce(f64::min).unwrap_or(0.0);
        footing.sink = -lowest.clamp(-MAX_FOOT_LIFT, MAX_FOOT_LIFT);
        for lift in &mut footing.lifts[..legs] {
            *lift = (*lift + footing.sink).clamp(0.0, MAX_FOOT_LIFT);
        }
        footing
    }

    fn fitted_legs(&self) -> usize {
        match &self.character {
            _ if self.locomotion.flies || self.seat.is_some() => 0,
            Some(character) => character.foot_paths.leg_count().min(MAX_FITTED_LEGS),
            None => self.soles.first().map_or(0, Vec::len),
        }
    }

    /// Where a foot is, and its swing weight: 0 on the ground, and 1 in full swing.
    fn sole(&self, leg: usize, animation: AnimationState) -> (DVec3, f64) {
        if let Some(character) = &self.character {
            let (ankle, swing) = character.foot_paths.foot(leg, animation);
            return (ankle + DVec3::X * HALF_SOLE, swing);
        }
        let weights = MorphWeights::of_gaits(self.locomotion.clips.len(), animation);
        let sole = weights.blend(|pose| self.soles[pose][leg]);
        (sole, smoothstep(sole.z / SWING_HEIGHT))
    }
}
