//! Giving orders.

use std::borrow::Cow;
use std::sync::Arc;

use muster_geom::Invalid;

use super::World;
use crate::behaviour::interface::Change;
use crate::goal::{self, Dispatch, Recipients};
use crate::spec::{Form, Go, Kind, Order, Settings, Verb};
use crate::state::{GroupState, IssuedOrder};
use crate::types::{AgentId, Error, GroupId};

/// Who gets an order: make one from a [`GroupId`], an [`AgentId`] or a slice of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Who<'a> {
    /// A whole group. A formation calls back those who had orders of their own.
    Group(GroupId),
    /// One agent. A formation's member leaves its slot empty.
    Agent(AgentId),
    /// Any agents, who then move as a crowd.
    Selection(&'a [AgentId]),
}

impl From<GroupId> for Who<'_> {
    fn from(group: GroupId) -> Self {
        Self::Group(group)
    }
}

impl From<AgentId> for Who<'_> {
    fn from(agent: AgentId) -> Self {
        Self::Agent(agent)
    }
}

impl<'a, T: AsRef<[AgentId]> + ?Sized> From<&'a T> for Who<'a> {
    fn from(selection: &'a T) -> Self {
        Self::Selection(selection.as_ref())
    }
}

impl World {
    /// Gives an order: a [`Go`], a [`Form`], new [`Settings`] for a group, or any other [`Order`].
    /// Most replace what the agents were doing.
    pub fn order<'a>(
        &mut self,
        who: impl Into<Who<'a>>,
        order: impl Into<Order>,
    ) -> Result<(), Error> {
        let (who, order) = (who.into(), order.into());
        let rows = self.rows_for(who)?;
        let id = if let Who::Group(id) = who { Some(id) } else { None };
        let group = id.map(|id| self.state.groups.index_of(id)).transpose()?;
        let full_size = group.and_then(|group| self.full_size(group, &order.verb));
        order.check(full_size.unwrap_or(rows.len()))?;
        goal::check_order(self.state.context(0.0), &rows, &order.verb)?;
        self.check_order_speed(&rows, order.speed)?;
        self.apply_edits();
        let issued = Arc::new(IssuedOrder { order, number: self.state.order_count + 1, group: id });
        let order = &issued.order;
        match (&order.verb, group) {
            (Verb::Set(settings), _) => self.set(&rows, group, settings)?,
            (Verb::Form(form), _) => self.form(group, form)?,
            (&Verb::Role(part), _) => self.give_role(&rows, part)?,
            (&Verb::Split(into, count, part), _) => self.split(&rows, into, count, part)?,
            (&Verb::Merge(into), _) => self.transfer(&rows, into)?,
            (verb, Some(group)) => {
                let verb = match full_size.filter(|&size| size != rows.len()) {
                    Some(_) => Cow::Owned(self.for_members(group, &rows, verb)),
                    None => Cow::Borrowed(verb),
                };
                self.start(&rows, Some(group), &issued, &verb)?;
                let spawner = self.state.groups.all[group].spawner.as_mut();
                spawner.into_iter().for_each(|spawner| spawner.order = Some(Arc::clone(&issued)));
            }
            (verb, None) => self.start(&rows, None, &issued, verb)?,
        }
        self.state.order_count = issued.number;
        if order.interrupts() {
            self.set_order_speed(&rows, order.speed);
        }
        Ok(())
    }

    /// Whether all of them who can have arrived or left, and a formation is in shape.
    pub fn is_done<'a>(&self, who: impl Into<Who<'a>>) -> Result<bool, Error> {
        let is_done = |&row: &usize| self.goals.is_done(self.state.context(0.0), row);
        Ok(match who.into() {
            Who::Group(id) => {
                let group = self.state.groups.get(id)?;
                group.spawner.is_none() && group.members.iter().all(is_done)
            }
            who => self.rows_for(who)?.iter().all(is_done),
        })
    }

    /// Gives the rows from `first` on the order that their group got before they entered.
    pub(super) fn order_newcomers(
        &mut self,
        group: usize,
        first: usize,
        issued: &Arc<IssuedOrder>,
    ) {
        let (state, order) = (&self.state.groups.all[group], &issued.order);
        let rows: Vec<usize> = (first..self.state.agents.len()).collect();
        let are_first = state.members.len() == rows.len();
        if are_first || !(state.kind.is_swarm() && goal::joins_mission(&order.verb)) {
            let whole = (are_first || state.kind == Kind::Formation).then_some(group);
            let rows = if whole.is_some() { state.members.clone() } else { rows.clone() };
            let verb = self.for_members(group, &rows, &order.verb);
            // An order may have gone stale since it was given. Then the newcomers have none.
            self.start(&rows, whole, issued, &verb).unwrap_or_default();
        }
        self.set_order_speed(&rows, order.speed);
    }

    /// Starts an order that moves agents. `whole` is the index of their group if they are all of it,
    /// and `verb` is the order's verb as far as it concerns these rows.
    pub(crate) fn start(
        &mut self,
        rows: &[usize],
        whole: Option<usize>,
        issued: &Arc<IssuedOrder>,
        verb: &Verb,
    ) -> Result<(), Error> {
        let context = self.state.context(0.0);
        let spawner = issued.group.and_then(|id| context.groups.get(id).ok()?.spawner.as_ref());
        let recipients = Recipients {
            rows,
            whole_group: whole.map(|index| &context.groups.all[index]),
            stream_size: spawner.map_or(0, |spawner| spawner.crowd_size()),
        };
        let dispatch = Dispatch::new(context, &mut self.goals, &mut self.paths, issued.number);
        let dispatched = dispatch.start(recipients, verb)?;
        dispatched.rows.into_iter().for_each(|row| self.restart(row, Some(issued)));
        match whole {
            Some(index) if dispatched.is_as_one_body => {
                self.state.groups.all[index].order = Some(Arc::clone(issued));
                self.notify(index, Change::Ordered);
            }
            Some(index) => self.notify(index, Change::Dismissed),
            None => {}
        }
        Ok(())
    }

    /// How many members a group has had and is yet to have, if the verb lists a goal for each of them.
    fn full_size(&self, group: usize, verb: &Verb) -> Option<usize> {
        let GroupState { members, spawner, first_seed, next_seed, .. } =
            &self.state.groups.all[group];
        let Verb::Go(Go { each: Some(goals), .. }) = verb else { return None };
        let to_come = spawner.as_ref().map_or(Some(0), |spawner| spawner.remaining())?;
        let is_own =
            |&row: &usize| (*first_seed..*next_seed).contains(&self.state.agents.seed[row]);
        let size = (next_seed - first_seed) as usize + to_come;
        (goals.len() == size && members.iter().all(is_own)).then_some(size)
    }

    /// Keeps the goals of these rows, out of one for each member that the group has had or will have.
    fn for_members(&self, group: usize, rows: &[usize], verb: &Verb) -> Verb {
        let (first_seed, seeds) =
            (self.state.groups.all[group].first_seed, &self.state.agents.seed);
        verb.clone().for_those(|member| {
            rows.binary_search_by_key(&(first_seed + member as u64), |&row| seeds[row]).is_ok()
        })
    }

    pub(super) fn rows_for(&self, who: Who<'_>) -> Result<Vec<usize>, Error> {
        match who {
            Who::Group(id) => Ok(self.state.groups.get(id)?.members.clone()),
            Who::Agent(id) => self.rows_of(&[id]),
            Who::Selection(ids) => self.rows_of(ids),
        }
    }

    fn form(&mut self, group: Option<usize>, form: &Form) -> Result<(), Error> {
        let Some(index) =
            group.filter(|&index| self.state.groups.all[index].kind == Kind::Formation)
        else {
            let remedy = "give the order to a group with `kind = \"formation\"`";
            return Err(Invalid::new("form", "only a whole formation can `form`", remedy).into());
        };
        let group = &self.state.groups.all[index];
        let settings =
            group.settings.updated(&Settings { spacing: form.spacing, ..Settings::new() });
        let shape_fits = form
            .shape
            .iter()
            .try_for_each(|shape| shape.check(group.members.len(), group.traits.radius));
        settings.check(group.kind).and(shape_fits).map_err(|fault| fault.within("form"))?;
        if !form.marching {
            let halt =
                Arc::new(IssuedOrder { order: Order::halt(), number: 0, group: Some(group.id) });
            self.start(&group.members.clone(), Some(index), &halt, &halt.order.verb)?;
        }
        let group = &mut self.state.groups.all[index];
        (group.settings, group.shape) = (settings, form.shape.clone().or(group.shape.take()));
        self.notify(index, Change::SettingsChanged);
        self.notify(index, Change::Reshaped(form));
        Ok(())
    }
}
