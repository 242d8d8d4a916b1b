//! Giving orders.

use std::borrow::Cow;
use std::sync::Arc;

use muster_geom::Invalid;
use muster_keys::Keys;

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
    /// Any agents, who move as a crowd unless the order is [in formation](Order::in_formation). Ids that
    /// are no longer in the world are skipped.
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

/// The agents that start an order together.
#[derive(Clone, Copy)]
pub(super) struct Cast<'a> {
    pub rows: &'a [usize],
    /// The index of their group, if they are all of it.
    pub group: Option<usize>,
    /// How many have the order in all, if some start it at other times; else 0.
    pub crowd_size: usize,
}

impl World {
    /// Gives an order: a [`Go`], a [`Form`], new [`Settings`], or any other [`Order`].
    /// Most replace what the agents were doing.
    pub fn order<'a>(
        &mut self,
        who: impl Into<Who<'a>>,
        order: impl Into<Order>,
    ) -> Result<(), Error> {
        let (who, mut order) = (who.into(), order.into());
        if order.take_from_queue() {
            let (listed, group) = self.check_order(who, &mut order)?;
            self.enqueue(&listed, group.map(|index| self.state.groups.all[index].id), order);
            return Ok(());
        }
        let empties_queue = order.interrupts() && !self.state.queue.is_empty();
        let rows = if empties_queue { self.rows_for(who)? } else { Vec::new() };
        self.give(who, order)?;
        self.leave_queue(&rows);
        Ok(())
    }

    /// Returns the rows that the order is for, and the index of their group if they are all of it. The
    /// goals of a selection's agents that are no longer in the world are dropped from the order.
    fn check_order(
        &self,
        who: Who<'_>,
        order: &mut Order,
    ) -> Result<(Vec<usize>, Option<usize>), Error> {
        let id = if let Who::Group(id) = who { Some(id) } else { None };
        let group = id.map(|id| self.state.groups.index_of(id)).transpose()?;
        let listed = group
            .map_or_else(|| self.rows_for(who), |it| Ok(self.state.groups.all[it].everyone()))?;
        if let Who::Selection(ids) = who
            && listed.len() < ids.len()
            && order.cue.is_none()
        {
            order.check(ids.len())?;
            order.verb =
                order.verb.clone().for_those(|it| self.state.agents.row_of(ids[it]).is_ok());
            if let Verb::Split(_, count, _) = &mut order.verb {
                *count = listed.len().min(*count);
            }
        }
        let full_size = group.and_then(|group| self.full_size(group, &order.verb));
        match &order.cue {
            Some(cue) => cue.check_keys()?,
            None => order.check(full_size.unwrap_or(listed.len()))?,
        }
        if order.tactics.is_some() {
            let radii = self.state.agents.traits.distinct_runs(&listed).map(|traits| traits.radius);
            order.check_tactics(listed.len(), radii.fold(0.01, f64::max))?;
            order.lookout().iter().try_for_each(|it| self.state.groups.get(it.group).map(drop))?;
        }
        goal::check_order(self.state.context(0.0), &listed, &order.verb)?;
        self.check_order_speed(&listed, order.speed)?;
        Ok((listed, group))
    }

    /// Gives an order that does not wait in the queue.
    pub(super) fn give(&mut self, who: Who<'_>, mut order: Order) -> Result<(), Error> {
        let (listed, group) = self.check_order(who, &mut order)?;
        let id = group.map(|index| self.state.groups.all[index].id);
        let full_size = group.and_then(|group| self.full_size(group, &order.verb));
        let cue = order.cue.take();
        self.apply_edits();
        self.bake_for_order(&order.verb, &listed);
        let issued = Arc::new(IssuedOrder { order, number: self.state.order_count + 1, group: id });
        match cue {
            Some(cue) => self.cue((&listed, group), Arc::clone(&issued), *cue)?,
            None => self.give_at_once((&listed, group), &issued, full_size.is_some())?,
        }
        self.state.order_count = issued.number;
        Ok(())
    }

    /// Whether all of them who can have arrived or left, and a formation is in shape. Of a group whose
    /// last order was only for some, those alone count.
    pub fn is_done<'a>(&self, who: impl Into<Who<'a>>) -> Result<bool, Error> {
        let is_done = |&row: &usize| self.has_finished(row) && !self.awaits_cue(row);
        let who = who.into();
        if !self.state.queue.is_empty() && self.has_queued_orders(&self.rows_for(who)?) {
            return Ok(false);
        }
        Ok(match who {
            Who::Group(id) => {
                let group = self.state.groups.get(id)?;
                let are_all_done = || group.members.iter().chain(&group.fallen).all(is_done);
                self.is_cast_done(id).unwrap_or_else(|| group.spawner.is_none() && are_all_done())
            }
            who => self.rows_for(who)?.iter().all(is_done),
        })
    }

    pub(super) fn has_finished(&self, row: usize) -> bool {
        self.goals.is_done(self.state.context(0.0), row) && self.has_acted(row)
    }

    /// `has_goals_by_seed` if the verb lists a goal for each member that the group has had or will have.
    fn give_at_once(
        &mut self,
        (listed, group): (&[usize], Option<usize>),
        issued: &Arc<IssuedOrder>,
        has_goals_by_seed: bool,
    ) -> Result<(), Error> {
        let (order, takers) = (&issued.order, self.takers(listed, &issued.order, group.is_none()));
        let rows: Vec<usize> =
            listed.iter().zip(&takers).filter(|it| *it.1).map(|it| *it.0).collect();
        let verb = match group.filter(|_| has_goals_by_seed) {
            Some(group) => Cow::Owned(self.for_members(group, &rows, &order.verb)),
            None if rows.len() == listed.len() => Cow::Borrowed(&order.verb),
            None => Cow::Owned(order.verb.clone().for_those(|index| takers[index])),
        };
        let cast = Cast { rows: &rows, group, crowd_size: 0 };
        if order.interrupts() && rows.iter().any(|&row| self.state.agents.acting.get(row).is_some())
        {
            self.rehearse(cast, issued)?;
        }
        self.carry_out(cast, issued, &verb)?;
        issued.group.filter(|_| order.interrupts()).into_iter().for_each(|id| self.close_cues(id));
        Ok(())
    }

    /// Refuses an order that would fail only after a delay, or after it has ended the cast's actions.
    pub(super) fn rehearse(&self, cast: Cast<'_>, issued: &Arc<IssuedOrder>) -> Result<(), Error> {
        let verb = &issued.order.verb;
        if verb.is_refused_only_by_doing() {
            self.clone().carry_out(cast, issued, verb)
        } else {
            Ok(())
        }
    }

    /// Starts an order now. `verb` is the order's verb as far as it concerns the cast.
    pub(super) fn carry_out(
        &mut self,
        cast: Cast<'_>,
        issued: &Arc<IssuedOrder>,
        verb: &Verb,
    ) -> Result<(), Error> {
        let Some(shape) = issued.order.formation_shape() else {
            return self.carry_out_as_cast(cast, issued, verb);
        };
        self.stop_acting(cast.rows);
        let (walkers, flyers) = self.walkers_and_flyers(cast);
        self.carry_out_as_cast(Cast { rows: &flyers, group: None, ..cast }, issued, verb)?;
        if walkers.is_empty() {
            return Ok(());
        }
        let group = Some(self.squad_of(&walkers, shape, verb));
        self.carry_out_as_cast(Cast { rows: &walkers, group, ..cast }, issued, verb)
    }

    fn carry_out_as_cast(
        &mut self,
        cast: Cast<'_>,
        issued: &Arc<IssuedOrder>,
        verb: &Verb,
    ) -> Result<(), Error> {
        let (Cast { rows, group, .. }, order) = (cast, &issued.order);
        if order.interrupts() && !matches!(verb, Verb::Act(_)) {
            self.stop_acting(rows);
        }
        match verb {
            Verb::Set(settings) => self.set(rows, group, settings)?,
            Verb::Form(form) => self.form(group, form)?,
            &Verb::Role(part) => self.give_role(rows, part)?,
            &Verb::Split(into, count, part) => self.split(rows, into, count, part)?,
            &Verb::Merge(into) => self.transfer(rows, into)?,
            Verb::Act(act) => {
                self.act(rows, act);
                let agents = self.state.agents.view();
                let stops = |&row: &usize| !(agents.has_fallen(row) || agents.traits(row).flies());
                let rows: Vec<usize> = rows.iter().copied().filter(stops).collect();
                if group.is_none_or(|index| !self.state.groups.all[index].traits.flies()) {
                    let halt = Arc::new(IssuedOrder { order: Order::halt(), ..**issued });
                    self.set_going(Cast { rows: &rows, ..cast }, &halt, &halt.order.verb)?;
                }
            }
            verb => self.set_going(cast, issued, verb)?,
        }
        if order.interrupts() {
            self.set_order_speed(rows, order.speed);
            self.set_lookout(rows, order.lookout());
            self.supersede_cues(rows, issued.number);
        }
        if let Verb::Go(go) = verb {
            let has_taken_it = |&index: &usize| {
                self.state.groups.all[index]
                    .order
                    .as_ref()
                    .is_some_and(|it| Arc::ptr_eq(it, issued))
            };
            self.pace_for_duration(rows, group.filter(has_taken_it), go);
        }
        Ok(())
    }

    /// Starts an order that moves agents, and keeps it for those of a whole group who are yet to enter.
    fn set_going(
        &mut self,
        cast: Cast<'_>,
        issued: &Arc<IssuedOrder>,
        verb: &Verb,
    ) -> Result<(), Error> {
        self.dispatch(cast, issued, verb)?;
        let spawner = cast.group.and_then(|index| self.state.groups.all[index].spawner.as_mut());
        spawner.into_iter().for_each(|spawner| spawner.order = Some(Arc::clone(issued)));
        Ok(())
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
        self.set_lookout(&rows, order.lookout());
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
        self.dispatch(Cast { rows, group: whole, crowd_size: 0 }, issued, verb)
    }

    fn dispatch(
        &mut self,
        cast: Cast<'_>,
        issued: &Arc<IssuedOrder>,
        verb: &Verb,
    ) -> Result<(), Error> {
        self.state.update_air();
        let (context, Cast { rows, group: whole, crowd_size }) = (self.state.context(0.0), cast);
        let spawner = issued.group.and_then(|id| context.groups.get(id).ok()?.spawner.as_ref());
        let recipients = Recipients {
            rows,
            whole_group: whole.map(|index| &context.groups.all[index]),
            stream_size: spawner.map_or(crowd_size, |spawner| spawner.crowd_size()),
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
            Who::Selection(ids) => {
                Ok(ids.iter().flat_map(|&id| self.state.agents.row_of(id)).collect())
            }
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
