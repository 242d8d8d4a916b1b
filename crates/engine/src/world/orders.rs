//! Turning orders into tasks.

use std::sync::Arc;

use muster_geom::{DVec2, plane};

use super::World;
use crate::crowd::{Rounds, Tread, gathering};
use crate::formation::Destination;
use crate::quarry::Quarry;
use crate::task::{Errand, Task, Trip};
use crate::traits::Traits;
use crate::words::Verb;
use crate::{AgentId, Error, Form, Go, GroupId, Invalid, Order, Patrol, Point, Settings};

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
        self.check_flyers(&rows, &order.0)?;
        match order.0 {
            Verb::Follow(Quarry::Agent(id), _) => self.agents.row_of(id)?,
            Verb::Follow(Quarry::Member(id, _) | Quarry::Nearest(id), _) => {
                self.groups.index_of(id)?
            }
            _ => 0,
        };
        self.settle_ground();
        self.orders += 1;
        let group = if let Who::Group(id) = who { Some(self.groups.index_of(id)?) } else { None };
        if group.is_some_and(|group| {
            self.order_ranks(group, &order.0) || self.order_band(group, &order.0)
        }) {
            return Ok(());
        }
        let (rows, verb) = self.order_flyers(rows, order.0);
        match &verb {
            Verb::Set(settings) => return self.set(group, settings),
            Verb::Form(form) => return self.form(group, form),
            &Verb::Role(part) => return self.give_role(&rows, part),
            &Verb::Split(into, count, part) => return self.split(&rows, into, count, part),
            &Verb::Merge(into) => return self.transfer(&rows, into),
            Verb::Go(go) => self.go(&rows, go),
            Verb::Halt(_) => self.assign(&rows, &Task::Stand),
            Verb::Steer(velocity) => self.assign(&rows, &Task::Steer(DVec2::from(*velocity))),
            &Verb::Follow(quarry, distance) => {
                self.assign(&rows, &Task::Follow { quarry, distance, prey: None })
            }
            Verb::Patrol(patrol) => self.patrol(&rows, patrol, group),
            Verb::Drive(herd, into) => self.drive(&rows, *herd, into)?,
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

    /// A formation gets here only on tiles, where its members keep their places about the pattern.
    fn patrol(&mut self, rows: &[usize], patrol: &Patrol, group: Option<usize>) {
        let is_in_step = group.is_some_and(|group| self.groups.all[group].formation.is_some());
        let (stops, centre): (Arc<[Point]>, _) = (
            patrol.points.as_slice().into(),
            plane::mean(rows.iter().map(|&row| self.agents.point(row))),
        );
        let is_shared = rows.len() > 1 && !patrol.normalised && !is_in_step;
        for &row in rows {
            let point = self.agents.point(row);
            let (start, offset) =
                if is_in_step { (centre, point - centre) } else { (point, DVec2::ZERO) };
            let shift = patrol.shift_for(start);
            let throng = is_shared
                .then(|| gathering::radius_of(rows.len() as f64, self.agents.traits[row].radius));
            let rounds =
                Rounds { stops: Arc::clone(&stops), shift: shift + offset, throng, leg: 0 };
            self.agents.assign(row, Task::Patrol(Box::new(rounds)));
            if patrol.tiles {
                let tread = Tread::on(self.terrain.ground(), stops[0].xy() + shift);
                self.agents.tread[row] =
                    Some(if is_in_step { tread.in_step(offset) } else { tread });
            }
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

    fn set(&mut self, group: Option<usize>, changes: &Settings) -> Result<(), Error> {
        let remedy = "give them to a whole group; one agent can be a group of its own";
        let group =
            group.ok_or_else(|| Invalid::new("set", "settings belong to a group", remedy))?;
        let group = &mut self.groups.all[group];
        let settings = group.settings.updated(changes);
        settings.check(group.kind).map_err(|fault| fault.within("set"))?;
        if settings.altitude.is_some() != group.traits.flies() {
            let remedy = "give the flock its `altitude` from the start";
            return Err(Invalid::new(
                "set.altitude",
                "a flock on the ground cannot take off",
                remedy,
            )
            .into());
        }
        let make = (group.id, group.kind, &settings);
        let traits = Traits::new(make, None, &mut self.terrain)?;
        let rows = if changes.concerns_members() { &group.members[..] } else { &[] };
        let each = rows
            .iter()
            .map(|&row| Traits::new(make, Some(self.agents.lot[row]), &mut self.terrain));
        let each = each.collect::<Result<Vec<_>, _>>()?;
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
        }
        for (&row, traits) in group.members.iter().zip(each) {
            let old = std::mem::replace(&mut self.agents.traits[row], traits);
            if (old.mesh != traits.mesh || traits.flies()) && !self.agents.footing[row].is_on_link {
                self.agents.relocate(row, &self.terrain);
            }
            if old.keeps_to_tiles != traits.keeps_to_tiles {
                self.agents.tread[row] = Tread::of(&traits, self.terrain.ground());
            }
        }
        Ok(())
    }
}
