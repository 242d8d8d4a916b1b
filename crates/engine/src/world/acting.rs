//! Starting and ending actions, falling and rising, and the columns that show actions.

use super::World;
use crate::behaviour::interface::Change;
use crate::goal::Task;
use crate::spec::{Act, Order, Verb};
use crate::state::{Acting, State};
use crate::types::{Action, AgentId, Error, Gait, Performance};

/// One who falls stops within this time, even if others jostle it.
const MAX_STAGGERING_SECONDS: f64 = 0.4;

/// One who is to get up waits no longer than this for those who stand over it.
const MAX_RISING_SECONDS: f64 = 5.0;

/// The iterators have one entry for each agent, in the order of [`World::ids`].
impl World {
    /// The action that each agent plays, or [`Action::NONE`].
    pub fn actions(&self) -> impl ExactSizeIterator<Item = Action> {
        self.performances().map(|it| it.map_or(Action::NONE, |it| it.action))
    }

    /// For how many seconds each agent has played its action; 0 without one.
    pub fn action_times(&self) -> impl ExactSizeIterator<Item = f64> {
        self.performances().map(|it| it.map_or(0.0, |it| it.time))
    }

    /// Each agent's action, with all that an animation needs to know of it.
    pub fn performances(&self) -> impl ExactSizeIterator<Item = Option<Performance>> {
        let State { agents, time, .. } = &self.state;
        (0..agents.len()).map(|row| agents.acting.get(row).map(|it| it.performance(*time)))
    }

    /// One agent's action, if it plays one.
    pub fn performance(&self, agent: AgentId) -> Result<Option<Performance>, Error> {
        let State { agents, time, .. } = &self.state;
        Ok(agents.acting.get(agents.row_of(agent)?).map(|it| it.performance(*time)))
    }

    /// An action's name, as orders give it. That of [`Action::NONE`] is empty.
    pub fn action_name(&self, action: Action) -> &str {
        self.state.action_names.name(action)
    }

    /// The names of the built-in actions and of those that have been played, by [`Action::number`].
    pub fn action_names(&self) -> impl Iterator<Item = &str> {
        self.state.action_names.all()
    }
}

impl World {
    pub(super) fn act(&mut self, rows: &[usize], act: &Act) {
        let action = self.state.action_names.intern(&act.action);
        let new = Acting::ordered(action, act, self.state.time);
        let of_row = |&row: &usize| match self.state.agents.acting.get(row) {
            // One who sits or lies already does not get up to do it again.
            Some(old)
                if old.action == action
                    && !old.is_rising
                    && old.playback == new.playback
                    && act.is_held() =>
            {
                let is_for_good = (old.is_for_good && new.end.is_none()) || new.is_for_good;
                (row, Some(Acting { start: old.start, is_for_good, ..new }))
            }
            _ => (row, Some(new)),
        };
        self.set_actions(rows.iter().map(of_row).collect());
    }

    pub(super) fn stop_acting(&mut self, rows: &[usize]) {
        let actors = rows.iter().filter(|&&row| self.state.agents.acting.get(row).is_some());
        self.set_actions(actors.map(|&row| (row, None)).collect());
    }

    /// Whether the agent has played the action that it was told to, if any.
    pub(super) fn has_acted(&self, row: usize) -> bool {
        self.state.agents.acting.get(row).is_none_or(|it| it.has_played(self.state.time))
    }

    /// For each of these rows, whether its agent takes the order. `are_named` unless the order is for
    /// whoever is in a group.
    pub(super) fn takers(&self, rows: &[usize], order: &Order, are_named: bool) -> Vec<bool> {
        let agents = self.state.agents.view();
        let raises_anyone = matches!(order.verb, Verb::Act(_))
            && (are_named || rows.iter().all(|&row| agents.has_fallen(row)));
        let takes = |&row: &usize| {
            !agents.has_fallen(row)
                || raises_anyone
                || (order.interrupts() && agents.acting(row).is_some_and(|it| !it.is_for_good))
        };
        rows.iter().map(takes).collect()
    }

    /// Starts or ends the actions of these rows. Those who fall leave their groups' ranks, and those
    /// who rise return to them.
    pub(super) fn set_actions(&mut self, actions: Vec<(usize, Option<Acting>)>) {
        let mut changed_groups = Vec::new();
        for (row, acting) in actions {
            let agents = &mut self.state.agents;
            let had_fallen = agents.view().has_fallen(row);
            let lying = agents.acting.get(row).filter(|old| old.is_down).copied();
            let end = Some(self.state.time + MAX_RISING_SECONDS);
            let rising = lying.map(|it| {
                if it.is_rising {
                    it
                } else {
                    Acting { is_rising: true, is_for_good: false, end, ..it }
                }
            });
            let acting = acting
                .map(|new| Acting { is_down: lying.is_some() && new.is_fall(), ..new })
                .or(rising);
            agents.acting.set(row, acting.map(Box::new));
            let (has_fallen, group) = (agents.view().has_fallen(row), agents.group[row]);
            self.solver.stir();
            if has_fallen != had_fallen {
                let own = self.goals.member_task(group, self.state.time);
                self.assign(row, if has_fallen { Task::Stand } else { own });
                changed_groups.extend(self.state.groups.index_of(group));
            }
            if lying.is_some() && !acting.is_some_and(|it| it.is_down) {
                self.refit_body(row);
            }
        }
        changed_groups.sort_unstable();
        changed_groups.dedup();
        changed_groups.into_iter().for_each(|index| self.call_the_roll(index));
    }

    /// Ends the actions whose time is up, and takes the bodies of the fallen out of everyone's way.
    pub(crate) fn update_actors(&mut self) {
        let (agents, time) = (self.state.agents.view(), self.state.time);
        let (mut ended, mut landed, mut rising) = (Vec::new(), Vec::new(), Vec::new());
        for (row, acting) in agents.actors() {
            let location = agents.location(row);
            if acting.is_rising {
                rising.push(row);
            } else if acting.is_over(time) {
                ended.push((row, None));
            } else if agents.has_fallen(row)
                && !(acting.is_down || location.is_on_link)
                && (location.is_resting || time - acting.start > MAX_STAGGERING_SECONDS)
            {
                landed.push(row);
            }
        }
        self.raise(&rising);
        self.set_actions(ended);
        for row in landed {
            let agents = &mut self.state.agents;
            agents.acting.get_mut(row).into_iter().for_each(|acting| acting.is_down = true);
            (agents.velocity[row], agents.gait[row]) = ([0.0; 3], Gait::Stand);
            self.refit_body(row);
        }
    }

    /// Call this when an agent has lost its body on the ground, or has it again.
    fn refit_body(&mut self, row: usize) {
        self.relocate(row);
        self.solver.drop_neighbour_lists();
    }

    /// Those of these rows get up whom no one stands over, or who have waited long enough.
    fn raise(&mut self, rows: &[usize]) {
        let State { agents, groups, time, .. } = &self.state;
        let (longest, time) =
            (|| groups.all.iter().map(|it| it.traits.length).fold(0.0, f64::max), *time);
        let near =
            |&row: &usize| self.rows_near(agents.feet(row), agents.traits[row].length + longest());
        // Each one who gets up voids the index of positions, so all look round first.
        for (&row, near) in rows.iter().zip(rows.iter().map(near).collect::<Vec<_>>()) {
            let agents = &mut self.state.agents;
            let is_in_the_way = |&other: &usize| {
                let gap = agents.spine(row).offset_to(&agents.spine(other)).length();
                agents.has_body_on_ground(other)
                    && gap < agents.traits[row].radius + agents.traits[other].radius
            };
            let under = near.into_iter().find(is_in_the_way).map(|other| agents.id[other]);
            match agents.acting.get_mut(row).filter(|it| under.is_some() && !it.is_over(time)) {
                Some(acting) => acting.under = under,
                None => {
                    agents.acting.take(row);
                    self.refit_body(row);
                }
            }
        }
    }

    /// Sorts a group's agents into its members and its fallen anew.
    fn call_the_roll(&mut self, index: usize) {
        let State { groups, agents, .. } = &mut self.state;
        let (group, view) = (&mut groups.all[index], agents.view());
        let left = (0..group.members.len()).filter(|&it| view.has_fallen(group.members[it]));
        let left: Vec<usize> = left.collect();
        let (fallen, standing): (Vec<usize>, Vec<usize>) =
            group.everyone().into_iter().partition(|&row| view.has_fallen(row));
        group.members.retain(|&row| !view.has_fallen(row));
        group.fallen = fallen;
        if !left.is_empty() {
            self.notify(index, Change::MembersLeft(&left));
        }
        if standing.len() > self.state.groups.all[index].members.len() {
            let pose = self.pose_of(&standing);
            let former_rows = &self.replace_members(index, standing);
            self.notify(index, Change::MembersJoined { former_rows, pose, were_at_rest: false });
        }
    }
}
