//! Plays a scene: steps its world, and takes frames between the steps.

mod built;
mod revision;
mod snapshot;
mod staging;
mod timeline;
mod workings;

use std::ops::Deref;

use muster::{EventKind, GroupId, Lanes, World};
use muster_shot::{AgentEvent, AgentSample, CameraPose, Frame, OverlayGeometry, Overlays};

pub(crate) use self::built::Built;
use self::staging::Staging;
use self::timeline::Timeline;
use crate::scene::Cue;
use crate::source::Source;
use crate::{Fault, Scene};

/// A frame this near to a step, in steps, is that step.
const ON_THE_STEP: f64 = 1e-6;

/// One run of a scene, which it borrows or shares.
#[derive(Clone, Debug)]
pub struct Player<S = std::sync::Arc<Scene>> {
    scene: S,
    world: World,
    timeline: Timeline,
    staging: Staging,
    /// Below 0 during a pre-roll.
    steps: i64,
    frames: u64,
    overlays: Overlays,
    mesh_is_stale: bool,
    /// Everyone before the latest step, if a frame falls within that step.
    before: Vec<AgentSample>,
    /// Since the last frame.
    news: Vec<AgentEvent>,
    frame: Frame,
    warnings: Vec<Fault>,
}

impl<S: Deref<Target = Scene>> Player<S> {
    /// Stands before frame 0.
    #[doc(hidden)]
    pub fn new(scene: S, lanes: Lanes, overlays: Overlays) -> Self {
        let mut world = scene.world.clone();
        world.set_lanes(lanes);
        Self {
            staging: Staging::new(&scene, &world),
            world,
            timeline: Timeline::new(&scene),
            steps: scene.first_step,
            frames: scene.first_frame(),
            overlays,
            mesh_is_stale: true,
            before: Vec::new(),
            news: Vec::new(),
            frame: Frame::default(),
            warnings: scene.warnings.clone(),
            scene,
        }
    }

    /// The world as of the latest step.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, for edits and orders beside the scene's own.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// What it plays.
    pub fn scene(&self) -> &S {
        &self.scene
    }

    /// The frame that was taken last.
    #[doc(hidden)]
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Everyone as of the latest step, with their looks.
    #[doc(hidden)]
    pub fn figures(&self) -> Vec<AgentSample> {
        let mut figures = Vec::new();
        self.staging.clone().capture(&self.scene, &self.world, &mut figures);
        figures
    }

    /// The cameras as of the latest step.
    #[doc(hidden)]
    pub fn views(&self) -> Vec<CameraPose> {
        self.staging.views(0.0)
    }

    /// The engine's workings as of the latest step.
    #[doc(hidden)]
    pub fn workings(&self, overlays: Overlays) -> OverlayGeometry {
        let mut found = OverlayGeometry::default();
        if overlays.mesh {
            found.mesh = workings::mesh(&self.world);
        }
        workings::update(&mut found, &self.world, overlays);
        found
    }

    /// Takes one step, even past the scene's end. The frames that it passes are not taken.
    pub fn advance(&mut self) -> Result<(), Fault> {
        self.step()?;
        self.news.clear();
        let passed = ((self.steps as f64 - ON_THE_STEP) * self.scene.step * self.scene.fps).ceil();
        self.frames = (passed as u64).clamp(self.frames, self.scene.frames());
        Ok(())
    }

    /// The scene's warnings, and then those that have come up in playing it.
    pub fn warnings(&self) -> &[Fault] {
        &self.warnings
    }

    /// Plays on to the next frame, unless the last has been taken.
    #[doc(hidden)]
    pub fn next_frame(&mut self) -> Result<Option<&Frame>, Fault> {
        if self.frames == self.scene.frames() {
            return Ok(None);
        }
        let time = self.frames as f64 / self.scene.fps;
        let due = time / self.scene.step;
        while (self.steps as f64) < due - ON_THE_STEP {
            if (self.steps + 1) as f64 > due + ON_THE_STEP {
                self.staging.capture(&self.scene, &self.world, &mut self.before);
            }
            self.step()?;
        }
        self.staging.capture(&self.scene, &self.world, &mut self.frame.agents);
        self.frame.cameras = self.staging.views((self.steps as f64 - due).max(0.0));
        self.frame.events = std::mem::take(&mut self.news);
        if self.steps as f64 > due + ON_THE_STEP {
            rewind(&mut self.frame.agents, &self.before, self.steps as f64 - due);
        }
        if self.overlays.mesh && std::mem::take(&mut self.mesh_is_stale) {
            self.frame.overlays.mesh = workings::mesh(&self.world);
        }
        workings::update(&mut self.frame.overlays, &self.world, self.overlays);
        (self.frame.index, self.frame.time) = (self.frames, time);
        self.frames += 1;
        if self.frames == self.scene.frames() {
            let cut_off = |&group: &_| self.world.is_cut_off(group) == Ok(true);
            self.frame.cut_off = self.world.groups().filter(cut_off).map(GroupId::number).collect();
        }
        Ok(Some(&self.frame))
    }

    fn step(&mut self) -> Result<(), Fault> {
        let time = self.steps as f64 * self.scene.step;
        self.mesh_is_stale |= self.timeline.edit(&self.scene, &mut self.world, time.max(0.0));
        self.timeline.direct(&self.scene, &mut self.world, time)?;
        self.world.step(self.scene.step);
        self.steps += 1;
        self.staging.follow(&self.scene, &self.world);
        self.news.extend(news(&self.world, self.steps as f64 * self.scene.step));
        let blocked = self.world.events().iter().filter(|event| event.kind == EventKind::Blocked);
        let mut casts: Vec<usize> = blocked.map(|event| event.group.number() as usize).collect();
        casts.dedup();
        for cast in casts {
            let cue = self.timeline.current(&self.scene, cast);
            let warning =
                cue.map(|cue| out_of_reach(&self.scene.source, &self.scene.casts[cast].name, cue));
            self.warnings.extend(warning.filter(|warning| !self.warnings.contains(warning)));
        }
        for event in self.world.events().iter().filter(|event| event.kind == EventKind::Late) {
            let (cast, least) = (
                event.group.number() as usize,
                (10.0 * event.seconds.unwrap_or(0.0)).ceil() / 10.0,
            );
            let late = |cue: &Cue| {
                let cause = format!(
                    "`{}` cannot change shape so soon, and takes {least} s",
                    self.scene.casts[cast].name
                );
                self.scene.source.fault(
                    cue.bytes.clone(),
                    cause,
                    format!("give a `duration` of {least} or more, or raise `max_speed`"),
                )
            };
            self.warnings.extend(self.timeline.latest(&self.scene, cast).map(late));
        }
        Ok(())
    }
}

pub(crate) fn out_of_reach(source: &Source, group: &str, cue: &Cue) -> Fault {
    let cause = format!("`{group}` cannot reach this goal, and goes as near as it can");
    source.fault(cue.bytes.clone(), cause, "move the goal onto open ground, or open a way to it")
}

fn news(world: &World, time: f64) -> impl Iterator<Item = AgentEvent> {
    use EventKind::{Arrived, Blocked, Left};
    let events = world.events().iter().filter(|it| matches!(it.kind, Arrived | Blocked | Left));
    events.map(move |it| AgentEvent {
        kind: it.kind,
        id: it.agent.number(),
        group: it.group.number(),
        time,
    })
}

/// Fills the list with everyone in the world, but not with their looks.
fn capture(world: &World, figures: &mut Vec<AgentSample>) {
    figures.clear();
    figures.extend(world.radii().enumerate().map(|(index, radius)| AgentSample {
        id: world.ids()[index].number(),
        group: world.memberships()[index].number(),
        position: world.positions()[index],
        velocity: world.velocities()[index],
        attitude: [world.headings()[index], world.pitches()[index], world.rolls()[index]],
        gait: world.gaits()[index],
        phase: world.phases()[index],
        radius,
        appearance: Default::default(),
        animation: Default::default(),
    }));
}

/// Takes the figures back by a share of the step since `before`.
fn rewind(figures: &mut [AgentSample], before: &[AgentSample], share: f64) {
    let back = |now: f64, then: f64| now + (then - now) * share;
    let round = |now: f64, then: f64, period: f64, lowest: f64| {
        let change = (then - now + period / 2.0).rem_euclid(period) - period / 2.0;
        (now + change * share - lowest).rem_euclid(period) + lowest
    };
    let mut earlier = before.iter().peekable();
    for figure in figures {
        while earlier.next_if(|then| then.id < figure.id).is_some() {}
        let Some(then) = earlier.next_if(|then| then.id == figure.id) else { continue };
        for axis in 0..3 {
            figure.position[axis] = back(figure.position[axis], then.position[axis]);
            figure.velocity[axis] = back(figure.velocity[axis], then.velocity[axis]);
            figure.attitude[axis] =
                round(figure.attitude[axis], then.attitude[axis], 360.0, -180.0);
        }
        figure.animation = figure.animation.lerp(then.animation, share);
        figure.phase = round(figure.phase, then.phase, 1.0, 0.0);
    }
}
