//! Plays a scene: steps its world, and takes frames between the steps.

mod acting;
mod cadence;
mod colouring;
mod fixture;
mod interpolation;
mod overlays;
mod retouching;
mod revision;
mod snapshot;
mod timeline;
mod visuals;

use std::ops::Deref;

use muster::{EventKind, GroupId, Lanes, World};
use muster_shot::{
    AgentEvent, AgentSample, CameraPose, Frame, GroupStatus, OverlayGeometry, Overlays,
};

pub(crate) use self::fixture::FixtureId;
use self::interpolation::PreviousState;
use self::timeline::Timeline;
use self::visuals::Visuals;
use crate::scene::{SceneGroup, ScheduledOrder};
use crate::source::Source;
use crate::{Fault, Scene};

/// A frame this near to a step shows that step, without interpolation.
const FRAME_TOLERANCE_STEPS: f64 = 1e-6;
/// A member that has to wait this long for room to enter is worth a warning.
const MAX_ENTRANCE_DELAY_SECONDS: f64 = 1.0;

/// One run of a scene. The player borrows or shares the scene.
#[derive(Clone, Debug)]
pub struct Player<S = std::sync::Arc<Scene>> {
    scene: S,
    world: World,
    timeline: Timeline,
    visuals: Visuals,
    /// Below 0 during a pre-roll.
    step_index: i64,
    next_frame_index: u64,
    overlays: Overlays,
    animates: bool,
    mesh_is_stale: bool,
    /// The agents before the latest step, if a frame falls within that step.
    previous: Vec<PreviousState>,
    /// The events since the last frame.
    pending_events: Vec<AgentEvent>,
    frame: Frame,
    warnings: Vec<Fault>,
}

impl<S: Deref<Target = Scene>> Player<S> {
    /// A player before its first step.
    #[doc(hidden)]
    pub fn new(scene: S, lanes: Lanes, overlays: Overlays) -> Self {
        let mut world = scene.world.clone();
        world.set_lanes(lanes);
        let timeline = Timeline::new(&scene);
        Self {
            visuals: Visuals::new(&scene, &world, &timeline),
            world,
            timeline,
            step_index: scene.first_step,
            next_frame_index: scene.first_frame(),
            overlays,
            animates: true,
            mesh_is_stale: true,
            previous: Vec::new(),
            pending_events: Vec::new(),
            frame: Frame::default(),
            warnings: scene.warnings.clone(),
            scene,
        }
    }

    /// Whether the agents' clips advance, as they do at first. They have no effect on the motion.
    #[doc(hidden)]
    #[must_use]
    pub fn with_animation(self, animates: bool) -> Self {
        Self { animates, ..self }
    }

    /// The world as of the latest step.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, for edits and orders beside the scene's own.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// The scene that is played.
    pub fn scene(&self) -> &S {
        &self.scene
    }

    /// The frame that was taken last.
    #[doc(hidden)]
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// The agents as of the latest step, with their looks, and then their riders.
    #[doc(hidden)]
    pub fn agent_samples(&self) -> Vec<AgentSample> {
        let mut samples = Vec::new();
        self.visuals.clone().capture(&self.scene, &self.world, &mut samples);
        samples.extend(self.scene.looks.riders(&samples, self.world.ground().as_level()));
        samples
    }

    /// The cameras as of the latest step.
    #[doc(hidden)]
    pub fn camera_poses(&self) -> Vec<CameraPose> {
        self.visuals.camera_poses(&self.scene, self.step_index as f64 * self.scene.step, 0.0)
    }

    /// The geometry of these overlays as of the latest step.
    #[doc(hidden)]
    pub fn overlay_geometry(&self, overlays: Overlays) -> OverlayGeometry {
        let mut geometry = OverlayGeometry::default();
        if overlays.mesh {
            geometry.mesh = overlays::mesh(&self.world);
        }
        overlays::update(&mut geometry, &self.world, overlays);
        geometry
    }

    /// Takes one step, even past the scene's end. Frames within the step are skipped.
    pub fn advance(&mut self) -> Result<(), Fault> {
        self.step()?;
        self.pending_events.clear();
        let passed =
            ((self.step_index as f64 - FRAME_TOLERANCE_STEPS) * self.scene.step * self.scene.fps)
                .ceil();
        self.next_frame_index =
            (passed as u64).clamp(self.next_frame_index, self.scene.end_frame());
        Ok(())
    }

    /// The warnings from reading the scene, and then the warnings from playing it. The warning that a
    /// group cannot reach its goal is withdrawn when the group gets on.
    pub fn warnings(&self) -> &[Fault] {
        &self.warnings
    }

    /// The warnings that would remain if the shot ended here.
    #[doc(hidden)]
    pub fn final_warnings(&self) -> Vec<Fault>
    where
        S: Clone,
    {
        let mut ended = self.clone();
        ended.review_all_warnings();
        ended.warnings
    }

    /// Plays on to the next frame, unless the last has been taken.
    #[doc(hidden)]
    pub fn next_frame(&mut self) -> Result<Option<&Frame>, Fault> {
        if self.next_frame_index == self.scene.end_frame() {
            return Ok(None);
        }
        let time = self.next_frame_index as f64 / self.scene.fps;
        let due = time / self.scene.step;
        while (self.step_index as f64) < due - FRAME_TOLERANCE_STEPS {
            if (self.step_index + 1) as f64 > due + FRAME_TOLERANCE_STEPS {
                self.visuals.capture(&self.scene, &self.world, &mut self.frame.agents);
                self.previous.clear();
                self.previous.extend(self.frame.agents.iter().map(PreviousState::of));
            }
            self.step()?;
        }
        self.visuals.capture(&self.scene, &self.world, &mut self.frame.agents);
        self.frame.cameras =
            self.visuals.camera_poses(&self.scene, time, (self.step_index as f64 - due).max(0.0));
        self.frame.events = std::mem::take(&mut self.pending_events);
        if self.step_index as f64 > due + FRAME_TOLERANCE_STEPS {
            interpolation::rewind(
                &mut self.frame.agents,
                &self.previous,
                self.step_index as f64 - due,
                self.scene.step,
            );
        }
        if self.animates {
            let level = self.world.ground().as_level();
            self.frame.riders = self.scene.looks.riders(&self.frame.agents, level);
        }
        self.frame.action_names = self.world.action_names().map(String::from).collect();
        if self.overlays.mesh && std::mem::take(&mut self.mesh_is_stale) {
            self.frame.overlays.mesh = overlays::mesh(&self.world);
        }
        overlays::update(&mut self.frame.overlays, &self.world, self.overlays);
        (self.frame.index, self.frame.time) = (self.next_frame_index, time);
        self.next_frame_index += 1;
        if self.next_frame_index == self.scene.end_frame() {
            self.review_all_warnings();
            self.frame.groups = self.world.groups().map(|group| self.status_of(group)).collect();
        }
        Ok(Some(&self.frame))
    }

    fn status_of(&self, group: GroupId) -> GroupStatus {
        let (world, index) = (&self.world, group.number() as usize);
        let is_busy = |&agent: &_| world.is_done(agent) == Ok(false);
        GroupStatus {
            group: group.number(),
            is_cut_off: world.is_cut_off(group) == Ok(true),
            sent_at: self.timeline.last_sent_at(&self.scene, index),
            activity: self.timeline.current(&self.scene, index).and_then(|it| {
                if it.order.is_selective() { Some("under orders") } else { it.order.activity() }
            }),
            busy: world.members(group).into_iter().flatten().filter(is_busy).count(),
        }
    }

    fn step(&mut self) -> Result<(), Fault> {
        let time = self.step_index as f64 * self.scene.step;
        self.mesh_is_stale |=
            self.timeline.update_fixtures(&self.scene, &mut self.world, time.max(0.0));
        self.timeline.give_due_orders(&self.scene, &mut self.world, time)?;
        self.world.step(self.scene.step);
        self.step_index += 1;
        // The visuals still know the agents that have left in this step.
        let events = shot_events(&self.world, self.step_index as f64 * self.scene.step);
        self.pending_events.extend(events.filter_map(|it| self.visuals.retouched(&self.scene, it)));
        self.visuals.update(&self.scene, &self.world, &self.timeline, self.animates);
        self.warn_of_blocked_groups();
        self.warn_of_late_formations();
        self.warn_of_full_entrances();
        Ok(())
    }

    fn warn_of_blocked_groups(&mut self) {
        let events = self.world.events().iter().filter(|event| {
            matches!(event.kind, EventKind::Blocked | EventKind::Arrived | EventKind::Left)
        });
        let mut groups: Vec<_> =
            events.map(|event| (event.group, event.kind == EventKind::Blocked)).collect();
        groups.dedup();
        for (group, is_blocked) in groups {
            self.review_warning(group, is_blocked);
        }
    }

    fn review_all_warnings(&mut self) {
        for group in self.world.groups().collect::<Vec<_>>() {
            self.review_warning(group, false);
        }
    }

    /// Warns that a group cannot reach its goal, or withdraws that warning once no member is blocked.
    fn review_warning(&mut self, group: GroupId, is_blocked: bool) {
        let index = group.number() as usize;
        let has_news = is_blocked || self.warnings.len() > self.scene.warnings.len();
        let Some(order) = self.timeline.current(&self.scene, index).filter(|_| has_news) else {
            return;
        };
        let warning = out_of_reach(&self.scene.source, &self.scene.groups[index].name, order);
        match self.warnings.iter().position(|known| *known == warning) {
            None if is_blocked => self.warnings.push(warning),
            Some(known)
                if !is_blocked
                    && known >= self.scene.warnings.len()
                    && self.world.is_cut_off(group) == Ok(false) =>
            {
                self.warnings.remove(known);
            }
            _ => {}
        }
    }

    fn warn_of_full_entrances(&mut self) {
        let just_late =
            MAX_ENTRANCE_DELAY_SECONDS..MAX_ENTRANCE_DELAY_SECONDS + 2.0 * self.scene.step;
        for SceneGroup { name, id, entrance, .. } in &self.scene.groups {
            let is_late = |_: &_| just_late.contains(&self.world.entrance_delay(*id));
            let Some(bytes) = entrance.clone().filter(is_late) else { continue };
            let cause = format!(
                "`{name}` has too little room to enter on time, and enters as room is made"
            );
            let warning = self.scene.source.fault(
                bytes,
                cause,
                "enlarge its `area`, lower its `rate`, or send on those who stand there",
            );
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }

    fn warn_of_late_formations(&mut self) {
        for event in self.world.events().iter().filter(|event| event.kind == EventKind::Late) {
            let group = event.group.number() as usize;
            let Some(order) = self.timeline.latest(&self.scene, group) else { continue };
            let name = &self.scene.groups[group].name;
            let seconds = (10.0 * event.seconds.unwrap_or(0.0)).ceil() / 10.0;
            let task = if order.order.activity().is_some() { "arrive" } else { "change shape" };
            let warning = self.scene.source.fault(
                order.bytes.clone(),
                format!("`{name}` cannot {task} so soon, and takes {seconds} s"),
                format!("give a `duration` of {seconds} or more, or raise `max_speed`"),
            );
            // Members who start one by one are each late in turn.
            if !self
                .warnings
                .iter()
                .any(|known| known.place() == warning.place() && known.cause().contains("so soon"))
            {
                self.warnings.push(warning);
            }
        }
    }
}

pub(crate) fn out_of_reach(source: &Source, group: &str, order: &ScheduledOrder) -> Fault {
    let cause = format!("`{group}` cannot reach this goal, and goes as near as it can");
    source.fault(order.bytes.clone(), cause, "move the goal onto open ground, or open a way to it")
}

fn shot_events(world: &World, time: f64) -> impl Iterator<Item = AgentEvent> {
    use EventKind::{Arrived, Blocked, Left};
    let events =
        world.events().iter().filter(|event| matches!(event.kind, Arrived | Blocked | Left));
    events.map(move |event| AgentEvent {
        kind: event.kind,
        id: event.agent.number(),
        group: event.group.number(),
        time,
    })
}
