//! Finds a character's legs, and bends one so that its foot is at a point.

use glam::{DQuat, DVec3};

use super::character::Vertex;
use super::{Character, Transform};

/// A foot that moves less far in a stride, in heights, is no foot.
pub(super) const SHUFFLE: f64 = 0.05;
/// Toes branch from a joint that is lower than this, in heights.
const ANKLE: f64 = 0.15;
/// A foot is watched by no more of its vertices than this.
const MOST_VERTICES: usize = 400;
/// The share of its length to which a leg stretches; near the whole, its knee would snap.
const STRETCH: f64 = 0.985;

/// A foot, and what moves it.
#[derive(Clone, Debug)]
pub(super) struct Leg {
    pub foot: usize,
    /// Some of the vertices that go with the foot.
    pub skin: Vec<Vertex>,
    /// Without these, the foot's bone is shifted.
    joints: Option<Joints>,
}

#[derive(Clone, Copy, Debug)]
struct Joints {
    hip: usize,
    knee: usize,
    /// The axis about which the knee bends, in its parent's coordinates.
    hinge: DVec3,
}

impl Character {
    /// The legs of these soles that step in a gait, which is given as poses.
    pub(super) fn legs(&self, soles: &[Vertex], gait: &[Vec<Transform>]) -> Vec<Leg> {
        let feet = self.feet(soles, gait);
        let leg = |&foot: &usize| {
            let is_own =
                |&bone: &usize| !feet.iter().any(|&it| it != foot && self.carries(bone, it));
            let chain: Vec<usize> = self.lineage(foot).skip(1).take_while(is_own).collect();
            let is_on_it = |&vertex: &Vertex| self.carries(foot, self.owner(vertex));
            let skin: Vec<Vertex> = self.all_vertices().filter(is_on_it).collect();
            let skin = skin.iter().copied().step_by(1 + skin.len() / MOST_VERTICES).collect();
            Leg { foot, skin, joints: self.joints(&chain, foot, gait) }
        };
        // What stands on one bone alone has no legs to tell from its body.
        feet.iter().filter(|_| feet.len() > 1).map(leg).collect()
    }

    fn feet(&self, soles: &[Vertex], gait: &[Vec<Transform>]) -> Vec<usize> {
        let skins: Vec<Vec<DVec3>> = gait.iter().map(|pose| self.places(soles, pose)).collect();
        let stray = |place: &dyn Fn(&[DVec3]) -> DVec3| {
            skins.iter().map(|skin| place(skin).distance(place(&skins[0]))).fold(0.0, f64::max)
        };
        // The hem of a robe is as low as a sole, but does not step.
        let mut steppers: Vec<(usize, usize)> = (0..soles.len())
            .filter(|&sole| stray(&|skin| skin[sole].with_z(0.0)) > SHUFFLE)
            .map(|sole| (self.owner(soles[sole]), sole))
            .collect();
        steppers.sort_unstable();
        steppers.dedup_by_key(|&mut (bone, _)| bone);
        let foot_of = |&(bone, sole): &(usize, usize)| {
            let parent = self.bones[bone].parent;
            let is_fellow_toe = |&(other, its): &(usize, usize)| {
                other != bone
                    && self.bones[other].parent == parent
                    && stray(&|skin| DVec3::X * skin[sole].distance(skin[its])) < SHUFFLE
            };
            let is_low = self.frame(&self.clips[0][0], parent).translation.z < ANKLE;
            if is_low && steppers.iter().any(is_fellow_toe) { parent } else { bone }
        };
        let mut feet: Vec<usize> = Vec::new();
        let mut candidates: Vec<usize> = steppers.iter().map(foot_of).collect();
        candidates.sort_unstable();
        for bone in candidates {
            feet.extend((!feet.iter().any(|&foot| self.carries(foot, bone))).then_some(bone));
        }
        feet
    }

    /// `chain` leads from above the foot to the hip. Its knee is the joint nearest to its middle.
    fn joints(&self, chain: &[usize], foot: usize, gait: &[Vec<Transform>]) -> Option<Joints> {
        let (&hip, lower) = chain.split_last()?;
        let at = |bone: usize| self.frame(&self.clips[0][0], bone).translation;
        let shorter_half =
            |knee: usize| at(knee).distance(at(hip)).min(at(knee).distance(at(foot)));
        let knee = *lower.iter().max_by(|&&a, &&b| shorter_half(a).total_cmp(&shorter_half(b)))?;
        let bend = |pose: &Vec<Transform>| {
            let [thigh, shin] = self.seen_from_knee(pose, knee, [hip, foot]);
            thigh.cross(shin)
        };
        let hinge = gait.iter().map(bend).sum::<DVec3>().try_normalize()?;
        (shorter_half(knee) > SHUFFLE).then_some(Joints { hip, knee, hinge })
    }

    /// The ways from a knee to other joints, in its parent's coordinates.
    fn seen_from_knee(&self, pose: &[Transform], knee: usize, ends: [usize; 2]) -> [DVec3; 2] {
        let inward = self.frame(pose, self.bones[knee].parent).inverse();
        let place = |bone: usize| inward.transform_point3(self.frame(pose, bone).translation);
        ends.map(|bone| place(bone) - pose[knee].translation)
    }
}

impl Leg {
    /// How far a point is ahead of its hip.
    pub fn lead(&self, character: &Character, pose: &[Transform], point: DVec3) -> f64 {
        self.joints.map_or(0.0, |it| point.x - character.frame(pose, it.hip).translation.x)
    }

    /// How far the body must sink for the foot to reach a point.
    pub fn shortfall(&self, character: &Character, pose: &[Transform], target: DVec3) -> f64 {
        let Some(Joints { hip, knee, .. }) = self.joints else { return 0.0 };
        let [hip, knee, foot] =
            [hip, knee, self.foot].map(|bone| character.frame(pose, bone).translation);
        let (way, reach) = (hip - target, reach(hip - knee, foot - knee));
        way.z - (reach * reach - way.truncate().length_squared()).max(0.0).sqrt()
    }

    /// Puts the foot's joint at a point, or as near as it reaches. The foot does not turn.
    pub fn put(&self, character: &Character, pose: &mut [Transform], target: DVec3) {
        let above =
            |pose: &[Transform], bone: usize| character.frame(pose, character.bones[bone].parent);
        let before = above(pose, self.foot);
        let Some(Joints { hip, knee, hinge }) = self.joints else {
            let shifted = before.inverse().transform_point3(target);
            if shifted.is_finite() {
                pose[self.foot].translation = shifted;
            }
            return;
        };
        let [thigh, shin] = character.seen_from_knee(pose, knee, [hip, self.foot]);
        let way = target - character.frame(pose, hip).translation;
        let wanted = above(pose, knee).inverse().transform_vector3(way).length();
        turn(&mut pose[knee], bend(thigh, shin, hinge, wanted.min(reach(thigh, shin))));

        let inward = above(pose, hip).inverse();
        let [from, to] = [character.frame(pose, self.foot).translation, target]
            .map(|point| (inward.transform_point3(point) - pose[hip].translation).normalize());
        turn(&mut pose[hip], DQuat::from_rotation_arc(from, to));

        let back = above(pose, self.foot).inverse() * before;
        turn(&mut pose[self.foot], back.to_scale_rotation_translation().1);
    }
}

/// How far from its hip a foot can be, given the ways from the knee to both.
fn reach(thigh: DVec3, shin: DVec3) -> f64 {
    (STRETCH * (thigh.length() + shin.length())).max(thigh.distance(shin))
}

/// The turn of the shin about the hinge that sets its end this far from the thigh's.
fn bend(thigh: DVec3, shin: DVec3, hinge: DVec3, distance: f64) -> DQuat {
    let along = (thigh - shin).dot(hinge);
    let [thigh, shin] = [thigh, shin].map(|bone| bone.reject_from_normalized(hinge));
    let sides = thigh.length_squared() + shin.length_squared() + along * along;
    let cosine = (sides - distance * distance) / (2.0 * thigh.length() * shin.length());
    let now = libm::atan2(thigh.cross(shin).dot(hinge), thigh.dot(shin));
    let (sine, cosine) = libm::sincos((libm::acos(cosine.clamp(-1.0, 1.0)) - now) / 2.0);
    DQuat::from_vec4((hinge * sine).extend(cosine))
}

/// A bone of no size gives turns that are no numbers, and stays as it is.
fn turn(placement: &mut Transform, by: DQuat) {
    let turned = (by * placement.rotation).normalize();
    if turned.is_finite() {
        placement.rotation = turned;
    }
}
