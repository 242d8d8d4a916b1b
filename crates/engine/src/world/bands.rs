//! Orders to flocks, herds, flyers and shepherds.

use std::borrow::Cow;

use muster_geom::{Area, DVec2, DVec3, Point};

use super::World;
use crate::band::drive::Shepherd;
use crate::band::flock::Boid;
use crate::band::{Band, Mission, Pen, Plan, Progress, centre_of};
use crate::crowd::Tread;
use crate::spec::Verb;
use crate::task::Task;
use crate::{Error, Go, GroupId, Invalid, Patrol};

impl World {
    /// A flock or a herd carries out as one body what it can. Tells whether it does.
    pub(super) fn order_band(&mut self, group: usize, verb: &Verb) -> bool {
        let centre = centre_of(&self.agents, &self.groups.all[group].members);
        let (group, ground) = (&mut self.groups.all[group], self.terrain.ground());
        let Some((band, plan)) = group.band.as_mut().zip(plan_for(verb, centre)) else {
            return false;
        };
        let tread = match (verb, &plan) {
            (Verb::Patrol(Patrol { tiles: true, .. }), Plan::Patrol(points)) => {
                Some(Tread::on(ground, points[0].xy()))
            }
            _ => None,
        };
        band.mission = Mission::new(plan);
        for &row in &group.members {
            self.agents.assign(row, band.task(group.kind, self.time));
            if tread.is_some() {
                self.agents.tread.set(row, tread.clone());
            }
        }
        true
    }

    /// Gives each flyer among the rows a mission of its own. Returns the other rows, and their order.
    pub(super) fn order_flyers<'a>(
        &mut self,
        rows: &'a [usize],
        verb: Verb,
    ) -> (Cow<'a, [usize]>, Verb) {
        let flies = |row: usize| self.agents.traits[row].flies();
        if !rows.iter().any(|&row| flies(row)) || !verb.moves() {
            return (rows.into(), verb);
        }
        let is_flyer: Vec<bool> = rows.iter().map(|&row| flies(row)).collect();
        for (member, &row) in rows.iter().enumerate().filter(|&(member, _)| is_flyer[member]) {
            let own = match &verb {
                Verb::Go(Go { each: Some(goals), via, leave, .. }) => {
                    Verb::Go(Go { via: via.clone(), leave: *leave, ..Go::to(goals[member]) })
                }
                verb => self.decided(
                    verb.clone(),
                    row,
                    self.agents.spot(row),
                    self.agents.traits[row].speed,
                ),
            };
            let mission = plan_for(&own, self.agents.xyz(row)).map(Mission::new);
            let is_done = mission.as_ref().is_none_or(|mission| mission.is_over(self.time));
            self.agents.assign(row, Task::Flock(Boid::new(is_done, mission)));
        }
        let walkers = rows.iter().zip(&is_flyer).filter(|(_, flies)| !**flies).map(|(&row, _)| row);
        (walkers.collect(), verb.for_those(|member| !is_flyer[member]))
    }

    /// Refuses what a flyer cannot do.
    pub(super) fn check_flyers(&self, rows: &[usize], verb: &Verb) -> Result<(), Invalid> {
        let key = match verb {
            Verb::Drive(..) => "drive",
            Verb::Patrol(Patrol { tiles: true, .. }) => "patrol.tiles",
            _ => return Ok(()),
        };
        if rows.iter().any(|&row| self.agents.traits[row].flies()) {
            let remedy = "give the order to a group without `altitude`";
            return Err(Invalid::new(key, "only those on the ground can do this", remedy));
        }
        Ok(())
    }

    pub(super) fn drive(
        &mut self,
        rows: &[usize],
        herd: GroupId,
        into: &Area,
    ) -> Result<(), Error> {
        let index = self.groups.index_of(herd)?;
        let group = &mut self.groups.all[index];
        let is_own = rows.iter().any(|&row| self.agents.group[row] == herd);
        let Some(band) = group.band.as_mut().filter(|_| !group.traits.flies() && !is_own) else {
            let cause =
                "only another group that is a herd, or a flock on the ground, can be driven";
            return Err(
                Invalid::new("drive.herd", cause, "name a group with `kind = \"herd\"`").into()
            );
        };
        band.pen = Some(Pen::new(into, self.terrain.current(group.traits.mesh)));
        // Those who had orders of their own rejoin the herd, with nothing left to do.
        for &row in &group.members {
            if !matches!(self.agents.task[row], Task::Flock(_) | Task::Herd(_)) {
                self.agents.assign(row, Band::default().task(group.kind, self.time));
            }
            Progress::of(&mut self.agents.task[row]).into_iter().for_each(Progress::start_drive);
        }
        rows.iter()
            .for_each(|&row| self.agents.assign(row, Task::Drive(Box::new(Shepherd::of(herd)))));
        Ok(())
    }
}

/// The plan for a band whose centre is here, if the verb is one that it carries out as a whole.
fn plan_for(verb: &Verb, centre: DVec3) -> Option<Plan> {
    Some(match verb {
        Verb::Go(Go { to: Some(to), via, leave, .. }) => {
            Plan::Go { stops: via.iter().chain([to]).copied().collect(), leave: *leave }
        }
        Verb::Patrol(patrol) => Plan::Patrol(patrol.points_for(centre.truncate())),
        Verb::Halt(_) => Plan::Halt(Point::from(centre.to_array())),
        Verb::Track(keys) => Plan::Track(keys.clone()),
        &Verb::Steer(velocity) => Plan::Steer(DVec2::from(velocity)),
        &Verb::Follow(quarry, distance) => Plan::Pursue(quarry, distance),
        _ => return None,
    })
}

/// Whether a flock or a herd carries it out as a whole.
pub(super) fn is_for_a_band(verb: &Verb) -> bool {
    !matches!(verb, Verb::Go(Go { each: Some(_), .. }) | Verb::Drive(..))
}
