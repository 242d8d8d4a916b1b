//! Hands an order to its recipients: to a group as one body where that can be, and else to each agent.

use std::borrow::Cow;

use muster_geom::{Invalid, Point};

use super::mission::Mission;
use super::swarm::SwarmTask;
use super::task::Task;
use super::{Goals, GroupGoal, gathering};
use crate::path::{Paths, TileStepper};
use crate::spec::{FollowTarget, Go, Kind, Patrol, Verb};
use crate::state::{Context, GroupState};
use crate::types::Error;

/// The agents that get an order.
#[derive(Clone, Copy)]
pub(crate) struct Recipients<'a> {
    pub rows: &'a [usize],
    /// Their group, if they are all of it.
    pub whole_group: Option<&'a GroupState>,
    /// The size of the crowd that they walk like, if they are part of a stream; else 0.
    pub stream_size: usize,
}

/// The work of starting one order.
pub(crate) struct Dispatch<'a> {
    pub(super) context: Context<'a>,
    pub(super) goals: &'a mut Goals,
    pub(super) paths: &'a mut Paths,
    pub(super) order_number: u64,
    assigned: Vec<usize>,
}

/// What came of an order.
pub(crate) struct Dispatched {
    /// The rows of the agents that have new tasks.
    pub rows: Vec<usize>,
    /// Whether a whole group took the order as one body.
    pub is_as_one_body: bool,
}

/// Refuses what these agents cannot do, and an order that names a removed agent or group.
pub(crate) fn check_order(context: Context<'_>, rows: &[usize], verb: &Verb) -> Result<(), Error> {
    if let Some(opponent) = verb.opponent() {
        context.groups.get(opponent)?;
        if !rows.is_empty() && rows.iter().all(|&row| context.agents.group(row) == opponent) {
            let key = if matches!(verb, Verb::Fight(_)) { "fight.group" } else { "flee.from" };
            return Err(Invalid::new(key, "this is their own group", "name another").into());
        }
    }
    let ground_only_key = match *verb {
        Verb::Fight(_) => "fight",
        Verb::Drive(..) => "drive",
        Verb::Patrol(Patrol { tiles: true, .. }) => "patrol.tiles",
        Verb::Land(_) if !rows.iter().all(|&row| context.agents.traits(row).flies()) => {
            let remedy = "give the order to a flock with an `altitude`";
            return Err(Invalid::new("land", "only flyers can land", remedy).into());
        }
        Verb::Follow(FollowTarget::Agent(id), _) => return context.agents.row_of(id).map(drop),
        Verb::Follow(FollowTarget::Member(id, _) | FollowTarget::Nearest(id), _) => {
            return context.groups.get(id).map(drop);
        }
        _ => return Ok(()),
    };
    if rows.iter().any(|&row| context.agents.traits(row).flies()) {
        let remedy = "give the order to a group without `altitude`";
        let cause = "only those on the ground can do this";
        return Err(Invalid::new(ground_only_key, cause, remedy).into());
    }
    Ok(())
}

/// Whether a new member of a flock or a herd shares this order just by joining the group.
pub(crate) fn joins_mission(verb: &Verb) -> bool {
    !matches!(
        verb,
        Verb::Go(Go { each: Some(_), .. }) | Verb::Drive(..) | Verb::Fight(_) | Verb::Flee(_)
    )
}

impl<'a> Dispatch<'a> {
    pub fn new(
        context: Context<'a>,
        goals: &'a mut Goals,
        paths: &'a mut Paths,
        order_number: u64,
    ) -> Self {
        Self { context, goals, paths, order_number, assigned: Vec::new() }
    }

    /// Starts a verb that moves agents. On an error, nothing has changed.
    pub fn start(mut self, to: Recipients<'_>, verb: &Verb) -> Result<Dispatched, Error> {
        let mut verb = match verb {
            Verb::Go(go) if go.along.is_some() => Cow::Owned(Verb::Go(go.clone().unrolled())),
            verb => Cow::Borrowed(verb),
        };
        if let Some(group) = to.whole_group {
            verb = self.decided_for_group(group, &verb).map_or(verb, Cow::Owned);
            if self.start_as_one_body(group, &verb) {
                return Ok(Dispatched { rows: self.assigned, is_as_one_body: true });
            }
        }
        let agents = self.context.agents;
        let flies = |member: usize| agents.traits(to.rows[member]).flies();
        if (0..to.rows.len()).any(flies) {
            let (flyers, walkers): (Vec<usize>, Vec<usize>) =
                (0..to.rows.len()).partition(|&member| flies(member));
            flyers.into_iter().for_each(|member| self.start_flyer(to.rows[member], member, &verb));
            let rows: Vec<usize> = walkers.into_iter().map(|member| to.rows[member]).collect();
            let verb = verb.into_owned().for_those(|member| !flies(member));
            self.start_tasks(Recipients { rows: &rows, ..to }, &verb)?;
        } else {
            self.start_tasks(to, &verb)?;
        }
        Ok(Dispatched { rows: self.assigned, is_as_one_body: false })
    }

    pub(super) fn assign(&mut self, row: usize, task: Task) {
        self.goals.tasks[row] = task;
        self.paths.restart(row, self.context.agents.traits(row));
        self.assigned.push(row);
    }

    pub(super) fn assign_all(&mut self, rows: &[usize], task: &Task) {
        rows.iter().for_each(|&row| self.assign(row, task.clone()));
    }

    /// Tells whether the group can carry the verb out as one body, and then does.
    fn start_as_one_body(&mut self, group: &GroupState, verb: &Verb) -> bool {
        let (agents, mut stepper) = (self.context.agents, None);
        let Some(goal) = self.goals.of_group.get_mut(&group.id) else { return false };
        match goal {
            GroupGoal::Crowd => return false,
            GroupGoal::Formation(formation) => {
                if !formation.start(verb, agents.mean_point(&group.members), self.context.time) {
                    return false;
                }
            }
            GroupGoal::Swarm(swarm) => {
                let Some(mission) = Mission::of(verb, agents.mean_xyz(&group.members)) else {
                    return false;
                };
                let is_on_tiles = matches!(verb, Verb::Patrol(Patrol { tiles: true, .. }));
                let anchor = mission.stops().next().filter(|_| is_on_tiles);
                stepper = anchor.map(|at| TileStepper::on(self.context.terrain.ground(), at.xy()));
                swarm.mission = mission;
            }
        }
        let task = if group.is_squad {
            Task::InSquad(group.id)
        } else {
            goal.member_task(self.context.time)
        };
        self.assign_all(&group.members, &task);
        for &row in group.members.iter().filter(|_| stepper.is_some()) {
            self.paths.tile_steppers.set(row, stepper.clone());
        }
        true
    }

    /// A flyer stays in its flock, with a mission of its own. `member` is its index in the order.
    fn start_flyer(&mut self, row: usize, member: usize, verb: &Verb) {
        let agents = self.context.agents;
        let own = match verb {
            Verb::Go(Go { each: Some(goals), via, leave, .. }) => {
                let Some(&goal) = goals.get(member) else { return };
                Some(Verb::Go(Go { via: via.clone(), leave: *leave, ..Go::to(goal) }))
            }
            Verb::Flee(flee) => {
                Some(Verb::Steer(flee.from.escape_velocity(&self.context, row).into()))
            }
            verb => self.decided(verb, row, agents.feet(row), agents.traits(row).speed),
        };
        let mission = Mission::of(own.as_ref().unwrap_or(verb), agents.xyz(row));
        self.assign(row, SwarmTask::with_own_mission(mission, self.context.time));
    }

    /// Makes for a whole group the choices that a crowd's members each make for themselves.
    fn decided_for_group(&self, group: &GroupState, verb: &Verb) -> Option<Verb> {
        let &first = group.members.first().filter(|_| group.kind != Kind::Crowd)?;
        let agents = self.context.agents;
        let centre = Point::on(agents.mean_point(&group.members), Some(agents.xyz(first).z));
        let radius = gathering::crowd_radius(4.0 * group.members.len() as f64, group.traits.room());
        self.decided(verb, first, centre, radius)
    }

    /// The verb with its goal or its points chosen, for a body of this radius at `start`. None if
    /// the verb leaves no choice.
    fn decided(&self, verb: &Verb, row: usize, start: Point, radius: f64) -> Option<Verb> {
        match verb {
            Verb::Wander(area) => {
                Some(Verb::Patrol(super::wander::as_patrol(self.context, area, row, radius)))
            }
            Verb::Go(go @ Go { to: None, nearest: Some(goals), .. }) => {
                let start = [(row, go.via.last().copied().unwrap_or(start))].into_iter();
                let choice = super::nearest::choose_goals(self.context, start, goals, go.leave)[0];
                Some(Verb::Go(Go { to: Some(goals[choice]), ..go.clone() }))
            }
            _ => None,
        }
    }
}
