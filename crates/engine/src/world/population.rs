//! Adding, moving and removing agents and groups.

use muster_geom::{DVec2, Random, check, plane};

use super::{Entrance, World};
use crate::agents::{Footing, Row};
use crate::crowd::{Conduct, Tread};
use crate::formation::{Formation, Pose};
use crate::groups::GroupState;
use crate::placement::{Launch, Scatter};
use crate::routing::Way;
use crate::spec::MAX_RADIUS_METRES;
use crate::step::Precedence;
use crate::traits::Traits;
use crate::{AgentId, Error, Gait, Group, GroupId, Kind, MOST_AGENTS, Point};
use muster_geom::DiscGrid;

/// What a random stream is for.
const PLACING: u64 = 1;
const PHASE: u64 = 2;

impl World {
    /// Adds a group and its members. Without an order it stands; a formation first takes its shape.
    pub fn add_group(&mut self, group: Group) -> Result<GroupId, Error> {
        group.check(MOST_AGENTS - self.agents.len())?;
        self.settle_ground();
        let id = self.groups.upcoming_id();
        let traits = Traits::new((id, group.kind, &group.settings), None, &mut self.terrain)?;
        // Lots run on from here, so that the members' turns are evenly spread.
        let first_lot =
            Random::keyed(&[self.seed, group.seed.unwrap_or(id.number().into())]).bits() >> 16;
        let pose = Pose {
            centre: group.at.map_or(DVec2::ZERO, Point::xy),
            heading: group.facing.to_radians(),
        };
        let shape = || group.shape.clone().unwrap_or_default();
        let entrance =
            Entrance::of(&group, self.time).filter(|entrance| entrance.left() != Some(0));
        let is_late = entrance.is_some();
        self.groups.all.push(GroupState {
            id,
            kind: group.kind,
            settings: group.settings.clone(),
            traits,
            facing: group.facing,
            members: Vec::new(),
            formation: (group.kind == Kind::Formation)
                .then(|| Formation::new(shape(), 0, &group.settings, pose)),
            band: group.kind.is_swarm().then(Box::default),
            entrance,
            first_lot,
            next_lot: first_lot,
        });
        if !is_late && let Err(error) = self.populate(self.groups.all.len() - 1, &group) {
            self.groups.all.pop();
            return Err(error);
        }
        self.groups.use_up_id();
        Ok(id)
    }

    /// Adds these to the members of a group, or on an error, none.
    pub(super) fn populate(&mut self, index: usize, group: &Group) -> Result<(), Error> {
        let GroupState { traits, next_lot, .. } = self.groups.all[index];
        let mut starts = self.starts(group, next_lot, &traits)?;
        let state = &mut self.groups.all[index];
        let formation = state.formation.as_ref().map(|formation| {
            let centre = group
                .at
                .map_or_else(|| plane::mean(starts.iter().map(|start| start.xy())), Point::xy);
            let pose = Pose { centre, heading: group.facing.to_radians() };
            let mut formation =
                Formation::new(formation.shape().clone(), group.size(), &group.settings, pose);
            if starts.is_empty() {
                starts.extend(
                    formation
                        .slot_points()
                        .map(|slot| Point::on(slot, group.at.and_then(Point::z))),
                );
            }
            // Some may have joined it before it entered.
            let earlier = state.members.iter().map(|&row| Err(self.agents.point(row)));
            if !state.members.is_empty() {
                formation.reseat(earlier.chain((0..starts.len()).map(Ok)));
            }
            formation
        });
        let is_varied = [group.settings.radius, group.settings.speed]
            .iter()
            .flatten()
            .any(|it| it.low < it.high);
        let usual = Traits::new(state.make(), None, &mut self.terrain)?;
        let own = |lot| {
            if is_varied {
                Traits::new(state.make(), Some(lot), &mut self.terrain)
            } else {
                Ok(usual)
            }
        };
        let each = (next_lot..).take(starts.len()).map(own).collect::<Result<Vec<_>, _>>()?;
        state.formation = formation;
        for (start, traits) in starts.into_iter().zip(each) {
            self.enlist(index, start, traits);
        }
        Ok(())
    }

    /// Adds an empty group of the same kind, shape and settings as another, for a split to fill.
    #[doc(hidden)]
    pub fn add_group_like(&mut self, other: GroupId) -> Result<GroupId, Error> {
        let GroupState { kind, settings, formation, next_lot, .. } = self.groups.get(other)?;
        let shape = formation.as_ref().map(|formation| formation.shape().clone());
        let empty = Group { kind: *kind, shape, ..Group::crowd() };
        self.add_group(empty.count(0).seed(*next_lot).settings(settings.clone()))
    }

    /// Adds a member to a group. A crowd's stands until it gets an order; any other's falls in.
    pub fn add_agent(&mut self, group: GroupId, at: impl Into<Point>) -> Result<AgentId, Error> {
        let (index, at) = (self.groups.index_of(group)?, at.into());
        check::point("at", at)?;
        check::number("count", self.agents.len() as f64 + 1.0, 0.0..=MOST_AGENTS as f64, "")?;
        self.settle_ground();
        let state = &mut self.groups.all[index];
        let traits = Traits::new(state.make(), Some(state.next_lot), &mut self.terrain)?;
        let usual = state.settings.altitude.map(|[low, high]| low.midpoint(high));
        let (at, GroupState { members, formation, .. }) =
            (Point::on(at.xy(), at.z().or(usual)), state);
        if let Some(formation) = formation {
            formation.shape().check(members.len() + 1, traits.radius)?;
            if members.is_empty() {
                formation.stand(Pose { centre: at.xy(), heading: formation.heading() });
            }
            formation.add(at.xy());
        }
        Ok(self.enlist(index, at, traits))
    }

    /// Removes one agent. Its cost grows with the world, so remove many with `remove_agents`.
    pub fn remove_agent(&mut self, agent: AgentId) -> Result<(), Error> {
        self.remove_agents(&[agent])
    }

    /// Removes all of these agents, or none if an id is stale.
    pub fn remove_agents(&mut self, agents: &[AgentId]) -> Result<(), Error> {
        let mut rows = self.rows_of(agents)?;
        rows.sort_unstable();
        rows.dedup();
        self.remove_rows(&rows);
        Ok(())
    }

    /// Removes a group and its members.
    pub fn remove_group(&mut self, group: GroupId) -> Result<(), Error> {
        let removed = self.groups.all.remove(self.groups.index_of(group)?);
        self.remove_rows(&removed.members);
        Ok(())
    }

    /// Puts an agent somewhere else, at rest unless it flies. It keeps its order.
    pub fn teleport(&mut self, agent: AgentId, to: impl Into<Point>) -> Result<(), Error> {
        let (row, to) = (self.agents.row_of(agent)?, to.into());
        check::point("to", to)?;
        self.settle_ground();
        self.crossings.retain(|crossing| crossing.agent != agent);
        self.agents.set_down(row, to, &self.terrain);
        Ok(())
    }

    pub(crate) fn rows_of(&self, agents: &[AgentId]) -> Result<Vec<usize>, Error> {
        agents.iter().map(|&agent| self.agents.row_of(agent)).collect()
    }

    pub(crate) fn remove_rows(&mut self, sorted_rows: &[usize]) {
        if !sorted_rows.is_empty() {
            self.agents.remove(sorted_rows);
            self.groups.forget_rows(sorted_rows, &self.agents);
        }
    }

    /// Where the members start; empty for a formation that starts in shape.
    fn starts(&mut self, group: &Group, lot: u64, traits: &Traits) -> Result<Vec<Point>, Error> {
        let random = Random::keyed(&[lot, PLACING]);
        let Some(altitude) = group.settings.altitude else {
            return self.scattered(group, random, traits);
        };
        let others = (0..self.agents.len()).map(|row| self.agents.ball(row)).collect();
        let (count, air) = (group.size(), self.terrain.updated_air());
        let mut launch = Launch { count, air, radius: traits.radius, altitude, others, random };
        Ok(match (&group.positions, &group.area, group.at) {
            (Some(listed), ..) => launch.at(listed),
            (_, Some(area), _) => launch.in_area(area)?,
            (.., Some(at)) => launch.round(at)?,
            _ => Vec::new(),
        })
    }

    fn scattered(
        &self,
        group: &Group,
        random: Random,
        traits: &Traits,
    ) -> Result<Vec<Point>, Error> {
        let scatter = |z: Option<f64>| {
            let mut taken = DiscGrid::new(traits.radius);
            let is_on_storey = |&row: &usize| {
                !self.agents.traits[row].flies()
                    && z.is_none_or(|z| {
                        (self.agents.position[row][2] - z).abs()
                            < self.agents.traits[row].height + traits.height / 2.0
                    })
            };
            let centre = group.at.map_or(DVec2::ZERO, Point::xy);
            let [.., widest] = Scatter::discs(centre, group.size(), traits.radius);
            let within = group.area.as_ref().unwrap_or(&widest).bounds().grown(2.0 * traits.radius);
            let reach = within.grown(MAX_RADIUS_METRES);
            let is_near = |&row: &usize| {
                let point = self.agents.point(row);
                reach.contains(point) && within.distance(point) <= self.agents.traits[row].radius
            };
            for row in (0..self.agents.len()).filter(is_near).filter(is_on_storey) {
                taken.add(self.agents.point(row), self.agents.traits[row].radius);
            }
            Scatter {
                count: group.size(),
                mesh: self.terrain.current(traits.mesh),
                z,
                taken,
                random,
            }
        };
        let (spots, z) = match (&group.positions, &group.area, group.at) {
            (Some(listed), ..) => return Ok(listed.clone()),
            (_, Some(area), _) => (scatter(area.z()).in_area(area)?, area.z()),
            (.., Some(at)) if group.kind != Kind::Formation => {
                (scatter(at.z()).round(at.xy())?, at.z())
            }
            _ => (Vec::new(), None),
        };
        Ok(spots.into_iter().map(|spot| Point::on(spot, z)).collect())
    }

    fn enlist(&mut self, group: usize, at: Point, traits: Traits) -> AgentId {
        let (group, id, row) =
            (&mut self.groups.all[group], self.agents.new_id(), self.agents.len());
        let (lot, ahead) = (group.next_lot, plane::direction(group.facing.to_radians()));
        let velocity = if traits.flies() { ahead * traits.speed } else { DVec2::ZERO };
        group.next_lot += 1;
        self.agents.push(Row {
            id,
            group: group.id,
            position: [0.0; 3],
            lot,
            velocity: velocity.extend(0.0).into(),
            pitch: 0.0,
            roll: 0.0,
            heading: plane::wrapped(group.facing.to_radians()).to_degrees(),
            gait: if traits.flies() { Gait::Flap } else { Gait::Stand },
            phase: Random::keyed(&[lot, PHASE]).unit(),
            traits,
            footing: Footing::default(),
            task: group.task(self.time),
            tread: Tread::of(&traits, self.terrain.ground()),
            way: Way::default(),
            own_pace: None,
            role: None,
            precedence: Precedence::default(),
            conduct: Conduct::default(),
        });
        group.members.push(row);
        self.agents.set_down(row, at, &self.terrain);
        id
    }
}
