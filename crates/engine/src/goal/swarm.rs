//! The goal of a swarm, which is a flock or a herd: its members mind their neighbours, and it takes
//! orders as one body.

use muster_avoid::Course;
use muster_geom::Point;
use serde::{Deserialize, Serialize};

use super::centroid::Centroid;
use super::drive;
use super::herding_bias::HerdingBias;
use super::mission::Mission;
use super::pen::Pen;
use super::steering::Steering;
use super::swarm_progress::SwarmProgress;
use super::task::{Activity, Task};
use super::threats::Threats;
use crate::spec::Kind;
use crate::state::{GroupState, OrderProgress};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SwarmGoal {
    pub mission: Mission,
    /// Where shepherds are to bring the swarm.
    pub(super) pen: Option<Pen>,
    last_centroid: Option<Point>,
    #[serde(skip)]
    pub step: SwarmStep,
}

/// What the behaviours need to steer a swarm. Each step fills it afresh.
#[derive(Clone, Debug, Default)]
pub(crate) struct SwarmStep {
    /// The rows of the members that the swarm steers. If there are none, the rest is stale.
    pub rows: Vec<usize>,
    pub threats: Threats,
    /// Only a herd and a driven flock have one.
    pub centroid: Option<Centroid>,
    /// The rows of the agents that drive the swarm.
    pub shepherds: Vec<usize>,
    /// One for each of `rows` while the swarm is driven; else empty.
    pub biases: Vec<HerdingBias>,
    /// Every animal that can get into the pen is in it.
    pub is_penned: bool,
    stage_at_start: u32,
}

/// The task of a swarm's member.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SwarmTask {
    pub progress: SwarmProgress,
    /// The order that a flyer got for itself.
    pub own_mission: Option<Box<Mission>>,
}

impl SwarmTask {
    pub(super) fn member(is_done: bool) -> Task {
        Task::InSwarm(Box::new(Self { progress: SwarmProgress::new(is_done), own_mission: None }))
    }

    pub(super) fn with_own_mission(mission: Option<Mission>, time: f64) -> Task {
        let progress = SwarmProgress::new(mission.as_ref().is_none_or(|it| it.is_over(time)));
        Task::InSwarm(Box::new(Self { progress, own_mission: mission.map(Box::new) }))
    }
}

impl Task {
    /// The progress of a swarm's member; none for any other agent.
    pub(super) fn swarm_progress_mut(&mut self) -> Option<&mut SwarmProgress> {
        if let Self::InSwarm(task) = self { Some(&mut task.progress) } else { None }
    }
}

impl Activity for SwarmTask {
    /// The flock or the herd behaviour steers the member.
    fn pursue(&mut self, _: &mut Steering<'_>, _: usize) -> Option<Course> {
        None
    }

    fn is_done(&self, _: f64) -> bool {
        self.progress.is_done
    }

    fn progress(&self) -> OrderProgress {
        let SwarmProgress { is_done, is_blocked, is_penned, .. } = self.progress;
        let own = self.own_mission.as_ref().map(|mission| mission.progress());
        OrderProgress { is_done, is_blocked, is_penned, ..own.unwrap_or_default() }
    }

    fn resume(&mut self, progress: &OrderProgress) {
        self.own_mission.iter_mut().for_each(|mission| mission.resume(progress));
        (self.progress.is_done, self.progress.is_blocked) = (progress.is_done, progress.is_blocked);
        self.progress.is_penned = progress.is_penned;
    }

    fn is_sound(&self) -> bool {
        self.own_mission.iter().all(|mission| mission.is_sound())
    }
}

impl SwarmGoal {
    pub(super) fn begin_step(&mut self, steering: &mut Steering<'_>, group: &GroupState) {
        let (step, tasks) = (&mut self.step, &*steering.tasks);
        step.rows.clear();
        step.rows
            .extend(group.members.iter().filter(|&&row| matches!(tasks[row], Task::InSwarm(_))));
        step.shepherds.clear();
        if self.pen.is_some() {
            let drives =
                |&row: &usize| matches!(&tasks[row], Task::Drive(it) if it.herd == group.id);
            step.shepherds.extend((0..tasks.len()).filter(drives));
            self.pen.take_if(|_| step.shepherds.is_empty());
        }
        step.stage_at_start = self.mission.stage;
        step.biases.clear();
        if step.rows.is_empty() {
            return;
        }
        step.threats.gather(steering, group, &step.shepherds);
        let has_centroid = group.kind == Kind::Herd || self.pen.is_some();
        step.centroid = has_centroid
            .then(|| Centroid::of(group, &step.rows, steering, &mut self.last_centroid));
        if let Some((pen, centroid)) = self.pen.as_mut().zip(step.centroid) {
            drive::update(pen, centroid, steering, step);
        }
    }

    /// Once a stop has been passed, the members' paths to it are void.
    pub(super) fn end_step(&self, steering: &mut Steering<'_>, group: &GroupState) {
        if self.mission.stage != self.step.stage_at_start && !group.traits.flies() {
            self.step.rows.iter().for_each(|&row| steering.clear_path(row));
        }
    }

    /// An edit of the ground may have cut any path.
    pub(super) fn notice_edits(&mut self) {
        self.mission.clear_paths();
        self.pen.iter_mut().for_each(Pen::clear_path);
        self.last_centroid = None;
    }

    pub(super) fn is_sound(&self) -> bool {
        self.mission.is_sound() && self.pen.iter().all(Pen::is_sound)
    }
}
