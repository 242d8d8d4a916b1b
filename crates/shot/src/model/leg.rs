//! Finds a character's legs, and bends them with two-bone inverse kinematics.

use glam::{DAffine3, DQuat, DVec3};

use super::character::SkinVertex;
use super::{Character, Transform, orientation};

/// A bone counts as a foot only if it moves farther than this in a stride, in heights.
pub(super) const MIN_FOOT_TRAVEL: f64 = 0.05;
/// Sibling toes count as one foot if their parent joint is lower than this, in heights.
const MAX_ANKLE_HEIGHT: f64 = 0.15;
/// Contacts are found from at most this many of a foot's vertices.
const MAX_FOOT_VERTICES: usize = 400;
/// A leg extends to at most this fraction of its length. Nearer to 1, the knee pops.
const MAX_LEG_EXTENSION: f64 = 0.985;

/// A foot's bone, and the joints that move it.
#[derive(Clone, Debug)]
pub(super) struct RigLeg {
    pub foot: usize,
    /// A sample of the vertices that the foot's bone moves.
    pub skin: Vec<SkinVertex>,
    /// `None` if the leg has no knee. The foot's bone is then translated instead.
    ik_chain: Option<IkChain>,
}

#[derive(Clone, Copy, Debug)]
struct IkChain {
    hip: usize,
    knee: usize,
    /// The knee's hinge axis, in the space of the knee's parent.
    hinge: DVec3,
}

impl Character {
    /// Finds the legs whose `soles` step in the poses of `gait`.
    pub(super) fn find_legs(&self, soles: &[SkinVertex], gait: &[Vec<Transform>]) -> Vec<RigLeg> {
        let feet = self.find_feet(soles, gait);
        let leg = |&foot: &usize| {
            let is_unshared = |&bone: &usize| {
                !feet.iter().any(|&other| other != foot && self.is_ancestor_of(bone, other))
            };
            let chain: Vec<usize> = self.ancestors(foot).skip(1).take_while(is_unshared).collect();
            let is_on_foot =
                |&vertex: &SkinVertex| self.is_ancestor_of(foot, self.dominant_bone(vertex));
            let skin: Vec<SkinVertex> = self.all_vertices().filter(is_on_foot).collect();
            let skin = skin.iter().copied().step_by(1 + skin.len() / MAX_FOOT_VERTICES).collect();
            RigLeg { foot, skin, ik_chain: self.ik_chain(&chain, foot, gait) }
        };
        // With a single foot bone, a leg cannot be told from the body.
        feet.iter().filter(|_| feet.len() > 1).map(leg).collect()
    }

    fn find_feet(&self, soles: &[SkinVertex], gait: &[Vec<Transform>]) -> Vec<usize> {
        let skins: Vec<Vec<DVec3>> =
            gait.iter().map(|pose| self.skin_vertices(soles, pose)).collect();
        let max_travel = |position: &dyn Fn(&[DVec3]) -> DVec3| {
            skins
                .iter()
                .map(|skin| position(skin).distance(position(&skins[0])))
                .fold(0.0, f64::max)
        };
        // The hem of a robe is as low as a sole, but does not step.
        let mut stepping_bones: Vec<(usize, usize)> = (0..soles.len())
            .filter(|&sole| max_travel(&|skin| skin[sole].with_z(0.0)) > MIN_FOOT_TRAVEL)
            .map(|sole| (self.dominant_bone(soles[sole]), sole))
            .collect();
        stepping_bones.sort_unstable();
        stepping_bones.dedup_by_key(|&mut (bone, _)| bone);
        let foot_of = |&(bone, sole): &(usize, usize)| {
            let parent = self.bones[bone].parent;
            let is_sibling_toe = |&(other, other_sole): &(usize, usize)| {
                other != bone
                    && self.bones[other].parent == parent
                    && max_travel(&|skin| DVec3::X * skin[sole].distance(skin[other_sole]))
                        < MIN_FOOT_TRAVEL
            };
            let is_low = self.global_transform(&self.clips[0][0].transforms, parent).translation.z
                < MAX_ANKLE_HEIGHT;
            if is_low && stepping_bones.iter().any(is_sibling_toe) { parent } else { bone }
        };
        let mut feet: Vec<usize> = Vec::new();
        let mut candidates: Vec<usize> = stepping_bones.iter().map(foot_of).collect();
        candidates.sort_unstable();
        for bone in candidates {
            feet.extend(
                (!feet.iter().any(|&foot| self.is_ancestor_of(foot, bone))).then_some(bone),
            );
        }
        feet
    }

    /// `chain` lists the bones from the foot's parent up to the hip. The knee is the joint nearest
    /// to the middle.
    fn ik_chain(&self, chain: &[usize], foot: usize, gait: &[Vec<Transform>]) -> Option<IkChain> {
        let (&hip, lower) = chain.split_last()?;
        let at =
            |bone: usize| self.global_transform(&self.clips[0][0].transforms, bone).translation;
        let shorter_half =
            |knee: usize| at(knee).distance(at(hip)).min(at(knee).distance(at(foot)));
        let knee = *lower.iter().max_by(|&&a, &&b| shorter_half(a).total_cmp(&shorter_half(b)))?;
        let bend = |pose: &Vec<Transform>| {
            let [thigh, shin] = self.offsets_from_knee(pose, knee, [hip, foot]);
            thigh.cross(shin)
        };
        let hinge = gait.iter().map(bend).sum::<DVec3>().try_normalize()?;
        (shorter_half(knee) > MIN_FOOT_TRAVEL).then_some(IkChain { hip, knee, hinge })
    }

    /// The vectors from a knee to two other joints, in the space of the knee's parent.
    fn offsets_from_knee(&self, pose: &[Transform], knee: usize, ends: [usize; 2]) -> [DVec3; 2] {
        let to_local = self.global_transform(pose, self.bones[knee].parent).inverse();
        let position =
            |bone: usize| to_local.transform_point3(self.global_transform(pose, bone).translation);
        ends.map(|bone| position(bone) - pose[knee].translation)
    }
}

impl RigLeg {
    /// The position of the hip joint, if the leg has one.
    pub fn hip(&self, character: &Character, pose: &[Transform]) -> Option<DVec3> {
        Some(character.global_transform(pose, self.ik_chain?.hip).translation)
    }

    /// Turns the toes up by an angle in radians.
    pub fn tilt(&self, character: &Character, pose: &mut [Transform], angle: f64) {
        let parent = character.global_transform(pose, character.bones[self.foot].parent);
        let turn = DAffine3::from_quat(orientation([0.0, angle.to_degrees(), 0.0]));
        let local = parent.inverse() * turn * parent;
        rotate(&mut pose[self.foot], local.to_scale_rotation_translation().1);
    }

    /// How far a point is ahead of the leg's hip.
    pub fn ahead_of_hip(&self, character: &Character, pose: &[Transform], point: DVec3) -> f64 {
        self.hip(character, pose).map_or(0.0, |hip| point.x - hip.x)
    }

    /// How far the pelvis must drop for the foot to reach `target`.
    pub fn required_drop(&self, character: &Character, pose: &[Transform], target: DVec3) -> f64 {
        let Some(IkChain { hip, knee, .. }) = self.ik_chain else { return 0.0 };
        let [hip, knee, foot] =
            [hip, knee, self.foot].map(|bone| character.global_transform(pose, bone).translation);
        let (offset, reach) = (hip - target, reach(hip - knee, foot - knee));
        offset.z - (reach * reach - offset.truncate().length_squared()).max(0.0).sqrt()
    }

    /// Moves the foot's joint to `target`, or as near as the leg reaches. The foot keeps its
    /// orientation.
    pub fn solve_ik(&self, character: &Character, pose: &mut [Transform], target: DVec3) {
        let parent_transform = |pose: &[Transform], bone: usize| {
            character.global_transform(pose, character.bones[bone].parent)
        };
        let before = parent_transform(pose, self.foot);
        let Some(IkChain { hip, knee, hinge }) = self.ik_chain else {
            let shifted = before.inverse().transform_point3(target);
            if shifted.is_finite() {
                pose[self.foot].translation = shifted;
            }
            return;
        };
        let [thigh, shin] = character.offsets_from_knee(pose, knee, [hip, self.foot]);
        let offset = target - character.global_transform(pose, hip).translation;
        let wanted = parent_transform(pose, knee).inverse().transform_vector3(offset).length();
        rotate(&mut pose[knee], bend(thigh, shin, hinge, wanted.min(reach(thigh, shin))));

        let to_local = parent_transform(pose, hip).inverse();
        let [from, to] = [character.global_transform(pose, self.foot).translation, target]
            .map(|point| (to_local.transform_point3(point) - pose[hip].translation).normalize());
        rotate(&mut pose[hip], DQuat::from_rotation_arc(from, to));

        let restore = parent_transform(pose, self.foot).inverse() * before;
        rotate(&mut pose[self.foot], restore.to_scale_rotation_translation().1);
    }
}

/// The greatest distance from hip to foot, given the vectors from the knee to both.
fn reach(thigh: DVec3, shin: DVec3) -> f64 {
    (MAX_LEG_EXTENSION * (thigh.length() + shin.length())).max(thigh.distance(shin))
}

/// The rotation of the shin about the hinge that puts the foot at `distance` from the hip.
fn bend(thigh: DVec3, shin: DVec3, hinge: DVec3, distance: f64) -> DQuat {
    let along = (thigh - shin).dot(hinge);
    let [thigh, shin] = [thigh, shin].map(|bone| bone.reject_from_normalized(hinge));
    let squared_sides = thigh.length_squared() + shin.length_squared() + along * along;
    let cosine = (squared_sides - distance * distance) / (2.0 * thigh.length() * shin.length());
    let now = libm::atan2(thigh.cross(shin).dot(hinge), thigh.dot(shin));
    let (sine, cosine) = libm::sincos((libm::acos(cosine.clamp(-1.0, 1.0)) - now) / 2.0);
    DQuat::from_vec4((hinge * sine).extend(cosine))
}

/// Ignores a rotation that is not finite, as a bone of zero length gives.
fn rotate(transform: &mut Transform, by: DQuat) {
    let rotated = (by * transform.rotation).normalize();
    if rotated.is_finite() {
        transform.rotation = rotated;
    }
}
