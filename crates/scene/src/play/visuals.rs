//! The state that only a shot needs: each agent's model and animation, and the cameras.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};
use muster::{Action, World};
use muster_avoid::parallel::{CHUNK_ROWS, for_each_chunk};
use muster_geom::{Random, plane};
use muster_nav::internal::counter_has_room;
use muster_shot::model::{AnimationState, Animator};
use muster_shot::{AgentEvent, AgentSample, Appearance, CameraPose};

use super::retouching::Delays;
use super::timeline::Timeline;
use super::{acting, cadence, colouring};
use crate::Scene;
use crate::camera_rig::{CameraAnchor, CameraRig};

/// Keeps the random numbers for looks apart from the engine's.
const LOOKS_RANDOM_KEY: u64 = u64::from_be_bytes(*b"\0\0\0looks");
/// An agent steps backwards once this share of its speed is against its heading.
const BACKWARD_SPEED_SHARE: f64 = 0.5;

#[derive(Clone, Debug, Default)]
pub(super) struct Visuals {
    /// In the order of the world's agents.
    pub agents: Vec<AgentVisual>,
    /// For each group, how many agents have spawned in it.
    pub spawn_counts: Vec<u64>,
    /// Each camera's eye and target.
    pub cameras: Vec<[SmoothedPoint; 2]>,
    pub delays: Delays,
}

/// Follows a goal through two low-pass filters, so that even a jump of the goal is gentle.
#[derive(Clone, Copy, Debug)]
pub(super) struct SmoothedPoint {
    pub once: DVec3,
    pub twice: DVec3,
    /// `twice`, a step ago.
    pub previous: DVec3,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct AgentVisual {
    pub id: u64,
    pub appearance: Appearance,
    pub animation: AnimationState,
    /// The colour that it has from its formation's drawing.
    pub drawn_colour: Option<u32>,
}

impl Visuals {
    pub fn new(scene: &Scene, world: &World, timeline: &Timeline) -> Self {
        let mut visuals = Self::default();
        visuals.sync_agents(scene, world);
        let start = |anchor| {
            let at = locate(anchor, |group| visuals.centroid(group, scene, world))
                .unwrap_or_else(|home| home);
            SmoothedPoint { once: at, twice: at, previous: at }
        };
        let cameras = scene.cameras.iter().map(|rig| rig.anchors.map(start)).collect();
        colouring::update(&mut visuals.agents, scene, world, timeline);
        visuals.record_delays(scene, world, true);
        Self { cameras, ..visuals }
    }

    /// Whether visuals from a snapshot have the scene's cameras, and use only the scene's models.
    pub fn fits(&self, scene: &Scene) -> bool {
        let models = scene.looks.models.len();
        self.cameras.len() == scene.cameras.len()
            && self.spawn_counts.iter().all(|&count| counter_has_room(count))
            && self.agents.iter().all(|agent| (agent.appearance.model as usize) < models)
            && self
                .delays
                .0
                .values()
                .flat_map(|line| &line.steps)
                .all(|it| (it.1.appearance.model as usize) < models)
    }

    /// Gives each restored agent whose home group is not known the group that it is in.
    pub fn fill_in_home_groups(&mut self, world: &World) {
        for (AgentVisual { appearance, .. }, group) in
            self.agents.iter_mut().zip(world.memberships())
        {
            if appearance.home_group as usize >= self.spawn_counts.len() {
                appearance.home_group = group.number();
            }
        }
    }

    /// Whether two scenes with the same motion would both have led to these visuals.
    pub fn is_same_in(&self, a: &Scene, b: &Scene) -> bool {
        let group_look = |scene: &Scene, group: usize| {
            let (listed, look) = (scene.groups.get(group)?, scene.looks.groups.get(group)?);
            let models =
                look.choices.iter().map(|choice| &scene.looks.models[choice.model as usize]);
            let locomotions: Vec<_> = models.map(|model| model.locomotion.clone()).collect();
            Some((
                listed.name.clone(),
                look.choices.clone(),
                look.scale,
                locomotions,
                look.shapes.clone(),
            ))
        };
        let camera_placements = |scene: &Scene| -> Vec<_> {
            scene.cameras.iter().map(|rig| (rig.anchors, rig.lag)).collect()
        };
        let mut seen = (0..self.spawn_counts.len()).filter(|&group| self.spawn_counts[group] > 0);
        let has_acted = self.agents.iter().any(|agent| agent.animation.acting.is_active());
        // A delayed member's past has the colours that it had then.
        let colours = |scene: &Scene| {
            let lists = scene.looks.groups.iter().map(|it| it.colours.clone());
            (Vec::from_iter(lists), scene.looks.palette())
        };
        a.looks.retouches.delays().eq(b.looks.retouches.delays())
            && (!a.looks.retouches.has_delays()
                || (colours(a), &a.looks.actions) == (colours(b), &b.looks.actions))
            && (!has_acted || a.looks.actions == b.looks.actions)
            && (a.seed, camera_placements(a)) == (b.seed, camera_placements(b))
            && seen.all(|group| group_look(a, group) == group_look(b, group))
    }

    /// Catches up with a world that has taken a step.
    pub fn update(&mut self, scene: &Scene, world: &World, timeline: &Timeline, animates: bool) {
        self.sync_agents(scene, world);
        if animates {
            self.animate(scene, world, scene.step);
        }
        if !scene.looks.actions.is_empty() {
            acting::advance(&mut self.agents, &scene.looks, world, scene.step);
        }
        colouring::update(&mut self.agents, scene, world, timeline);
        self.record_delays(scene, world, false);
        let mut centroids = BTreeMap::new();
        for (number, rig) in scene.cameras.iter().enumerate() {
            let mut centroid = |group| {
                *centroids.entry(group).or_insert_with(|| self.centroid(group, scene, world))
            };
            let goals = rig.anchors.map(|anchor| locate(anchor, &mut centroid));
            let share = scene.step / (scene.step + rig.lag / 2.0);
            for (point, goal) in self.cameras.get_mut(number).into_iter().flatten().zip(goals) {
                point.once += (goal.unwrap_or(point.once) - point.once) * share;
                point.previous = point.twice;
                point.twice += (point.once - point.twice) * share;
            }
        }
    }

    /// Fills the list with the agents of the shot, as they look and as they are retouched.
    pub fn capture(&mut self, scene: &Scene, world: &World, samples: &mut Vec<AgentSample>) {
        self.sample_world(scene, world, samples);
        let level = world.ground().as_level();
        if !scene.looks.retouches.is_empty() {
            self.delays.retouch(&scene.looks, samples, world.time(), level);
        }
        if let Some(level) = level {
            for_each_chunk(samples, CHUNK_ROWS, |_, chunk| {
                for agent in chunk {
                    let model = scene.looks.models.get(agent.appearance.model as usize);
                    if let Some([pitch, roll]) = model.and_then(|model| model.slant(level, agent)) {
                        agent.attitude = [agent.attitude[0], pitch, roll];
                    }
                }
            });
        }
    }

    /// An event as the shot shows it, unless its agent is hidden.
    pub fn retouched(&self, scene: &Scene, event: AgentEvent) -> Option<AgentEvent> {
        let row = || self.agents.binary_search_by_key(&event.id, |agent| agent.id).ok();
        let Some(row) = (!scene.looks.retouches.is_empty()).then(row).flatten() else {
            return Some(event);
        };
        let retouch = scene.looks.retouches.of(self.agents[row].appearance);
        (!retouch.hides).then_some(AgentEvent { time: event.time + retouch.delay, ..event })
    }

    fn record_delays(&mut self, scene: &Scene, world: &World, is_start: bool) {
        if scene.looks.retouches.has_delays() {
            let mut samples = Vec::new();
            self.sample_world(scene, world, &mut samples);
            self.delays.record(&scene.looks, &samples, world.time(), is_start);
        }
    }

    fn sample_world(&mut self, scene: &Scene, world: &World, samples: &mut Vec<AgentSample>) {
        self.sync_agents(scene, world);
        let (ids, groups, gaits) = (world.ids(), world.memberships(), world.gaits());
        let (positions, velocities, phases) =
            (world.positions(), world.velocities(), world.phases());
        let (headings, pitches, rolls) = (world.headings(), world.pitches(), world.rolls());
        let bodies: Vec<(f64, f64)> = world.radii().zip(world.lengths()).collect();
        let sample = |row: usize| AgentSample {
            id: ids[row].number(),
            group: groups[row].number(),
            position: positions[row],
            velocity: velocities[row],
            attitude: [headings[row], pitches[row], rolls[row]],
            gait: gaits[row],
            phase: phases[row],
            action: Action::NONE,
            action_time: 0.0,
            radius: bodies[row].0,
            length: bodies[row].1,
            appearance: Appearance {
                colour: self.agents[row]
                    .drawn_colour
                    .unwrap_or_else(|| scene.looks.colour(self.agents[row].appearance, scene.seed)),
                ..self.agents[row].appearance
            },
            animation: self.agents[row].animation,
        };
        let count = ids.len().min(self.agents.len());
        samples.truncate(count);
        for_each_chunk(samples, CHUNK_ROWS, |first, chunk| {
            chunk.iter_mut().zip(first..).for_each(|(slot, row)| *slot = sample(row));
        });
        samples.extend((samples.len()..count).map(sample));
        for (sample, performance) in samples.iter_mut().zip(world.performances()) {
            if let Some(performance) = performance {
                (sample.action, sample.action_time) = (performance.action, performance.time);
            }
        }
        for (sample, colour) in samples.iter_mut().zip(world.colours()) {
            if let Some(colour) = colour {
                sample.appearance.colour = colour.rgb();
            }
        }
    }

    /// The cameras at this time, which was this share of a step `ago`.
    pub fn camera_poses(&self, scene: &Scene, time: f64, ago: f64) -> Vec<CameraPose> {
        let pose = |(points, rig): (&[SmoothedPoint; 2], &CameraRig)| {
            let [eye, target] = [0, 1].map(|k| {
                points[k].twice
                    + (points[k].previous - points[k].twice) * ago
                    + rig.paths[k].at(time)
            });
            CameraPose { eye, target }
        };
        self.cameras.iter().zip(&scene.cameras).map(pose).collect()
    }

    /// Drops the agents that have left, and picks a look for each new agent.
    fn sync_agents(&mut self, scene: &Scene, world: &World) {
        let ids = world.ids();
        // Ids only rise, so the same count and the same last id mean the same agents.
        if (ids.len(), ids.last().map(|id| id.number()))
            == (self.agents.len(), self.agents.last().map(|agent| agent.id))
        {
            return;
        }
        let mut present = ids.iter().map(|id| id.number()).peekable();
        self.agents.retain(|agent| present.next_if_eq(&agent.id).is_some());
        for (row, body) in world.radii().zip(world.lengths()).enumerate().skip(self.agents.len()) {
            let group = world.memberships()[row].number() as usize;
            self.spawn_counts.resize(self.spawn_counts.len().max(group + 1), 0);
            let name = scene.groups.get(group).map_or("", |listed| &listed.name);
            let keys = [scene.seed, LOOKS_RANDOM_KEY, self.spawn_counts[group]]
                .into_iter()
                .chain(name.bytes().map(u64::from));
            let mut random = Random::keyed(&keys.collect::<Vec<_>>());
            let member = self.spawn_counts[group] as u32;
            self.spawn_counts[group] += 1;
            let appearance = scene.looks.pick(group, member, body.into(), &mut random);
            let speed = DVec3::from(world.velocities()[row]).length() / f64::from(appearance.size);
            let blend = Animator::new(&scene.looks.models[appearance.model as usize].locomotion)
                .blend_for(speed, world.gaits()[row]);
            let animation = AnimationState {
                blend,
                strides: random.between(0.0, 12.0),
                clock: random.between(0.0, 60.0),
                acting: acting::at_entrance(
                    &scene.looks,
                    appearance,
                    world.gaits()[row],
                    random.bits() as u32,
                ),
            };
            self.agents.push(AgentVisual {
                id: ids[row].number(),
                appearance,
                animation,
                drawn_colour: None,
            });
        }
    }

    fn animate(&mut self, scene: &Scene, world: &World, dt: f64) {
        let models = &scene.looks.models;
        let animators: Vec<_> =
            models.iter().map(|model| Animator::new(&model.locomotion)).collect();
        let (velocities, headings) = (world.velocities(), world.headings());
        let (gaits, phases) = (world.gaits(), world.phases());
        for_each_chunk(&mut self.agents, CHUNK_ROWS, |first, chunk| {
            for (AgentVisual { appearance, animation, .. }, row) in chunk.iter_mut().zip(first..) {
                let index = appearance.model as usize;
                let Some((model, animator)) = models.get(index).zip(animators.get(index)) else {
                    continue;
                };
                let (speed, strides) =
                    (signed_speed(velocities[row].into(), headings[row]), animation.strides);
                animator.advance(animation, speed / f64::from(appearance.size), gaits[row], dt);
                if model.locomotion.flies && model.character.is_none() {
                    // A built-in flyer has no clip, so its wings follow the engine's phase.
                    animation.strides =
                        strides + (phases[row] - strides + 0.1).rem_euclid(1.0) - 0.1;
                }
            }
        });
        let marches: Vec<bool> = models.iter().map(|model| !model.is_long()).collect();
        cadence::keep_step(&mut self.agents, &marches, world, dt);
    }

    /// The mean of the members' centres, if the group has members.
    fn centroid(&self, group: usize, scene: &Scene, world: &World) -> Option<DVec3> {
        let (mut sum, mut count) = (DVec3::ZERO, 0.0);
        let rows = self.agents.iter().zip(world.memberships()).zip(world.positions());
        for ((agent, membership), &position) in rows {
            if membership.number() as usize == group {
                // A flyer's position is its centre already.
                let model = scene.looks.models.get(agent.appearance.model as usize);
                let flies = model.is_some_and(|model| model.locomotion.flies);
                let rise = if flies { 0.0 } else { f64::from(agent.appearance.size / 2.0) };
                sum += DVec3::from(position) + DVec3::Z * rise;
                count += 1.0;
            }
        }
        (count > 0.0).then(|| sum / count)
    }
}

/// An anchor's position. While its group has no members, the error holds its start position.
fn locate(
    anchor: CameraAnchor,
    centroid: impl FnOnce(usize) -> Option<DVec3>,
) -> Result<DVec3, DVec3> {
    match anchor {
        CameraAnchor::Point(point) => Ok(point),
        CameraAnchor::Group { group, home, offset } => {
            centroid(group).map(|centroid| centroid + offset).ok_or(home + offset)
        }
    }
}

/// The speed, which is negative for an agent that steps backwards. The heading is in degrees.
#[inline]
fn signed_speed(velocity: DVec3, heading: f64) -> f64 {
    const OCTANTS: [[f64; 2]; 8] =
        [[1., 0.], [1., 1.], [0., 1.], [-1., 1.], [-1., 0.], [-1., -1.], [0., -1.], [1., -1.]];
    let (speed, level) = (velocity.length(), velocity.truncate());
    // The nearest octant is within 22.5° of the heading, which settles most agents without a sine.
    let octant = DVec2::from(OCTANTS[(heading * (1.0 / 45.0) + 8.5) as u32 as usize % 8]);
    let is_backward = level.dot(octant) < 0.0
        && level.dot(plane::direction(heading.to_radians())) < -BACKWARD_SPEED_SHARE * speed;
    if is_backward { -speed } else { speed }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_agent_steps_backwards_beyond_120_degrees_from_its_heading() {
        for (heading, turn) in
            (-180..=180).flat_map(|heading| (-180..180).map(move |turn| (heading, turn)))
        {
            let (heading, turn) = (f64::from(heading), f64::from(turn) + 0.5);
            let velocity = plane::direction((heading + turn).to_radians()).extend(0.0);
            assert_eq!(signed_speed(velocity, heading) < 0.0, turn.abs() > 120.0);
        }
    }
}
