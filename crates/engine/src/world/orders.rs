//! Turning orders into tasks.

use muster_geom::{DVec2, plane};

use super::World;
use crate::crowd::{Pursuit, Stroll, gathering};
use crate::formation::Destination;
use crate::spec::FollowTarget;
use crate::spec::Verb;
use crate::task::Task;
use crate::{AgentId, Error, Form, Go, GroupId, Invalid, Kind, Order, Patrol, Point, Settings};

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
    /// Most [replace](Order::interrupts) what the agents were doing.
    pub fn order<'a>(
        &mut self,
        who: impl Into<Who<'a>>,
        order: impl Into<Order>,
    ) -> Result<(), Error> {
        let (who, mut order) = (who.into(), order.into());
        let rows = self.rows_for(who)?;
        let group = if let Who::Group(id) = who { Some(self.groups.index_of(id)?) } else { None };
        let planned = group.and_then(|group| self.planned_size(group, &order.verb));
        order.check(planned.unwrap_or(rows.len()))?;
        self.check_flyers(&rows, &order.verb)?;
        self.check_pace(&rows, order.speed)?;
        match order.verb {
            Verb::Follow(FollowTarget::Agent(id), _) => self.agents.row_of(id)?,
            Verb::Follow(FollowTarget::Member(id, _) | FollowTarget::Nearest(id), _) => {
                self.groups.index_of(id)?
            }
            _ => 0,
        };
        self.settle_ground();
        order.go_mut().into_iter().for_each(|go| *go = std::mem::take(go).unrolled());
        let (speed, interrupts, issued) = (order.speed, order.interrupts(), self.orders + 1);
        let is_awaited = order.verb.moves()
            && group.is_some_and(|group| self.groups.all[group].entrance.is_some());
        let standing = is_awaited.then(|| (order.clone(), issued));
        let verb = group
            .filter(|_| planned.is_some())
            .into_iter()
            .fold(order.verb, |verb, group| self.for_members(group, &rows, verb));
        self.carry_out(&rows, group, group, verb, issued)?;
        self.orders = issued;
        if interrupts {
            self.set_pace(&rows, speed);
        }
        if let Some(entrance) =
            group.and_then(|group| self.groups.all[group].entrance.as_mut()).filter(|_| is_awaited)
        {
            entrance.order = standing;
        }
        Ok(())
    }

    /// Gives the rows from `first` on the order that their group got before they entered.
    pub(super) fn order_newcomers(
        &mut self,
        group: usize,
        first: usize,
        (order, issued): (Order, u64),
    ) -> Result<(), Error> {
        let (rows, state): (Vec<usize>, _) =
            ((first..self.agents.len()).collect(), &self.groups.all[group]);
        // A flock or a herd has its mission already, and they have joined in that.
        let has_joined = state.band.is_some()
            && state.members.len() > rows.len()
            && super::bands::is_for_a_band(&order.verb);
        if !has_joined {
            let whole = Some(group)
                .filter(|_| state.members.len() == rows.len() || state.formation.is_some());
            let rows = if whole.is_some() { state.members.clone() } else { rows.clone() };
            let verb = self.for_members(group, &rows, order.verb);
            // What was sound when it was given may be stale now. Then they have no order.
            self.carry_out(&rows, whole, Some(group), verb, issued).unwrap_or_default();
        }
        self.set_pace(&rows, order.speed);
        Ok(())
    }

    /// How many a group has had and is yet to have, if the verb lists a goal for each of those.
    fn planned_size(&self, group: usize, verb: &Verb) -> Option<usize> {
        let group = &self.groups.all[group];
        let Verb::Go(Go { each: Some(goals), .. }) = verb else { return None };
        let left = group.entrance.as_ref().map_or(Some(0), |entrance| entrance.left())?;
        let is_own =
            |&row: &usize| (group.first_lot..group.next_lot).contains(&self.agents.lot[row]);
        let size = (group.next_lot - group.first_lot) as usize + left;
        (goals.len() == size && group.members.iter().all(is_own)).then_some(size)
    }

    /// Keeps the goals of those rows, out of one for each whom the group has had and is yet to have.
    fn for_members(&self, group: usize, rows: &[usize], verb: Verb) -> Verb {
        let first = self.groups.all[group].first_lot;
        verb.for_those(|member| {
            rows.binary_search_by_key(&(first + member as u64), |&row| self.agents.lot[row]).is_ok()
        })
    }

    /// `whole` is their group if they are all of it, and `group` that whose order this is.
    fn carry_out(
        &mut self,
        rows: &[usize],
        whole: Option<usize>,
        group: Option<usize>,
        verb: Verb,
        issued: u64,
    ) -> Result<(), Error> {
        let verb = whole.into_iter().fold(verb, |verb, group| self.as_one_body(group, verb));
        if whole
            .is_some_and(|group| self.order_ranks(group, &verb) || self.order_band(group, &verb))
        {
            return Ok(());
        }
        let entrance = group.and_then(|group| self.groups.all[group].entrance.as_ref());
        let company = entrance.map_or(0, |entrance| entrance.company());
        let (rows, verb) = self.order_flyers(rows, verb);
        match &verb {
            Verb::Set(settings) => return self.set(whole, settings),
            Verb::Form(form) => return self.form(whole, form),
            &Verb::Role(part) => return self.give_role(&rows, part),
            &Verb::Split(into, count, part) => return self.split(&rows, into, count, part),
            &Verb::Merge(into) => return self.transfer(&rows, into),
            Verb::Go(go) => self.go(&rows, go, issued, company),
            Verb::Halt(_) => self.assign(&rows, &Task::Stand),
            Verb::Steer(velocity) => {
                self.assign(&rows, &Task::Steer(Box::new(DVec2::from(*velocity))))
            }
            &Verb::Follow(quarry, distance) => self
                .assign(&rows, &Task::Follow(Box::new(Pursuit { quarry, distance, prey: None }))),
            Verb::Patrol(patrol) => self.patrol(&rows, patrol, whole),
            Verb::Wander(area) => self.assign(&rows, &Task::Wander(Stroll::within(area))),
            Verb::Drive(herd, into) => self.drive(&rows, *herd, into)?,
            Verb::Track(keys) => self.track(&rows, keys),
        }
        if let Some(formation) = whole.and_then(|group| self.groups.all[group].formation.as_mut()) {
            formation.dismiss();
        }
        Ok(())
    }

    /// Settles for a formation, a flock or a herd what a crowd's members each choose for themselves.
    fn as_one_body(&self, group: usize, verb: Verb) -> Verb {
        let group = &self.groups.all[group];
        let Some(&first) = group.members.first().filter(|_| group.kind != Kind::Crowd) else {
            return verb;
        };
        let centre = plane::mean(group.members.iter().map(|&row| self.agents.point(row)));
        let room = gathering::radius_of(4.0 * group.members.len() as f64, group.traits.radius);
        self.decided(verb, first, Point::on(centre, Some(self.agents.position[first][2])), room)
    }

    /// The verb with its goal or its wanderings chosen, for a body of this radius at `start`.
    pub(super) fn decided(&self, verb: Verb, row: usize, start: Point, radius: f64) -> Verb {
        match verb {
            Verb::Wander(area) => Verb::Patrol(self.wanderings(&area, row, radius)),
            Verb::Go(go) if go.to.is_none() => {
                let start = [(row, go.via.last().copied().unwrap_or(start))].into_iter();
                let to = go
                    .nearest
                    .as_ref()
                    .map(|goals| goals[self.nearest_goals(start, goals, go.leave)[0]]);
                Verb::Go(Go { to, ..go })
            }
            verb => verb,
        }
    }

    /// Whether all of them who can have arrived or left, and a formation is in shape.
    pub fn is_done<'a>(&self, who: impl Into<Who<'a>>) -> Result<bool, Error> {
        let is_done = |&row: &usize| match self.agents.task[row] {
            Task::Ranks => self.groups.get(self.agents.group[row]).is_ok_and(|group| {
                group.formation.as_ref().is_none_or(|formation| formation.is_formed())
            }),
            ref task => task.is_done(self.time),
        };
        Ok(match who.into() {
            Who::Group(id) => {
                let group = self.groups.get(id)?;
                group.entrance.is_none() && group.members.iter().all(is_done)
            }
            who => self.rows_for(who)?.iter().all(is_done),
        })
    }

    fn rows_for(&self, who: Who<'_>) -> Result<Vec<usize>, Error> {
        match who {
            Who::Group(id) => Ok(self.groups.get(id)?.members.clone()),
            Who::Agent(id) => self.rows_of(&[id]),
            Who::Selection(ids) => self.rows_of(ids),
        }
    }

    fn assign(&mut self, rows: &[usize], task: &Task) {
        rows.iter().for_each(|&row| self.agents.assign(row, task.clone()));
    }

    /// A formation carries out as one body what can be done in shape. Tells whether it does.
    fn order_ranks(&mut self, group: usize, verb: &Verb) -> bool {
        let group = &mut self.groups.all[group];
        let Some(formation) = &mut group.formation else { return false };
        let destination = match verb {
            Verb::Go(Go { to: Some(to), via, facing, leave, .. }) => Some(Destination {
                stops: via.iter().chain([to]).copied().collect(),
                facing: facing.map(f64::to_radians),
                leave: *leave,
            }),
            Verb::Halt(_) | Verb::Patrol(Patrol { tiles: false, .. }) => None,
            _ => return false,
        };
        let centre = plane::mean(group.members.iter().map(|&row| self.agents.point(row)));
        formation.order(destination, centre);
        if let Verb::Patrol(patrol) = verb {
            formation.patrol(patrol.points_for(centre));
        }
        group.members.iter().for_each(|&row| self.agents.assign(row, Task::Ranks));
        true
    }

    fn form(&mut self, group: Option<usize>, form: &Form) -> Result<(), Error> {
        let refusal = || {
            Invalid::new(
                "form",
                "only a whole formation can `form`",
                "give the order to a group with `kind = \"formation\"`",
            )
        };
        let index = group.ok_or_else(refusal)?;
        let group = &self.groups.all[index];
        group.formation.as_ref().ok_or_else(refusal)?;
        let settings =
            group.settings.updated(&Settings { spacing: form.spacing, ..Settings::new() });
        let shape_fits = form
            .shape
            .iter()
            .try_for_each(|shape| shape.check(group.members.len(), group.traits.radius));
        settings.check(group.kind).and(shape_fits).map_err(|fault| fault.within("form"))?;
        if !form.marching {
            self.order_ranks(index, &Verb::Halt(true));
        }
        let group = &mut self.groups.all[index];
        group.formation.iter_mut().for_each(|formation| {
            formation.resettle(&settings);
            formation.form(form);
        });
        group.settings = settings;
        Ok(())
    }
}
