//! Turning orders into tasks.

use std::sync::Arc;

use muster_geom::{DVec2, plane};

use super::World;
use crate::agents::Traits;
use crate::crowd::gathering;
use crate::formation::Destination;
use crate::task::{Errand, Task, Trip};
use crate::words::Verb;
use crate::{AgentId, Error, Form, Go, GroupId, Invalid, Order, Point, Settings};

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
        let (who, order) = (who.into(), order.into());
        let rows = self.rows_for(who)?;
        order.check(rows.len())?;
        self.settle_ground();
        self.orders += 1;
        let group = if let Who::Group(id) = who { Some(self.groups.index_of(id)?) } else { None };
        if group.is_some_and(|group| self.order_ranks(group, &order.0)) {
            return Ok(());
        }
        match &order.0 {
            Verb::Set(settings) => return self.set(group, settings),
            Verb::Form(form) => return self.form(group, form),
            &Verb::Role(part) => return self.give_role(&rows, part),
            &Verb::Split(into, count, part) => return self.split(&rows, into, count, part),
            &Verb::Merge(into) => return self.transfer(&rows, into),
            Verb::Go(go) => self.go(&rows, go),
            Verb::Halt(_) => self.assign(&rows, &Task::Stand),
            Verb::Steer(velocity) => self.assign(&rows, &Task::Steer(DVec2::from(*velocity))),
            &Verb::Follow(leader, distance) => {
                self.agents.row_of(leader)?;
                self.assign(&rows, &Task::Follow { leader, distance });
            }
            Verb::Track(keys) => self.track(&rows, keys),
        }
        if let Some(formation) = group.and_then(|group| self.groups.all[group].formation.as_mut()) {
            formation.dismiss();
        }
        Ok(())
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
            Who::Group(id) => self.groups.get(id)?.members.iter().all(is_done),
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

    fn go(&mut self, rows: &[usize], go: &Go) {
        let traits = rows.iter().map(|&row| self.agents.traits[row]);
        let Some(widest) = traits.max_by(|a, b| a.radius.total_cmp(&b.radius)) else { return };
        let mut errand = Errand {
            via: go.via.clone(),
            facing: go.facing,
            leave: go.leave,
            is_common: go.to.is_some() && rows.len() > 1,
            throng: gathering::radius_of(rows.len() as f64, widest.radius),
            centre: DVec2::ZERO,
            issued: self.orders,
        };
        let mesh = self.terrain.current(widest.mesh);
        let gathers_at = go.to.filter(|_| errand.is_common && go.leave.is_none());
        let mut spots = Vec::new();
        if let Some(centre) = gathers_at.and_then(|goal| mesh.nearest_place(goal, None)) {
            let middle = plane::mean(rows.iter().map(|&row| self.agents.point(row)));
            let start = |&row: &usize| match errand.via.last() {
                Some(last) => Point::on(self.agents.point(row) - middle + last.xy(), last.z()),
                None => self.agents.spot(row),
            };
            let starts: Vec<Point> = rows.iter().map(start).collect();
            (spots, errand.centre) =
                (gathering::spots(mesh, centre, &starts, widest.radius), centre.point);
        }
        let (errand, goals) =
            (Arc::new(errand), go.each.iter().flatten().chain(go.to.iter().cycle()));
        for (member, (&row, goal)) in rows.iter().zip(goals).enumerate() {
            let trip = Trip::new(&errand, *goal, spots.get(member).copied().flatten());
            self.agents.assign(row, Task::Go(trip));
        }
    }

    fn track(&mut self, rows: &[usize], keys: &[[f64; 3]]) {
        let centre = plane::mean(rows.iter().map(|&row| self.agents.point(row)));
        let is_ahead = keys.first().is_some_and(|first| first[0] > self.time);
        let here = is_ahead.then_some([self.time, centre.x, centre.y]);
        let keys: Arc<[[f64; 3]]> = here.into_iter().chain(keys.iter().copied()).collect();
        for &row in rows {
            let offset = self.agents.point(row) - centre;
            self.agents.assign(row, Task::Track { keys: Arc::clone(&keys), offset });
        }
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
            Verb::Halt(_) => None,
            _ => return false,
        };
        formation.order(
            destination,
            plane::mean(group.members.iter().map(|&row| self.agents.point(row))),
        );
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

    fn set(&mut self, group: Option<usize>, changes: &Settings) -> Result<(), Error> {
        let remedy = "give them to a whole group; one agent can be a group of its own";
        let group =
            group.ok_or_else(|| Invalid::new("set", "settings belong to a group", remedy))?;
        let group = &mut self.groups.all[group];
        let settings = group.settings.updated(changes);
        settings.check(group.kind).map_err(|fault| fault.within("set"))?;
        let traits = Traits::new(&settings, group.id, &mut self.terrain)?;
        if let Some(formation) = &mut group.formation {
            formation
                .shape()
                .check(group.members.len(), traits.radius)
                .map_err(|f| f.within("set"))?;
            formation.resettle(&settings);
        }
        group.settings = settings;
        if changes.concerns_members() {
            group.traits = traits;
            for &row in &group.members {
                if std::mem::replace(&mut self.agents.traits[row], traits).mesh != traits.mesh
                    && !self.agents.footing[row].is_on_link
                {
                    self.agents.relocate(row, &self.terrain);
                }
            }
        }
        Ok(())
    }
}
