//! Removes foot sliding from a character's clips.
//!
//! In most clips the planted feet move unevenly, and at speeds that differ from foot to foot. So
//! each foot gets a corrected path through the stride, and inverse kinematics (IK) bends the legs
//! to follow the paths.

use glam::{DVec2, DVec3};

use super::foot_contacts::{FootContacts, FootTrack, PHASE_SAMPLES, phase_distance, smoothstep};
use super::leg::{MIN_FOOT_TRAVEL, RigLeg};
use super::locomotion::lerp_weights;
use super::{AnimationState, Character, Footing, Locomotion, Transform};

/// Paths are computed for this many step lengths between standing and the full walk.
const STEP_LENGTH_LEVELS: usize = 4;
/// Below this blend, IK fades out and the feet go to their places in the idle clip.
const FULL_IK_BLEND: f64 = 0.1;
/// A swinging foot clears the ground by at least this, in heights.
const MIN_SWING_HEIGHT: f64 = 0.025;
/// The pelvis is lowered by at most this, in heights, so that a foot can reach its path.
const MAX_PELVIS_DROP: f64 = 0.08;
/// The phase samples over which the pelvis eases down and up.
const PELVIS_DROP_EASE_SAMPLES: f64 = 10.0;

/// The slide-free position of each foot at each blend and stride phase.
#[derive(Clone, Debug, Default)]
pub struct FootPaths {
    legs: Vec<RigLeg>,
    /// One entry for each step length from standing to the full walk, and then one for the run.
    strides: Vec<StridePaths>,
}

/// The foot paths of one stride. The innermost lists have an entry for each phase sample.
#[derive(Clone, Debug)]
struct StridePaths {
    /// For each leg, the position of the foot's joint.
    paths: Vec<Vec<DVec3>>,
    /// For each leg, the swing weight: 0 on the ground, 1 in full swing.
    swings: Vec<Vec<f64>>,
    /// How far the pelvis is lowered.
    pelvis_drops: Vec<f64>,
}

impl FootPaths {
    /// The paths and each clip's stride length, or `None` unless the feet move the body in every
    /// gait.
    pub(super) fn new(
        character: &Character,
        locomotion: &Locomotion,
        legs: Vec<RigLeg>,
    ) -> Option<(Self, Vec<f64>)> {
        let contacts = |clip: usize| {
            let poses = character.stride_poses(locomotion, clip as f64);
            FootContacts::of_feet(legs.iter().map(|leg| FootTrack::new(character, leg, &poses)))
        };
        let gaits: Vec<Vec<FootContacts>> =
            (1..locomotion.clips.len()).map(contacts).collect::<Option<_>>()?;
        let lengths: Vec<f64> =
            gaits.iter().map(|contacts| FootContacts::stride_length(contacts)).collect();
        if lengths.iter().any(|&length| length <= MIN_FOOT_TRAVEL) {
            return None;
        }
        let fractions =
            (0..=STEP_LENGTH_LEVELS).map(|step| (0, step as f64 / STEP_LENGTH_LEVELS as f64));
        let stride = |(gait, fraction): (usize, f64)| {
            let poses = character.stride_poses(locomotion, gait as f64 + fraction);
            StridePaths::new(character, &legs, &poses, &gaits[gait], lengths[gait], fraction)
        };
        let strides =
            fractions.chain((1..gaits.len()).map(|gait| (gait, 1.0))).map(stride).collect();
        Some((Self { legs, strides }, [0.0].into_iter().chain(lengths).collect()))
    }

    pub(super) fn legs(&self) -> &[RigLeg] {
        &self.legs
    }

    pub(super) fn leg_count(&self) -> usize {
        self.legs.len()
    }

    /// A foot's position on its path, and its swing weight.
    pub(super) fn foot(&self, leg: usize, animation: AnimationState) -> (DVec3, f64) {
        self.neighbouring_samples(animation).fold(
            Default::default(),
            |(position, swing), (stride, phase, fraction)| {
                (
                    position + stride.paths[leg][phase] * fraction,
                    swing + stride.swings[leg][phase] * fraction,
                )
            },
        )
    }

    /// Bends the legs of a blended pose so that each foot is on its path, plus its offset.
    pub(super) fn plant(
        &self,
        character: &Character,
        pose: &mut [Transform],
        animation: AnimationState,
        foot_offset: impl Fn(usize) -> DVec3,
    ) {
        if self.legs.is_empty() {
            return;
        }
        let ik_weight = (animation.blend / FULL_IK_BLEND).min(1.0);
        let pelvis_drop: f64 = self
            .neighbouring_samples(animation)
            .map(|(stride, phase, fraction)| stride.pelvis_drops[phase] * fraction)
            .sum();
        pose[0].translation.z -= pelvis_drop * ik_weight;
        for (index, leg) in self.legs.iter().enumerate() {
            let original = character.global_transform(pose, leg.foot).translation;
            let target =
                original.lerp(self.foot(index, animation).0, ik_weight) + foot_offset(index);
            if target != original {
                leg.solve_ik(character, pose, target);
            }
        }
    }

    /// Lowers the body and lifts and tilts each foot, as the ground asks.
    pub(super) fn fit(&self, character: &Character, pose: &mut [Transform], footing: &Footing) {
        pose[0].translation.z -= footing.sink;
        for ((leg, lift), tilt) in self.legs.iter().zip(footing.lifts).zip(footing.tilts) {
            if lift > 0.0 {
                let foot = character.global_transform(pose, leg.foot).translation;
                leg.solve_ik(character, pose, foot + DVec3::Z * lift);
            }
            if tilt != 0.0 {
                leg.tilt(character, pose, tilt);
            }
        }
    }

    /// The four samples to interpolate for an animation state: the stride, phase and weight of
    /// each.
    fn neighbouring_samples(
        &self,
        animation: AnimationState,
    ) -> impl Iterator<Item = (&StridePaths, usize, f64)> {
        let level =
            animation.blend.min(1.0) * STEP_LENGTH_LEVELS as f64 + (animation.blend - 1.0).max(0.0);
        let phases = lerp_weights(
            animation.strides.rem_euclid(1.0) * PHASE_SAMPLES as f64,
            PHASE_SAMPLES + 1,
        );
        lerp_weights(level, self.strides.len()).into_iter().flat_map(move |(stride, weight)| {
            phases.map(|(phase, fraction)| {
                (&self.strides[stride], phase % PHASE_SAMPLES, weight * fraction)
            })
        })
    }
}

impl StridePaths {
    /// The paths for steps shortened to `fraction` of a gait whose full stride has this `length`.
    fn new(
        character: &Character,
        legs: &[RigLeg],
        poses: &[Vec<Transform>],
        contacts: &[FootContacts],
        length: f64,
        fraction: f64,
    ) -> Self {
        let (mut paths, mut swings, mut required_drops) =
            (Vec::new(), Vec::new(), [0.0_f64; PHASE_SAMPLES]);
        for (leg, foot_contacts) in legs.iter().zip(contacts) {
            let swing = if fraction > 0.0 {
                foot_contacts.swing(fraction, contacts)
            } else {
                vec![0.0; PHASE_SAMPLES]
            };
            let mut path = path(&FootTrack::new(character, leg, poses), &swing, length * fraction);
            if 0.0 < fraction && fraction < 1.0 {
                // Short steps are taken under the hip, even if the idle clip has the feet apart.
                let down = (0..PHASE_SAMPLES).filter(|&phase| swing[phase] == 0.0);
                let distances = down
                    .clone()
                    .map(|phase| leg.ahead_of_hip(character, &poses[phase], path[phase]));
                let ahead_of_hip = distances.sum::<f64>() / down.count() as f64;
                path.iter_mut()
                    .for_each(|position| position.x -= ahead_of_hip * (1.0 - fraction * fraction));
            }
            for (phase, largest) in required_drops.iter_mut().enumerate() {
                let required_drop = leg.required_drop(character, &poses[phase], path[phase]);
                *largest = largest.max(required_drop.min(MAX_PELVIS_DROP) * (1.0 - swing[phase]));
            }
            paths.push(path);
            swings.push(swing);
        }
        let pelvis_drop = |phase: usize| {
            let eased = |other: usize| {
                required_drops[other]
                    * smoothstep(1.0 - phase_distance(phase, other) / PELVIS_DROP_EASE_SAMPLES)
            };
            (0..PHASE_SAMPLES).map(eased).fold(0.0, f64::max)
        };
        Self { paths, swings, pelvis_drops: (0..PHASE_SAMPLES).map(pelvis_drop).collect() }
    }
}

/// A foot's corrected path. While `swing` is 0 the foot moves back at a constant `length` per
/// stride, and so stays fixed on the ground.
fn path(track: &FootTrack, swing: &[f64], length: f64) -> Vec<DVec3> {
    let contact =
        |phase: usize| 1.0 - smoothstep(swing[phase].midpoint(swing[(phase + 1) % PHASE_SAMPLES]));
    let slip = |phase: usize| {
        (track.root_velocities[phase] - DVec2::X * length) / PHASE_SAMPLES as f64 * contact(phase)
    };
    let contact_sum: f64 = (0..PHASE_SAMPLES).map(contact).sum();
    // The correction that builds up on the ground is undone during the swing.
    let catching_up =
        (0..PHASE_SAMPLES).map(slip).sum::<DVec2>() / (PHASE_SAMPLES as f64 - contact_sum).max(1.0);
    let mut offsets = vec![DVec2::ZERO];
    for phase in 0..PHASE_SAMPLES - 1 {
        offsets.push(offsets[phase] + slip(phase) - catching_up * (1.0 - contact(phase)));
    }
    let mean = (0..PHASE_SAMPLES).map(|phase| offsets[phase] * contact(phase)).sum::<DVec2>()
        / contact_sum;
    let position = |phase: usize| {
        let (original, swing) = (track.heights[phase], swing[phase]);
        let height = (original * smoothstep(swing)).max(MIN_SWING_HEIGHT * swing * (2.0 - swing));
        track.joints[phase] + (offsets[phase] - mean).extend(height - original)
    };
    (0..PHASE_SAMPLES).map(position).collect()
}
