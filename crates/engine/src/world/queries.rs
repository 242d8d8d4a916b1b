//! Reading the world.

use muster_geom::DVec2;
use muster_nav::{Mesh, Method, Terrain};

use super::World;
use crate::band::flock;
use crate::routing::end_of_way;
use crate::task::Task;
use crate::traits::Traits;
use crate::{
    AgentId, Crossing, Error, Event, FlockView, FormationView, Gait, GroupId, Kind, Point, Route,
};

/// The slices all have one entry for each agent, in the order of [`World::ids`].
impl World {
    /// The agents, oldest first. Removing some leaves the rest in order.
    pub fn ids(&self) -> &[AgentId] {
        &self.agents.id
    }

    /// Where each agent's feet are, or a flyer's centre, in metres.
    pub fn positions(&self) -> &[[f64; 3]] {
        &self.agents.position
    }

    /// In metres a second.
    pub fn velocities(&self) -> &[[f64; 3]] {
        &self.agents.velocity
    }

    /// Where each faces, in degrees anticlockwise from +x, from -180 to 180.
    pub fn headings(&self) -> &[f64] {
        &self.agents.heading
    }

    /// How far each flyer's nose is up, in degrees; 0 on the ground.
    pub fn pitches(&self) -> &[f64] {
        &self.agents.pitch
    }

    /// How far each flyer's right wing is down, in degrees; 0 on the ground.
    pub fn rolls(&self) -> &[f64] {
        &self.agents.roll
    }

    /// Whether each stands, walks, runs, flaps or glides.
    pub fn gaits(&self) -> &[Gait] {
        &self.agents.gait
    }

    /// How far through its stride or wing beat each is, from 0 to 1. A stride advances with the
    /// distance walked.
    pub fn phases(&self) -> &[f64] {
        &self.agents.phase
    }

    /// The group of each.
    pub fn memberships(&self) -> &[GroupId] {
        &self.agents.group
    }

    /// The radius of each, in metres.
    pub fn radii(&self) -> impl ExactSizeIterator<Item = f64> {
        self.agents.traits.iter().map(|traits| traits.radius)
    }
}

impl World {
    /// The seconds that have been simulated.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// What happened in the last call of [`World::step`].
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The groups, oldest first.
    pub fn groups(&self) -> impl ExactSizeIterator<Item = GroupId> {
        self.groups.all.iter().map(|group| group.id)
    }

    /// A group's members, oldest first.
    pub fn members(&self, group: GroupId) -> Result<Vec<AgentId>, Error> {
        Ok(self.groups.get(group)?.members.iter().map(|&row| self.agents.id[row]).collect())
    }

    /// A group's kind.
    pub fn kind(&self, group: GroupId) -> Result<Kind, Error> {
        Ok(self.groups.get(group)?.kind)
    }

    /// Whether a group is a flock in the air.
    pub fn flies(&self, group: GroupId) -> Result<bool, Error> {
        Ok(self.groups.get(group)?.traits.flies())
    }

    /// Who leads a flock that has a [leader](crate::Settings::leader), from its first step on.
    pub fn leader(&self, group: GroupId) -> Result<Option<AgentId>, Error> {
        let leader = self.groups.get(group)?.band.as_ref().and_then(|band| band.leader);
        Ok(leader.filter(|&id| self.agents.row_of(id).is_ok()))
    }

    /// How alarmed an animal of a herd is, from 0 to 1; 0 for anyone else.
    pub fn alarm(&self, agent: AgentId) -> Result<f64, Error> {
        let task = &self.agents.task[self.agents.row_of(agent)?];
        Ok(if let Task::Herd(beast) = task { beast.alarm.level } else { 0.0 })
    }

    /// What a flock's members see and feel, for drawing; none for another kind of group.
    #[doc(hidden)]
    pub fn flock(&self, group: GroupId) -> Result<Option<FlockView>, Error> {
        let group = self.groups.get(group)?;
        Ok((group.kind == Kind::Flock).then(|| flock::view(group, &self.agents)))
    }

    /// An agent's index in the slices. It holds until an agent leaves or is removed.
    pub fn index_of(&self, agent: AgentId) -> Result<usize, Error> {
        self.agents.row_of(agent)
    }

    /// Where an agent's feet are, in metres.
    pub fn position(&self, agent: AgentId) -> Result<[f64; 3], Error> {
        Ok(self.agents.position[self.agents.row_of(agent)?])
    }

    /// The agents whose centres are within `distance` metres of a point, nearest first. For a point
    /// without a z, heights do not count.
    pub fn agents_near(&self, point: impl Into<Point>, distance: f64) -> Vec<AgentId> {
        let point: Point = point.into();
        let apart = |[x, y, z]: [f64; 3]| {
            (DVec2::new(x, y) - point.xy())
                .extend(point.z().map_or(0.0, |level| z - level))
                .length()
        };
        let all = self.agents.position.iter().map(|&position| apart(position)).zip(0..);
        let mut near: Vec<(f64, usize)> = all.filter(|&(apart, _)| apart <= distance).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        near.into_iter().map(|(_, row)| self.agents.id[row]).collect()
    }

    /// The way that an agent has yet to go, from where it is. It is that point alone if it is going
    /// nowhere. A formation's member has its route from the first step after the order.
    pub fn route(&self, agent: AgentId) -> Result<Route, Error> {
        let row = self.agents.row_of(agent)?;
        let mesh = self.terrain.current(self.agents.traits[row].mesh);
        let on_ground = |point: DVec2| {
            Point::on(point, mesh.is_level().then_some(self.agents.position[row][2]))
        };
        let mut route = Route::through(vec![on_ground(self.agents.point(row))]);
        match &self.agents.task[row] {
            Task::Go(trip) if !trip.is_settled => {
                let planned = usize::from(self.agents.way[row].extend(&mut route));
                trip.stops().skip(planned).for_each(|stop| extend_route(mesh, &mut route, stop));
            }
            Task::Patrol(rounds) => {
                rounds.stops().for_each(|stop| extend_route(mesh, &mut route, stop))
            }
            task @ (Task::Flock(_) | Task::Herd(_)) => {
                let band = self.groups.get(self.agents.group[row])?.band.as_ref();
                let (turns, stops) = band.map(|band| band.way_of(task, agent)).unwrap_or_default();
                if self.agents.traits[row].flies() {
                    let at_height = |point: Point| {
                        Point::on(point.xy(), point.z().or(Some(self.agents.position[row][2])))
                    };
                    route = Route::through(vec![self.agents.spot(row)]);
                    turns
                        .into_iter()
                        .chain(stops)
                        .for_each(|point| route.push(at_height(point), None));
                } else {
                    stops.into_iter().for_each(|stop| extend_route(mesh, &mut route, stop));
                }
            }
            Task::Follow(_) | Task::Drive(_) | Task::Wander(_) => {
                self.agents.way[row].extend(&mut route);
            }
            Task::Track(track) => {
                let ahead = track.keys.iter().filter(|key| key[0] > self.time);
                ahead.for_each(|&[_, x, y]| {
                    route.push(on_ground(DVec2::new(x, y) + track.offset), None)
                });
            }
            Task::Ranks => {
                let group = self.groups.get(self.agents.group[row])?;
                if let (Some(formation), Ok(member)) =
                    (&group.formation, group.members.binary_search(&row))
                {
                    formation.way_of(member).for_each(|point| route.push(on_ground(point), None));
                }
            }
            Task::Go(_) | Task::Stand | Task::Steer(_) => {}
        }
        Ok(route)
    }

    /// The link that an agent is on, and how far along, so that a game can animate it.
    pub fn crossing(&self, agent: AgentId) -> Result<Option<Crossing>, Error> {
        self.agents.row_of(agent)?;
        Ok(self.crossings.iter().find(|crossing| crossing.agent == agent).copied())
    }

    /// How many ways have been searched for so far: a measure of what orders and edits cost.
    #[doc(hidden)]
    pub fn ways_planned(&self) -> u64 {
        self.router.plans
    }

    /// The length of an agent's [route](World::route), in metres.
    pub fn distance_left(&self, agent: AgentId) -> Result<f64, Error> {
        Ok(self.route(agent)?.length())
    }

    /// A formation's slots, springs, cells and route, for drawing; none for another kind of group.
    pub fn formation(&self, group: GroupId) -> Result<Option<FormationView>, Error> {
        let group = self.groups.get(group)?;
        let points: Vec<DVec2> = group.members.iter().map(|&row| self.agents.point(row)).collect();
        Ok(group.formation.as_ref().map(|formation| formation.view(&points)))
    }

    /// As [`World::mesh`], without the edits since the last step.
    #[doc(hidden)]
    pub fn mesh_as_built(&self, group: GroupId) -> Result<&Mesh, Error> {
        Ok(self.terrain.current(self.groups.get(group)?.traits.mesh))
    }

    /// Whether walls or others keep a member of the group from the goal of its order.
    #[doc(hidden)]
    pub fn is_cut_off(&self, group: GroupId) -> Result<bool, Error> {
        let group = self.groups.get(group)?;
        if group.members.iter().any(|&row| self.agents.task[row].is_barred()) {
            return Ok(true);
        }
        let mut last_asked = None;
        Ok(group.members.iter().any(|&row| {
            let traits = &self.agents.traits[row];
            let goal = match (&self.agents.task[row], &group.formation) {
                (Task::Go(trip), _) => Some((trip.goal, trip.reach(traits.radius))),
                (Task::Ranks, Some(formation)) => formation.goal(traits.radius),
                _ => None,
            };
            let (mesh, place) = (self.terrain.current(traits.mesh), self.agents.place(row));
            let question = (goal, place.map(|place| mesh.region_of(place)));
            let is_new = last_asked.replace(question) != Some(question);
            goal.zip(place).is_some_and(|((goal, reach), place)| {
                is_new && end_of_way(mesh, place, goal).1 > reach
            })
        }))
    }

    /// The mesh that a group walks on, brought up to date, for a game's own searches.
    pub fn mesh(&mut self, group: GroupId) -> Result<&Mesh, Error> {
        self.settle_ground();
        let traits = Traits::new(self.groups.get(group)?.make(), None, &mut self.terrain)?;
        Ok(self.terrain.current(traits.mesh))
    }

    #[doc(hidden)]
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }
}

fn extend_route(mesh: &Mesh, route: &mut Route, stop: Point) {
    let Some(start) = route.points().last().and_then(|last| mesh.nearest_mesh_point(last, None))
    else {
        return;
    };
    let end = end_of_way(mesh, start, stop).0;
    let Some(leg) = mesh.route(mesh.point_of(start), mesh.point_of(end), Method::Shortest) else {
        return;
    };
    for (index, point) in leg.points().enumerate() {
        route.push(point, leg.links().find(|link| link.0 == index).map(|link| link.1));
    }
}
