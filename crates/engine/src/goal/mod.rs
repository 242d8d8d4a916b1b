//! Goals: turns orders into targets, measures progress, and alone reports Arrived and Blocked.

mod acting;
mod alarm;
mod arrival;
mod assault;
mod beat;
mod centroid;
mod chunk_steering;
mod chunks;
mod commands;
mod curve;

mod dispatch;
mod drive;
mod fight;
mod flee;
mod follow;
mod formation;
mod formation_mission;
mod gathering;
mod herding_bias;
mod impasse;
mod landing;
mod making_way;
mod mission;
mod move_order;
mod moving;
mod nearest;
mod neck;
mod party;
mod patrol;
mod pen;
mod pursue;
mod queues;
mod steer;
mod steering;
mod surround;
mod swarm;
mod swarm_progress;
mod task;
mod threats;
mod track;
mod wander;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(crate) use self::acting::root_actors;
pub(crate) use self::alarm::Alarm;
pub(crate) use self::arrival::SlotErrors;
pub(crate) use self::centroid::Centroid;
pub(crate) use self::chunk_steering::ChunkSteering;
pub(crate) use self::chunks::{Access, Chunk, MIN_CHUNKED_MEMBERS, States};
pub(crate) use self::commands::{Command, Commands};

pub(crate) use self::dispatch::{Dispatch, Recipients, check_order, joins_mission};
pub(crate) use self::formation::{Claim, Destination, FormationGoal};
pub(crate) use self::formation_mission::FormationBody;
pub(crate) use self::gathering::crowd_radius;
pub(crate) use self::herding_bias::{HerdingBias, REJOINED_HERD_RADII, STRAY_HERD_RADII};
pub(crate) use self::mission::{Mission, Target};
pub(crate) use self::pursue::pursue_tasks;
pub(crate) use self::steering::Steering;
pub(crate) use self::swarm::{SwarmGoal, SwarmStep, SwarmTask};
pub(crate) use self::swarm_progress::{Leg, SwarmProgress, solo_velocity};
pub(crate) use self::task::Task;
pub(crate) use self::threats::{Danger, Threats};
use crate::path::{RouteBuilder, nearest_reachable};
use crate::spec::Kind;
use crate::state::{AgentView, Context, GroupState, OrderProgress};
use crate::types::GroupId;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Goals {
    /// By row.
    pub tasks: Vec<Task>,
    pub of_group: BTreeMap<GroupId, GroupGoal>,
}

/// The order that a group carries out as one body.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum GroupGoal {
    /// Each member of a crowd has a task of its own.
    Crowd,
    Formation(Box<FormationGoal>),
    Swarm(Box<SwarmGoal>),
}

impl GroupGoal {
    pub fn new(kind: Kind) -> Self {
        match kind {
            Kind::Crowd => Self::Crowd,
            Kind::Formation => Self::Formation(Box::default()),
            Kind::Flock | Kind::Herd => Self::Swarm(Box::default()),
        }
    }

    /// Whether a goal that was read from a snapshot can be that of a group of this kind.
    pub fn is_sound(&self, kind: Kind) -> bool {
        match (self, kind) {
            (Self::Crowd, Kind::Crowd) => true,
            (Self::Formation(formation), Kind::Formation) => formation.is_sound(),
            (Self::Swarm(swarm), Kind::Flock | Kind::Herd) => swarm.is_sound(),
            _ => false,
        }
    }

    fn member_task(&self, time: f64) -> Task {
        match self {
            Self::Crowd => Task::Stand,
            Self::Formation(_) => Task::InFormation,
            Self::Swarm(swarm) => SwarmTask::member(swarm.mission.is_over(time)),
        }
    }

    /// Finds what the behaviours need to steer the group in this step.
    pub fn begin_step(&mut self, steering: &mut Steering<'_>, group: &GroupState) {
        if let Self::Swarm(swarm) = self {
            swarm.begin_step(steering, group);
        }
    }

    pub fn end_step(&mut self, steering: &mut Steering<'_>, group: &GroupState) {
        if let Self::Swarm(swarm) = self {
            swarm.end_step(steering, group);
        }
    }

    pub fn notice_edits(&mut self) {
        if let Self::Swarm(swarm) = self {
            swarm.notice_edits();
        }
    }

    pub fn progress(&self) -> OrderProgress {
        match self {
            Self::Crowd => OrderProgress::default(),
            Self::Formation(formation) => formation.progress(),
            Self::Swarm(swarm) => swarm.mission.progress(),
        }
    }

    /// Skips ahead in an order that has just been given again.
    pub fn resume(&mut self, progress: &OrderProgress) {
        match self {
            Self::Crowd => {}
            Self::Formation(formation) => formation.resume(progress),
            Self::Swarm(swarm) => swarm.mission.resume(progress),
        }
    }
}

impl Goals {
    /// Whether each of this many agents has a task that can be pursued.
    pub fn has_sound_tasks(&self, count: usize) -> bool {
        self.tasks.len() == count && self.tasks.iter().all(Task::is_sound)
    }

    /// The goal of the formation that steers the agent, if one does.
    pub fn formation_of(&self, agents: AgentView<'_>, row: usize) -> Option<&FormationGoal> {
        match self.of_group.get(&self.tasks[row].formation(agents.group(row))?)? {
            GroupGoal::Formation(formation) => Some(formation),
            _ => None,
        }
    }

    pub fn formation_of_mut(
        &mut self,
        agents: AgentView<'_>,
        row: usize,
    ) -> Option<&mut FormationGoal> {
        match self.of_group.get_mut(&self.tasks[row].formation(agents.group(row))?)? {
            GroupGoal::Formation(formation) => Some(formation),
            _ => None,
        }
    }

    /// The task of an agent that joins this group.
    pub fn member_task(&self, group: GroupId, time: f64) -> Task {
        self.of_group.get(&group).map_or(Task::Stand, |goal| goal.member_task(time))
    }

    pub fn is_done(&self, context: Context<'_>, row: usize) -> bool {
        self.tasks[row].is_done(context.time)
            && self.formation_of(context.agents, row).is_none_or(FormationGoal::is_done)
    }

    pub fn progress(&self, context: Context<'_>, row: usize) -> OrderProgress {
        match self.formation_of(context.agents, row) {
            Some(formation) => formation.member_progress(context.agents.id(row)),
            None => self.tasks[row].progress(),
        }
    }

    /// Skips ahead in an agent's task that has just been given again. Call it in the order of the
    /// rows, and after [`GroupGoal::resume`].
    pub fn resume(&mut self, agents: AgentView<'_>, row: usize, progress: &OrderProgress) {
        match self.formation_of_mut(agents, row) {
            Some(formation) => formation.resume_member(agents.id(row), progress),
            None => self.tasks[row].resume(progress),
        }
    }

    /// Adds the stops that the agent has yet to reach.
    pub fn extend_route(&self, context: Context<'_>, row: usize, route: &mut RouteBuilder<'_>) {
        match (&self.tasks[row], self.of_group.get(&context.agents.group(row))) {
            (Task::InSwarm(task), Some(GroupGoal::Swarm(swarm))) => {
                let mission = task.own_mission.as_deref().unwrap_or(&swarm.mission);
                mission.stops().for_each(|stop| route.add_stop(stop));
            }
            (task, _) => task.extend_route(context.time, route),
        }
    }

    /// Whether walls or other agents keep a member of the group from its goal.
    pub fn is_cut_off(&self, context: Context<'_>, group: &GroupState) -> bool {
        let is_barred = |&row: &usize| {
            let formation = self.formation_of(context.agents, row);
            self.tasks[row].is_barred()
                || formation.is_some_and(|it| it.follows() && it.is_blocked())
        };
        if group.members.iter().any(is_barred) {
            return true;
        }
        let mut last_question = None;
        group.members.iter().any(|&row| {
            let radius = context.agents.traits(row).radius;
            let goal = match &self.tasks[row] {
                Task::Go(state) => Some((state.goal, state.reach(radius))),
                _ => self.formation_of(context.agents, row).and_then(|it| it.goal(group, radius)),
            };
            let (mesh, start) = (context.mesh(row), context.agents.mesh_point(row));
            let question = (goal, start.map(|start| mesh.region_of(start)));
            let is_new = last_question.replace(question) != Some(question);
            goal.zip(start).is_some_and(|((goal, reach), start)| {
                is_new && nearest_reachable(mesh, start, goal).1 > reach
            })
        })
    }
}
