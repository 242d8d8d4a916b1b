//! Finds when in a stride each foot is on the ground, and how fast it moves there.

use glam::{DVec2, DVec3};

use super::leg::RigLeg;
use super::{Character, Transform};

/// A stride is sampled at this many evenly spaced phases.
pub(super) const PHASE_SAMPLES: usize = 48;
/// A foot within this distance of its lowest point, in heights, is on the ground.
pub(super) const CONTACT_HEIGHT: f64 = 0.025;
/// A low foot that moves back slower than this fraction of its typical speed bears no weight.
const MIN_CONTACT_SPEED_FRACTION: f64 = 0.5;
/// The phase samples that a foot takes to lift off or to land.
const LIFT_OFF_SAMPLES: f64 = 5.0;
/// In a slow walk, a foot is on the ground for this fraction of the stride.
const WALK_DUTY_FACTOR: f64 = 0.55;

/// A foot's motion, with an entry for each phase sample.
pub(super) struct FootTrack {
    /// The position of the foot's joint.
    pub joints: Vec<DVec3>,
    /// The height of the foot's lowest vertex.
    pub heights: Vec<f64>,
    /// The body velocity, in heights per stride, at which the lowest vertex would not slide.
    pub root_velocities: Vec<DVec2>,
}

impl FootTrack {
    pub fn new(character: &Character, leg: &RigLeg, poses: &[Vec<Transform>]) -> Self {
        let skins: Vec<_> =
            poses.iter().map(|pose| character.skin_vertices(&leg.skin, pose)).collect();
        let velocity = |phase: usize| {
            let moves = skins[phase].iter().zip(&skins[(phase + 1) % PHASE_SAMPLES]);
            let lowest = moves.min_by(|(a, b), (c, d)| (a.z + b.z).total_cmp(&(c.z + d.z)));
            lowest.map_or(DVec2::ZERO, |(from, to)| (*from - *to).truncate() * PHASE_SAMPLES as f64)
        };
        Self {
            joints: poses
                .iter()
                .map(|pose| character.global_transform(pose, leg.foot).translation)
                .collect(),
            heights: skins.iter().map(|skin| minimum(skin.iter().map(|at| at.z))).collect(),
            root_velocities: (0..PHASE_SAMPLES).map(velocity).collect(),
        }
    }
}

/// Consecutive phase samples in which a foot bears weight, each with the forward root velocity.
type ContactInterval = Vec<(usize, f64)>;

/// A foot's contact intervals in a stride, the longest first. Only a clip with unequal strides has
/// several.
pub(super) struct FootContacts(Vec<ContactInterval>);

impl FootContacts {
    /// The contacts of each foot, or `None` if some foot never bears weight or never lifts.
    pub fn of_feet(tracks: impl Iterator<Item = FootTrack>) -> Option<Vec<Self>> {
        let mut feet: Vec<Self> =
            tracks.map(|track| Self::of_foot(&track)).collect::<Option<_>>()?;
        // Contacts beyond the count that all feet share are stumbles.
        let steps = feet.iter().map(|foot| foot.0.len()).min()?;
        feet.iter_mut().for_each(|foot| foot.0.truncate(steps));
        Some(feet)
    }

    fn of_foot(track: &FootTrack) -> Option<Self> {
        // A clip may hover above the ground plane of the idle pose.
        let ground = minimum(track.heights.iter().copied()).max(0.0);
        let is_low = |phase: usize| track.heights[phase % PHASE_SAMPLES] < ground + CONTACT_HEIGHT;
        let velocity = |phase: usize| {
            track.root_velocities[phase].x * f64::from(is_low(phase) && is_low(phase + 1))
        };
        let typical = interquartile_mean(
            (0..PHASE_SAMPLES).map(velocity).filter(|&velocity| velocity > 0.0).collect(),
        );
        let bears_weight = |phase: usize| velocity(phase) > MIN_CONTACT_SPEED_FRACTION * typical;
        let start = (0..PHASE_SAMPLES).find(|&phase| !bears_weight(phase))?;
        let cycle = (start..start + PHASE_SAMPLES).map(|phase| phase % PHASE_SAMPLES);
        let cycle: Vec<_> = cycle.map(|phase| (phase, velocity(phase))).collect();
        let mut steps: Vec<ContactInterval> =
            cycle.split(|&(phase, _)| !bears_weight(phase)).map(Vec::from).collect();
        let distance =
            |step: &ContactInterval| step.iter().map(|(_, velocity)| velocity).sum::<f64>();
        steps.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
        // A much shorter interval is a foot that scuffs the ground during its swing.
        let longest = distance(steps.first()?);
        steps.retain(|step| distance(step) > longest / 2.0);
        (longest > 0.0).then_some(Self(steps))
    }

    /// How far the feet move the body in one stride.
    pub fn stride_length(feet: &[Self]) -> f64 {
        interquartile_mean(
            feet.iter().flat_map(|foot| foot.0.concat()).map(|(_, velocity)| velocity).collect(),
        )
    }

    /// The swing weight at each phase sample, from 0 on the ground to 1 in full swing, for steps
    /// shortened to `fraction` of the clip's.
    ///
    /// A shorter step stays on the ground longer, and equally long for all `feet`, so that a slow
    /// run becomes a walk.
    pub fn swing(&self, fraction: f64, feet: &[Self]) -> Vec<f64> {
        let down = self.0.concat();
        let longest = feet.iter().map(|foot| foot.0.concat().len()).max().unwrap_or(0) as f64;
        let wanted = (longest / fraction).min(WALK_DUTY_FACTOR * PHASE_SAMPLES as f64);
        let longer = (wanted - down.len() as f64).max(0.0);
        let at_each_end = longer / (2 * self.0.len()) as f64;
        let swing = |phase: usize| {
            let ends = down.iter().flat_map(|&(from, _)| [from, (from + 1) % PHASE_SAMPLES]);
            ((minimum(ends.map(|end| phase_distance(phase, end))) - at_each_end) / LIFT_OFF_SAMPLES)
                .clamp(0.0, 1.0)
        };
        (0..PHASE_SAMPLES).map(swing).collect()
    }
}

/// The mean of the middle half of the values, which leaves out a foot's landing and lift-off.
fn interquartile_mean(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    let middle = &values[values.len() / 4..values.len() - values.len() / 4];
    middle.iter().sum::<f64>() / middle.len().max(1) as f64
}

/// The number of samples between two phases, the shorter way round the stride.
pub(super) fn phase_distance(a: usize, b: usize) -> f64 {
    a.abs_diff(b).min(PHASE_SAMPLES - a.abs_diff(b)) as f64
}

pub(super) fn smoothstep(fraction: f64) -> f64 {
    let fraction = fraction.clamp(0.0, 1.0);
    fraction * fraction * (3.0 - 2.0 * fraction)
}

pub(super) fn minimum(numbers: impl Iterator<Item = f64>) -> f64 {
    numbers.fold(f64::INFINITY, f64::min)
}
