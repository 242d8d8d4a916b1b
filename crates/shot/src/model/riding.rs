//! A rider on its mount.

use glam::{DVec3, dvec3};
use muster::Level;

use super::{AnimationState, Character, Model, Transform, orientation};
use crate::{AgentSample, Appearance};

/// Set in a rider's id, which is otherwise its mount's. The sum stays exact as a float.
pub const RIDER_ID_BIT: u64 = 1 << 40;
/// The name under which a rider's repertoire has the clip that it sits in. No action has capitals.
pub const RIDING_POSE: &str = "Riding";
/// The height of the seat of a figure, or of a character whose legs are not found, in heights.
pub(super) const SEAT_HEIGHT: f64 = 0.47;
/// From the hip joints down to the seat, in heights.
const SEAT_DEPTH: f64 = 0.05;
/// How far a rider leans forwards at a gallop.
const GALLOP_LEAN_DEGREES: f64 = 10.0;
/// Where a thrown rider lands in its mount's model space, in sums of both their sizes: behind the
/// back of a fallen animal.
const THROWN_TO: DVec3 = dvec3(0.12, -0.27, 0.0);
/// From a rider's hip to its foot, in lengths of its leg, for the left leg.
const STIRRUP: DVec3 = dvec3(0.15, 0.5, -0.68);

/// The model that sits on a model.
#[derive(Clone, Debug, PartialEq)]
pub struct Rider {
    /// An index into [`ShotInfo::models`](crate::ShotInfo::models).
    pub model: u32,
    /// The rider's size over the mount's.
    pub scale: f64,
    /// The top of the mount's back, in each of its morph poses.
    saddle: Vec<DVec3>,
}

impl Model {
    /// This model with a rider, who sits on its back above its origin.
    #[must_use]
    pub fn with_rider(self, model: u32, scale: f64) -> Self {
        let poses = self.morph_poses();
        let submeshes = self.submeshes();
        let triangles = submeshes.iter().flat_map(|part| {
            part.triangles.iter().map(|corners| corners.map(|k| part.first_vertex + k as usize))
        });
        let point = |pose: &[DVec3], (corners, shares): ([usize; 3], [f64; 3])| -> DVec3 {
            (0..3).map(|k| pose[corners[k]] * shares[k]).sum()
        };
        let top = triangles
            .filter_map(|corners| Some((corners, shares_of_origin(corners.map(|k| poses[0][k]))?)))
            .max_by(|&a, &b| point(&poses[0], a).z.total_cmp(&point(&poses[0], b).z));
        let saddle = poses.iter().map(|pose| top.map_or(DVec3::Z, |top| point(pose, top)));
        Self { rider: Some(Rider { model, scale, saddle: saddle.collect() }), ..self }
    }

    /// The rider of an agent that has this model.
    pub fn rider_of(
        &self,
        mount: &AgentSample,
        models: &[impl AsRef<Self>],
        level: Option<&Level>,
    ) -> Option<AgentSample> {
        let Rider { model: index, scale, saddle } = self.rider.as_ref()?;
        let model = models.get(*index as usize)?.as_ref();
        let (body, animation) = (mount.body(), mount.animation);
        let sink = level.map_or(0.0, |level| self.footing(level, animation, body).sink);
        let saddle = self.morph_weights(animation, None).blend(|pose| saddle[pose]);
        let [saddle, landing] = [saddle - DVec3::Z * sink, THROWN_TO * (1.0 + scale)]
            .map(|point| body.matrix().transform_point3(point));
        let (thrown, [heading, pitch, roll]) =
            (model.repertoire.lowness(animation.acting), mount.attitude);
        let lean = GALLOP_LEAN_DEGREES * (animation.blend - 1.0).max(0.0) * (1.0 - thrown);
        let attitude = match self.locomotion.flies {
            true => mount.attitude,
            false => [heading, pitch * thrown - lean, roll],
        };
        let size = body.scale.z * scale;
        let seated = saddle - orientation(attitude) * model.seat.unwrap_or_default() * size;
        Some(AgentSample {
            id: mount.id | RIDER_ID_BIT,
            position: seated.lerp(landing, thrown).into(),
            attitude,
            appearance: Appearance { model: *index, size: size as f32, ..mount.appearance },
            animation: AnimationState { blend: 0.0, strides: 0.0, ..animation },
            ..*mount
        })
    }

    /// Makes a character a rider. It idles in its clip for [`RIDING_POSE`], or else with its legs
    /// bent astride.
    #[must_use]
    pub fn seated(mut self) -> Self {
        let Some(character) = &mut self.character else { return self };
        let riding = self.repertoire.actions.iter().rfind(|action| action.name == RIDING_POSE);
        let riding = riding.and_then(|action| action.clips.clone().next());
        if let Some(clip) = riding {
            character.clips[0] = character.action_clips[clip].clone();
            self.locomotion.clips[0] = self.repertoire.clips[clip].clone();
        }
        let mut idle = character.clips[0][0].transforms.clone();
        if riding.is_none() {
            character.straddle(&mut idle);
        }
        let held = self.repertoire.actions.iter().filter(|action| action.is_held);
        let held: Vec<usize> = held.flat_map(|action| action.clips.clone()).collect();
        let gestures = character.action_clips.iter_mut().enumerate();
        let gestures = gestures.filter(|(clip, _)| !held.contains(clip)).map(|(_, clip)| clip);
        for pose in character.clips.iter_mut().take(1).chain(gestures).flatten() {
            let bones = pose.transforms.iter_mut().zip(&idle).zip(&character.lower_body);
            bones
                .filter(|(_, is_lower)| **is_lower)
                .for_each(|((bone, seated), _)| *bone = *seated);
        }
        let hips: Vec<DVec3> =
            character.foot_paths.legs().iter().filter_map(|it| it.hip(character, &idle)).collect();
        if !hips.is_empty() {
            self.seat =
                Some(hips.iter().sum::<DVec3>() / hips.len() as f64 - DVec3::Z * SEAT_DEPTH);
        }
        self
    }
}

impl Character {
    fn straddle(&self, pose: &mut [Transform]) {
        for leg in self.foot_paths.legs() {
            let Some(hip) = leg.hip(self, pose) else { continue };
            let length = hip.distance(self.global_transform(pose, leg.foot).translation);
            leg.solve_ik(self, pose, hip + STIRRUP.with_y(STIRRUP.y.copysign(hip.y)) * length);
        }
    }
}

/// The barycentric coordinates of the point of a triangle that is above or below the origin.
fn shares_of_origin(corners: [DVec3; 3]) -> Option<[f64; 3]> {
    let [a, b, c] = corners.map(DVec3::truncate);
    let areas = [b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)];
    let shares = areas.map(|area| area / areas.iter().sum::<f64>());
    shares.iter().all(|share| (-1e-6..=1.0 + 1e-6).contains(share)).then_some(shares)
}
