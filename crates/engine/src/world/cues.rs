//! Orders with a cue: whom each is for, and when each of them starts.

use std::borrow::Cow;
use std::sync::Arc;

use muster_geom::check::TIME_TOLERANCE_SECONDS;
use muster_geom::{Area, Invalid, Random};

use super::World;
use super::orders::Cast;
use crate::behaviour::interface::Change;
use crate::goal::{self, Threats};
use crate::spec::{Cue, Go, Kind, Verb};
use crate::state::{AgentView, Context, CuedOrder, GroupState, IssuedOrder, Waiter};
use crate::types::{AgentId, Error, GroupId};

/// These keep the random numbers for a share and for a delay apart from an agent's others.
const SHARE_STREAM: u64 = 20;
const DELAY_STREAM: u64 = 21;
/// What triggers a member of a party also triggers its mates within this distance.
const PARTY_RADII: f64 = 8.0;

impl World {
    /// Gives an order to those of `listed` whom its cue picks. `group` is the index of their group if
    /// they are all of it.
    pub(super) fn cue(
        &mut self,
        (listed, group): (&[usize], Option<usize>),
        order: Arc<IssuedOrder>,
        cue: Cue,
    ) -> Result<(), Error> {
        let (context, verb) = (self.state.context(0.0), &order.order.verb);
        let state = group.map(|index| &context.groups.all[index]);
        let (numbers, size) = numbered(context.agents, listed, state);
        cue.check_members(size)?;
        let goals_listed = match (verb, &cue.members) {
            (Verb::Go(Go { each: Some(goals), .. }), Some(members)) => goals.len() == members.len(),
            _ => false,
        };
        let count = cue.members.as_ref().filter(|_| goals_listed).map_or(size, Vec::len);
        order.order.check(count)?;
        check_trigger(context, &cue, order.group)?;

        let owner = order.group.or(listed.first().map(|&row| context.agents.group(row)));
        let key = owner.and_then(|id| self.state.cues.records.get(&id)).map_or(0, |it| it.count);
        let is_open = state.is_some_and(|it| it.spawner.is_some()) && suits_newcomers(&cue, verb);
        let is_for_all = group.is_some() && !cue.picks_members();
        let (time, waiting) = (self.state.time, Vec::new());
        let mut cued = CuedOrder { order, cue, time, key, waiting, count: 0, is_for_all, is_open };
        let are_named = group.is_none() || cued.cue.members.is_some();
        let takers = self.takers(listed, &cued.order.order, are_named);
        let candidates = listed.iter().copied().zip(numbers).zip(takers).filter(|it| it.1);
        let picked = self.pick(&cued, candidates.map(|it| it.0).collect());
        let rows: Vec<usize> = picked.iter().map(|&(row, _)| row).collect();
        if !rows.is_empty() {
            let cast = Cast { rows: &rows, group: self.whole_group_of(&cued), crowd_size: 0 };
            self.rehearse(cast, &cued.order)?;
        }

        let cast = self.enlist(&mut cued, &picked);
        let is_interlude = cued.is_interlude();
        if let Some(record) = owner.map(|id| self.state.cues.records.entry(id).or_default()) {
            record.count = record.count.wrapping_add(1);
            if group.is_some() && cued.order.order.interrupts() {
                let cast = cued.cue.is_selective().then_some(cast);
                (record.cast, record.is_interlude) = (cast, is_interlude);
            }
        }
        self.state.cues.pending.push(cued);
        self.start_due_members(self.state.cues.pending.len() - 1);
        self.drop_spent_cues();
        Ok(())
    }

    /// Starts every order for those who are due.
    pub(super) fn start_due_cues(&mut self) {
        (0..self.state.cues.pending.len()).for_each(|index| self.start_due_members(index));
        self.drop_spent_cues();
    }

    /// The rows from `first` on have entered the group with this index, and take up its open cues.
    pub(super) fn cue_newcomers(&mut self, group: usize, first: usize) {
        let GroupState { id, first_seed, .. } = self.state.groups.all[group];
        let mut pending = std::mem::take(&mut self.state.cues.pending);
        for cued in pending.iter_mut().filter(|it| it.is_open && it.order.group == Some(id)) {
            let (agents, share) = (self.state.agents.view(), cued.cue.share.unwrap_or(1.0));
            let number = |row: usize| (row, agents.seed(row).wrapping_sub(first_seed) as usize);
            let is_picked = |&(row, number): &(usize, usize)| {
                cued.cue.members.as_ref().is_none_or(|members| members.contains(&number))
                    && draw(self.state.context(0.0), row, [SHARE_STREAM, cued.key]) < share
            };
            let picked: Vec<_> = (first..agents.len()).map(number).filter(is_picked).collect();
            let newcomers = self.enlist(cued, &picked);
            let record = self.state.cues.records.get_mut(&id).filter(|it| it.count == cued.key + 1);
            record.and_then(|it| it.cast.as_mut()).into_iter().for_each(|it| it.extend(&newcomers));
        }
        self.state.cues.pending = pending;
    }

    /// These agents have started the order with this number, so they wait for no older one.
    pub(super) fn supersede_cues(&mut self, rows: &[usize], number: u64) {
        let (agents, mut ids) = (&self.state.agents, Vec::<AgentId>::new());
        let older = self.state.cues.pending.iter_mut();
        for cued in older.filter(|it| it.order.number < number && it.order.order.interrupts()) {
            if ids.is_empty() {
                ids.extend(rows.iter().map(|&row| agents.id[row]));
                ids.sort_unstable();
            }
            cued.waiting.retain(|waiter| ids.binary_search(&waiter.agent).is_err());
            cued.is_for_all &= rows.iter().all(|&row| Some(agents.group[row]) != cued.order.group);
        }
    }

    /// The whole group has started an order without a cue, and so will its newcomers.
    pub(super) fn close_cues(&mut self, group: GroupId) {
        let own = self.state.cues.pending.iter_mut().filter(|it| it.order.group == Some(group));
        own.for_each(|it| it.is_open = false);
        self.state.cues.records.get_mut(&group).into_iter().for_each(|record| record.cast = None);
    }

    /// Whether the agent has yet to start an order that would replace what it does.
    pub(super) fn awaits_cue(&self, row: usize) -> bool {
        let (mut pending, id) = (self.state.cues.pending.iter(), self.state.agents.id[row]);
        pending.any(|it| it.order.order.interrupts() && it.awaits(id))
    }

    /// Whether those whom a group's present order is for have done it; none if it is for all.
    pub(super) fn is_cast_done(&self, group: GroupId) -> Option<bool> {
        let record = self.state.cues.records.get(&group)?;
        let mut rows = record.cast.as_ref()?.iter().flat_map(|&id| self.state.agents.row_of(id));
        let own = |it: &&CuedOrder| it.order.group == Some(group) && it.order.order.interrupts();
        let latest = self.state.cues.pending.iter().rfind(own);
        let is_waiting = latest.is_some_and(|it| {
            it.key + 1 == record.count && it.cue.is_selective() && !it.waiting.is_empty()
        });
        let is_done =
            |row| if record.is_interlude { self.has_acted(row) } else { self.has_finished(row) };
        Some(!is_waiting && rows.all(is_done))
    }

    /// Of these rows, each with its number, those whom the cue is for.
    fn pick(&self, cued: &CuedOrder, mut rows: Vec<(usize, usize)>) -> Vec<(usize, usize)> {
        let (context, cue) = (self.state.context(0.0), &cued.cue);
        if let Some(mut members) = cue.members.clone() {
            members.sort_unstable();
            rows.retain(|(_, number)| members.binary_search(number).is_ok());
        }
        if let Some(area) = &cue.within {
            rows.retain(|&(row, _)| is_in(area, context.agents, row));
        }
        let Some(share) = cue.share else { return rows };
        let lot = |row: usize| draw(context, row, [SHARE_STREAM, cued.key]);
        let mut lots: Vec<f64> = rows.iter().map(|&(row, _)| lot(row)).collect();
        lots.sort_by(f64::total_cmp);
        // The share of a stream cannot be exact, so there each has the same chance.
        let count = (share * rows.len() as f64).round() as usize;
        let bar = if cued.is_open { share } else { lots.get(count).copied().unwrap_or(1.0) };
        rows.retain(|&(row, _)| lot(row) < bar);
        rows
    }

    /// Adds these rows, each with its number, to those who wait. Returns their ids.
    fn enlist(&self, cued: &mut CuedOrder, rows: &[(usize, usize)]) -> Vec<AgentId> {
        let listed = match (&cued.order.order.verb, &cued.cue.members) {
            (Verb::Go(Go { each: Some(goals), .. }), Some(all)) if goals.len() == all.len() => {
                &all[..]
            }
            _ => &[],
        };
        let ids = rows.iter().map(|&(row, _)| self.state.agents.id[row]);
        cued.waiting.extend(ids.clone().zip(rows).map(|(agent, &(_, number))| {
            let goal = listed.iter().position(|&it| it == number).unwrap_or(number);
            Waiter { agent, goal: goal as u32, due: None }
        }));
        cued.waiting.sort_by_key(|waiter| waiter.agent);
        cued.waiting.dedup_by_key(|waiter| waiter.agent);
        cued.count = cued.count.saturating_add(rows.len() as u32);
        ids.collect()
    }

    fn whole_group_of(&self, cued: &CuedOrder) -> Option<usize> {
        self.state.groups.index_of(cued.order.group.filter(|_| cued.is_for_all)?).ok()
    }

    /// An order that has gone stale since it was given starts for no one.
    fn start_due_members(&mut self, index: usize) {
        let mut waiting = std::mem::take(&mut self.state.cues.pending[index].waiting);
        let (context, cued) = (self.state.context(0.0), &self.state.cues.pending[index]);
        let due = take_due(context, cued, &mut waiting);
        let (order, is_last) = (Arc::clone(&cued.order), waiting.is_empty());
        let group = self.whole_group_of(cued).filter(|_| is_last);
        let (is_interlude, crowd_size) = (cued.is_interlude(), cued.count as usize);
        let is_at_once = due.len() >= crowd_size && !cued.is_open;
        let waited = if cued.cue.when.is_some() { 0.0 } else { context.time - cued.time };
        self.state.cues.pending[index].waiting = waiting;
        let (rows, goals): (Vec<usize>, Vec<u32>) = due.into_iter().unzip();
        let verb = for_waiters(&order.order.verb, &goals, waited);
        if rows.is_empty() || goal::check_order(self.state.context(0.0), &rows, &verb).is_err() {
            return;
        }
        match &*verb {
            Verb::Act(act) if is_interlude => return self.act(&rows, act),
            _ if is_at_once || verb.starts_for_all_at_once() => {
                let cast = Cast { rows: &rows, group, crowd_size: 0 };
                return self.carry_out(cast, &order, &verb).unwrap_or_default();
            }
            _ => {}
        }
        let cast = Cast { rows: &rows, group: None, crowd_size };
        self.carry_out(cast, &order, &verb).unwrap_or_default();
        if is_last && !self.state.cues.pending[index].is_open {
            self.gather_round_goal(&order, &verb);
        }
        if group.is_some_and(|group| self.close_ranks(group, &order, &verb)) {
            self.state.cues.pending[index].is_open = false;
        }
    }

    /// Those who set off one by one for one goal have no spots round it. They get them once all are known.
    fn gather_round_goal(&mut self, order: &Arc<IssuedOrder>, verb: &Verb) {
        let Verb::Go(go @ Go { to: Some(_), leave: None, along: None, .. }) = verb else { return };
        let group = order.group.and_then(|id| self.state.groups.get(id).ok());
        let is_under_way = |&row: &usize| {
            let own = self.state.agents.order[row].as_ref();
            own.is_some_and(|it| Arc::ptr_eq(it, order)) && !self.has_finished(row)
        };
        let members = group.iter().flat_map(|group| &group.members);
        let rows: Vec<usize> = members.copied().filter(is_under_way).collect();
        // They would go back to the points that they have passed.
        if go.via.is_empty() {
            self.start(&rows, None, order, verb).unwrap_or_default();
        }
    }

    /// The last member of a group has started an order, so the group carries it on as one body if it can.
    /// Tells whether it does, since its newcomers then need no cue.
    fn close_ranks(&mut self, group: usize, order: &Arc<IssuedOrder>, verb: &Verb) -> bool {
        let GroupState { kind, members, .. } = &self.state.groups.all[group];
        let is_body = *kind != Kind::Crowd;
        if matches!(verb, Verb::Set(_)) || (is_body && verb.can_be_carried_on_as_one()) {
            let cast = Cast { rows: &members.clone(), group: Some(group), crowd_size: 0 };
            return self.carry_out(cast, order, verb).is_ok();
        }
        if is_body && order.order.interrupts() && !matches!(verb, Verb::Merge(_)) {
            self.notify(group, Change::Dismissed);
        }
        false
    }

    fn drop_spent_cues(&mut self) {
        let groups = &self.state.groups;
        self.state.cues.pending.retain(|it| {
            let group = it.order.group.and_then(|id| groups.get(id).ok());
            !it.waiting.is_empty() || (it.is_open && group.is_some_and(|it| it.spawner.is_some()))
        });
    }
}

impl CuedOrder {
    /// Whether the order is an action for some, after which they go on with what they did.
    fn is_interlude(&self) -> bool {
        let Verb::Act(act) = &self.order.order.verb else { return false };
        self.cue.is_selective() && !act.is_open_ended()
    }
}

/// The number of each of these rows among them, and how many numbers there are. In a group that has
/// only its own members, each keeps the number with which it entered.
fn numbered(
    agents: AgentView<'_>,
    rows: &[usize],
    group: Option<&GroupState>,
) -> (Vec<usize>, usize) {
    let has_only_own = |group: &&GroupState| {
        rows.iter().all(|&row| (group.first_seed..group.next_seed).contains(&agents.seed(row)))
    };
    let Some(group) = group.filter(has_only_own) else {
        return ((0..rows.len()).collect(), rows.len());
    };
    let to_come = group.spawner.as_ref().map_or(Some(0), |spawner| spawner.remaining());
    let entered = (group.next_seed - group.first_seed) as usize;
    let numbers = rows.iter().map(|&row| (agents.seed(row) - group.first_seed) as usize);
    (numbers.collect(), to_come.map_or(usize::MAX, |to_come| entered + to_come))
}

fn check_trigger(context: Context<'_>, cue: &Cue, own: Option<GroupId>) -> Result<(), Error> {
    let Some(awaited) = cue.awaited_group() else { return Ok(()) };
    if own == Some(awaited) {
        let cause = "a group is always near itself";
        return Err(Invalid::new("when.near", cause, "name another group").into());
    }
    context.groups.get(awaited).map(drop)
}

/// An action or an area concerns only those who are there at the time.
fn suits_newcomers(cue: &Cue, verb: &Verb) -> bool {
    cue.within.is_none()
        && !verb.starts_for_all_at_once()
        && (cue.when.is_some() || !matches!(verb, Verb::Act(_)))
}

/// An area with a z holds only those on that storey.
fn is_in(area: &Area, agents: AgentView<'_>, row: usize) -> bool {
    area.contains(agents.point(row))
        && area.z().is_none_or(|z| (z - agents.xyz(row).z).abs() < agents.traits(row).height)
}

/// From 0 to 1, and the same for all of a party.
fn draw(context: Context<'_>, row: usize, [stream, key]: [u64; 2]) -> f64 {
    let first = context.party_of(row).and_then(<[usize]>::first).unwrap_or(&row);
    Random::keyed(&[context.agents.seed(*first), stream, key]).unit()
}

/// Takes those who start now out of `waiting`, and returns the row and the goal's index of each.
fn take_due(
    context: Context<'_>,
    cued: &CuedOrder,
    waiting: &mut Vec<Waiter>,
) -> Vec<(usize, u32)> {
    let (agents, cue, time) = (context.agents, &cued.cue, context.time);
    let awaited = cue.awaited_group().and_then(|group| context.groups.get(group).ok());
    let threats =
        cue.when.as_ref().zip(awaited).map_or_else(Threats::default, |(trigger, group)| {
            Threats::of(agents, &group.members, trigger.distance_or_default())
        });
    let is_triggered = |row: usize| {
        let is_reached = cue.ripple.is_none_or(|ripple| {
            let radius = ripple.speed_or_default() * (time - cued.time + TIME_TOLERANCE_SECONDS);
            agents.point(row).distance(ripple.from.xy()) <= radius
        });
        is_reached
            && cue.when.as_ref().is_none_or(|trigger| match &trigger.enters {
                Some(area) => is_in(area, agents, row),
                None => threats.at(agents.xyz(row)).nearness > 0.0,
            })
    };
    let mut due = Vec::new();
    let mut take = |waiting: &mut Vec<Waiter>, takes_all: bool| {
        waiting.retain_mut(|waiter| {
            let Ok(row) = agents.row_of(waiter.agent) else { return false };
            if agents.acting(row).is_some_and(|it| it.is_for_good && it.start > cued.time) {
                return false;
            }
            let is_at_hand = |&mate: &usize| {
                agents.point(mate).distance(agents.point(row))
                    < PARTY_RADII * agents.traits(row).radius
            };
            let party = || context.party_of(row).unwrap_or(std::slice::from_ref(&row));
            if waiter.due.is_none() && party().iter().copied().filter(is_at_hand).any(is_triggered)
            {
                let share = draw(context, row, [DELAY_STREAM, cued.key]);
                waiter.due = Some(time + share * cue.stagger.unwrap_or(0.0));
            }
            let is_due = waiter.due.is_some_and(|due| due <= time + TIME_TOLERANCE_SECONDS);
            due.extend((is_due || takes_all).then_some((row, waiter.goal)));
            !(is_due || takes_all)
        });
        !due.is_empty()
    };
    if take(waiting, false) && cued.order.order.verb.starts_for_all_at_once() {
        take(waiting, true);
        due.sort_unstable();
    }
    due
}

/// The verb for those with these goals, who start this many seconds after the order.
fn for_waiters<'a>(verb: &'a Verb, goals: &[u32], waited: f64) -> Cow<'a, Verb> {
    match verb {
        Verb::Go(go) if !goals.is_empty() && (go.each.is_some() || go.duration.is_some()) => {
            let own =
                |all: &Vec<_>| goals.iter().flat_map(|&it| all.get(it as usize)).copied().collect();
            let duration = go.duration.map(|seconds| (seconds - waited).max(0.0));
            Cow::Owned(Verb::Go(Go { each: go.each.as_ref().map(own), duration, ..go.clone() }))
        }
        verb => Cow::Borrowed(verb),
    }
}
