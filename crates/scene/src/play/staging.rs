//! Follows a world with what only a shot needs: each agent's looks and steps, and the cameras.

use glam::DVec3;
use muster::World;
use muster_geom::{Random, plane};
use muster_nav::internal::counter_has_room;
use muster_shot::model::AnimationState;
use muster_shot::{AgentSample, Appearance, CameraPose};
use serde::{Deserialize, Serialize};

use crate::Scene;
use crate::staging::Anchor;

/// Keeps these draws apart from the engine's.
const LOOKS: u64 = u64::from_be_bytes(*b"\0\0\0looks");
/// An agent steps backwards once this share of its speed is against its heading.
const BACKING: f64 = 0.5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Staging {
    /// In the order of the world's agents.
    extras: Vec<Extra>,
    /// By group, how many have started in it.
    entered: Vec<u64>,
    /// Each camera's eye and target.
    cameras: Vec<[Smoothed; 2]>,
}

/// Smoothed twice, a point takes up even a jump of its goal gently.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Smoothed {
    once: DVec3,
    twice: DVec3,
    /// `twice`, a step ago.
    before: DVec3,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Extra {
    id: u64,
    dress: Appearance,
    footwork: AnimationState,
}

impl Staging {
    pub fn new(scene: &Scene, world: &World) -> Self {
        let mut staging = Self::default();
        staging.call_roll(scene, world);
        let start = |anchor| {
            let at = staging.place(anchor, world).unwrap_or_else(|home| home);
            Smoothed { once: at, twice: at, before: at }
        };
        let cameras = scene.tripods.iter().map(|tripod| tripod.anchors.map(start)).collect();
        Self { cameras, ..staging }
    }

    /// Whether one from a snapshot has the scene's cameras, and wears only its models.
    pub fn fits(&self, scene: &Scene) -> bool {
        let models = scene.wardrobe.models.len();
        self.cameras.len() == scene.tripods.len()
            && self.entered.iter().all(|&count| counter_has_room(count))
            && self.extras.iter().all(|extra| (extra.dress.model as usize) < models)
    }

    /// Whether it would be the same in two scenes whose worlds go the same way.
    pub fn suits_both(&self, a: &Scene, b: &Scene) -> bool {
        let dressing = |it: &Scene, group: usize| {
            let (cast, look) = (it.casts.get(group)?, it.wardrobe.looks.get(group)?);
            let models =
                look.choices.iter().map(|choice| &it.wardrobe.models[choice.model as usize]);
            let pacings: Vec<_> = models.map(|model| model.locomotion.clone()).collect();
            Some((cast.name.clone(), look.choices.clone(), look.scale, pacings))
        };
        let filming = |it: &Scene| -> Vec<_> {
            it.tripods.iter().map(|tripod| (tripod.anchors, tripod.lag)).collect()
        };
        let mut seen = (0..self.entered.len()).filter(|&group| self.entered[group] > 0);
        (a.seed, filming(a)) == (b.seed, filming(b))
            && seen.all(|group| dressing(a, group) == dressing(b, group))
    }

    /// Catches up with a world that has taken a step.
    pub fn follow(&mut self, scene: &Scene, world: &World) {
        self.call_roll(scene, world);
        self.tread(scene, world, scene.step);
        for (number, tripod) in scene.tripods.iter().enumerate() {
            let goals = tripod.anchors.map(|anchor| self.place(anchor, world));
            let share = scene.step / (scene.step + tripod.lag / 2.0);
            for (point, goal) in self.cameras.get_mut(number).into_iter().flatten().zip(goals) {
                point.once += (goal.unwrap_or(point.once) - point.once) * share;
                point.before = point.twice;
                point.twice += (point.once - point.twice) * share;
            }
        }
    }

    /// Fills the list with everyone in the world.
    pub fn capture(&mut self, scene: &Scene, world: &World, figures: &mut Vec<AgentSample>) {
        self.call_roll(scene, world);
        super::capture(world, figures);
        for (figure, extra) in figures.iter_mut().zip(&self.extras) {
            (figure.appearance, figure.animation) = (extra.dress, extra.footwork);
        }
    }

    /// As they were this share of a step ago.
    pub fn views(&self, ago: f64) -> Vec<CameraPose> {
        let then = |point: &Smoothed| point.twice + (point.before - point.twice) * ago;
        self.cameras
            .iter()
            .map(|[eye, target]| CameraPose { eye: then(eye), target: then(target) })
            .collect()
    }

    /// Forgets those who have left, and dresses those who are new.
    fn call_roll(&mut self, scene: &Scene, world: &World) {
        let ids = world.ids();
        // Ids only rise, so the same count and the same last one mean the same agents.
        if (ids.len(), ids.last().map(|id| id.number()))
            == (self.extras.len(), self.extras.last().map(|it| it.id))
        {
            return;
        }
        let mut present = ids.iter().map(|id| id.number()).peekable();
        self.extras.retain(|extra| present.next_if_eq(&extra.id).is_some());
        for (row, radius) in world.radii().enumerate().skip(self.extras.len()) {
            let group = world.memberships()[row].number() as usize;
            self.entered.resize(self.entered.len().max(group + 1), 0);
            let name = scene.casts.get(group).map_or("", |cast| &cast.name);
            let keys = [scene.seed, LOOKS, self.entered[group]]
                .into_iter()
                .chain(name.bytes().map(u64::from));
            let mut random = Random::keyed(&keys.collect::<Vec<_>>());
            self.entered[group] += 1;
            let dress = scene.wardrobe.dress(group, radius, &mut random);
            let speed = DVec3::from(world.velocities()[row]).length() / f64::from(dress.size);
            let blend = scene.wardrobe.models[dress.model as usize]
                .locomotion
                .blend_for(speed, world.gaits()[row]);
            let footwork = AnimationState {
                blend,
                strides: random.between(0.0, 12.0),
                clock: random.between(0.0, 60.0),
            };
            self.extras.push(Extra { id: ids[row].number(), dress, footwork });
        }
    }

    fn tread(&mut self, scene: &Scene, world: &World, dt: f64) {
        for (row, Extra { dress, footwork, .. }) in self.extras.iter_mut().enumerate() {
            let Some(model) = scene.wardrobe.models.get(dress.model as usize) else { continue };
            let velocity = DVec3::from(world.velocities()[row]);
            let (mut speed, strides) = (velocity.length(), footwork.strides);
            if speed > 0.0
                && velocity.truncate().dot(plane::direction(world.headings()[row].to_radians()))
                    < -BACKING * speed
            {
                speed = -speed;
            }
            model.locomotion.advance(
                footwork,
                speed / f64::from(dress.size),
                world.gaits()[row],
                dt,
            );
            if model.locomotion.flies && model.character.is_none() {
                // A puppet has no beat of its own, and takes the engine's.
                footwork.strides =
                    strides + (world.phases()[row] - strides + 0.1).rem_euclid(1.0) - 0.1;
            }
        }
    }

    /// Where an anchor is, or as an error where it starts if its group has no members.
    fn place(&self, anchor: Anchor, world: &World) -> Result<DVec3, DVec3> {
        let (group, home, offset) = match anchor {
            Anchor::Point(point) => return Ok(point),
            Anchor::Group { group, home, offset } => (group, home, offset),
        };
        let (mut sum, mut count) = (DVec3::ZERO, 0.0);
        for (row, extra) in self.extras.iter().enumerate() {
            if world.memberships()[row].number() as usize == group {
                sum += DVec3::from(world.positions()[row])
                    + DVec3::Z * f64::from(extra.dress.size / 2.0);
                count += 1.0;
            }
        }
        if count > 0.0 { Ok(sum / count + offset) } else { Err(home + offset) }
    }
}
