//! Reading the world.

use muster_geom::DVec2;
use muster_nav::Method;

use super::World;
use crate::task::Task;
use crate::{AgentId, Error, Event, FormationView, Gait, GroupId, Point, Route};

/// The slices all have one entry for each agent, in the order of [`World::ids`].
impl World {
    /// The agents, oldest first. Removing some leaves the rest in order.
    pub fn ids(&self) -> &[AgentId] {
        &self.agents.id
    }

    /// Where each agent's feet are, in metres.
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

    /// Whether each stands, walks or runs.
    pub fn gaits(&self) -> &[Gait] {
        &self.agents.gait
    }

    /// How far through its stride each is, from 0 to 1. It advances with the distance walked.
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

    /// An agent's index in the slices. It holds until an agent leaves or is removed.
    pub fn index_of(&self, agent: AgentId) -> Result<usize, Error> {
        self.agents.row_of(agent)
    }

    /// Where an agent's feet are, in metres.
    pub fn position(&self, agent: AgentId) -> Result<[f64; 3], Error> {
        Ok(self.agents.position[self.agents.row_of(agent)?])
    }

    /// The agents whose centres are within `distance` metres of a point, nearest first.
    pub fn agents_near(&self, point: impl Into<Point>, distance: f64) -> Vec<AgentId> {
        let point = point.into().xy();
        let all = (0..self.agents.len()).map(|row| (self.agents.point(row).distance(point), row));
        let mut near: Vec<_> = all.filter(|&(apart, _)| apart <= distance).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        near.into_iter().map(|(_, row)| self.agents.id[row]).collect()
    }

    /// The way that an agent has yet to go, from where it is. It is that point alone if it is going
    /// nowhere. A formation's member has its route from the first step after the order.
    pub fn route(&self, agent: AgentId) -> Result<Route, Error> {
        let row = self.agents.row_of(agent)?;
        let mut points = vec![self.agents.point(row)];
        match &self.agents.task[row] {
            Task::Go(trip) if !trip.is_settled => {
                points.extend(self.agents.way[row].points());
                let planned = usize::from(points.len() > 1);
                trip.stops()
                    .skip(planned)
                    .for_each(|stop| self.extend_route(row, &mut points, stop));
            }
            Task::Follow { .. } => points.extend(self.agents.way[row].points()),
            Task::Track { keys, offset } => {
                let ahead = keys.iter().filter(|key| key[0] > self.time);
                points.extend(ahead.map(|&[_, x, y]| DVec2::new(x, y) + *offset));
            }
            Task::Ranks => {
                let group = self.groups.get(self.agents.group[row])?;
                if let (Some(formation), Ok(member)) =
                    (&group.formation, group.members.binary_search(&row))
                {
                    points.extend(formation.way_of(member));
                }
            }
            Task::Go(_) | Task::Stand | Task::Steer(_) => {}
        }
        Ok(Route::through(points))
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

    /// The convex polygons on which a group's members walk, as of the last step, for drawing.
    pub fn navigation_mesh(&self, group: GroupId) -> Result<Vec<Vec<Point>>, Error> {
        let member = self.groups.get(group)?.members.first();
        let mesh = member.map(|&row| self.terrain.current(self.agents.traits[row].mesh));
        Ok(mesh.into_iter().flat_map(|mesh| mesh.polygons()).collect())
    }

    /// Whether no way leads a member of the group to the goal of its `go` order.
    #[doc(hidden)]
    pub fn is_cut_off(&self, group: GroupId) -> Result<bool, Error> {
        let group = self.groups.get(group)?;
        let mut last_asked = None;
        Ok(group.members.iter().any(|&row| {
            let traits = &self.agents.traits[row];
            let goal = match (&self.agents.task[row], &group.formation) {
                (Task::Go(trip), _) => Some((trip.goal, trip.reach(traits.radius))),
                (Task::Ranks, Some(formation)) => formation.goal(traits.radius),
                _ => None,
            };
            let mesh = self.terrain.current(traits.mesh);
            let region = self.agents.footing[row].place.map(|place| mesh.region(place));
            let is_new = last_asked.replace((goal, region)) != Some((goal, region));
            goal.filter(|_| is_new).is_some_and(|(goal, reach)| {
                mesh.nearest_place(goal, region).is_none_or(|end| end.point.distance(goal) > reach)
            })
        }))
    }

    fn extend_route(&self, row: usize, points: &mut Vec<DVec2>, stop: DVec2) {
        let mesh = self.terrain.current(self.agents.traits[row].mesh);
        let Some(start) = points.last().and_then(|&last| mesh.nearest_place(last, None)) else {
            return;
        };
        let end = mesh.nearest_place(stop, Some(mesh.region(start))).unwrap_or(start);
        let leg = mesh.route(start.point, end.point, Method::Shortest);
        points.extend(leg.iter().flat_map(|leg| leg.points().skip(1)).map(Point::xy));
    }
}
