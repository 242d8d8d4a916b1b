//! The game moves bodies: it pushes them, or lifts them off the ground and sets them down.

use std::collections::BTreeMap;

use muster_geom::check::{self, Quantity};
use muster_geom::{DVec3, Point};

use super::World;
use crate::path::Cruise;
use crate::solver::push::{self, Push};
use crate::types::{AgentId, Error};

/// The work of a push grows with its length.
const PUSH: Quantity = Quantity::new(-1000.0, 1000.0, "m");

impl World {
    /// Moves each agent by so many metres, at once, as for a knock-back, an explosion or root motion.
    /// Walls and other bodies stop it or deflect it, and its order goes on. A walker follows the ground,
    /// and an agent on a link stays. Ids that are no longer in the world are skipped.
    ///
    /// ```
    /// use muster::{Ground, Group, World};
    ///
    /// let mut world = World::new(Ground::size(10.0, 10.0))?;
    /// world.add_group(Group::crowd().positions([[0.0, 0.0]]))?;
    /// let hero = world.ids()[0];
    /// world.push([(hero, [20.0, 0.0])])?;
    /// assert!((world.position(hero)?[0] - 4.7).abs() < 0.05);
    /// # Ok::<(), muster::Error>(())
    /// ```
    pub fn push(
        &mut self,
        pushes: impl IntoIterator<Item = (AgentId, impl Into<Point>)>,
    ) -> Result<(), Error> {
        let mut by_row = BTreeMap::<usize, DVec3>::new();
        for (row, by) in self.vectors_by_row(pushes, (PUSH, "by"))? {
            let is_free = self.state.agents.location[row].flies;
            *by_row.entry(row).or_default() += if is_free { by } else { by.with_z(0.0) };
        }
        self.apply_edits();
        by_row.retain(|&row, by| *by != DVec3::ZERO && !self.state.agents.location[row].is_on_link);
        let starts: Vec<DVec3> = by_row.keys().map(|&row| self.state.agents.xyz(row)).collect();
        let farthest = by_row.values().map(|by| by.length()).fold(0.0, f64::max);
        let sizes = self.state.groups.all.iter().map(|it| it.traits.length + it.traits.height);
        let reach = farthest + sizes.fold(0.0, f64::max);
        let mut pushes = Vec::new();
        for (&row, &left) in &by_row {
            if self.state.agents.is_lifted(row) {
                self.state.agents.position[row] = (self.state.agents.xyz(row) + left).into();
            } else {
                let others =
                    self.rows_near(self.state.agents.point(row).into(), reach + left.length());
                pushes.push(Push { row, left, others });
            }
        }
        push::carry_out(&mut self.state, &mut pushes);
        for (row, start) in by_row.into_keys().zip(starts) {
            self.change_control(row, |control| _ = control.moved_from.get_or_insert(start));
            self.state.agents.location[row].wall_clearance = 0.0;
            self.paths.of_agent[row].cruise = Cruise::NONE;
            self.rouse(row);
        }
        self.forget_positions_from(0);
        Ok(())
    }

    /// Takes an agent off the ground and puts it at a point, as for a jump, a platform or a transport.
    /// Call it again to carry the agent on. It keeps its id and its order, and touches no one.
    pub fn lift(&mut self, agent: AgentId, to: impl Into<Point>) -> Result<(), Error> {
        self.carry(agent, to.into(), true)
    }

    /// Puts a lifted agent back, on the storey that the point's z picks. Its order goes on from there.
    pub fn set_down(&mut self, agent: AgentId, at: impl Into<Point>) -> Result<(), Error> {
        self.carry(agent, at.into(), false)
    }

    /// Whether the agent has been [lifted](World::lift), and not set down since.
    pub fn is_lifted(&self, agent: AgentId) -> Result<bool, Error> {
        Ok(self.state.agents.is_lifted(self.state.agents.row_of(agent)?))
    }

    fn carry(&mut self, agent: AgentId, to: Point, is_lifted: bool) -> Result<(), Error> {
        let row = self.state.agents.row_of(agent)?;
        check::point(if is_lifted { "to" } else { "at" }, to)?;
        let agents = &self.state.agents;
        let start = agents.control.get(row).and_then(|it| it.moved_from).unwrap_or(agents.xyz(row));
        let previous = agents.previous_position[row];
        if self.state.agents.is_lifted(row) != is_lifted {
            self.change_control(row, |control| control.is_lifted = is_lifted);
            self.solver.drop_neighbour_lists();
            self.start_or_stop(row);
        }
        self.teleport(agent, to)?;
        // Unlike a jump by `teleport`, this motion is to be seen between two steps.
        self.state.agents.previous_position[row] = previous;
        self.change_control(row, |control| control.moved_from = Some(start));
        Ok(())
    }
}
