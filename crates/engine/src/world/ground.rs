//! Edits of the ground. All edits between two steps take effect together.

use muster_geom::{Area, Bounds, Point};
use muster_nav::internal::PolygonRef;
use muster_nav::{Ground, Link, LinkId, Obstacle, ObstacleId, Zone, ZoneId};

use super::World;
use crate::behaviour::interface::Change;
use crate::path::GroundEdit;
use crate::state::Traits;
use crate::types::Error;

impl World {
    /// The ground that the world was made with.
    pub fn ground(&self) -> &Ground {
        self.state.terrain.ground()
    }

    /// The obstacles that stand, oldest first.
    pub fn obstacles(&self) -> impl Iterator<Item = (ObstacleId, &Obstacle)> {
        self.state.terrain.obstacles()
    }

    /// Puts up an obstacle, or one of the usual height on an [`Area`]. Agents that stand there walk
    /// out.
    pub fn add_obstacle(&mut self, obstacle: impl Into<Obstacle>) -> Result<ObstacleId, Error> {
        let obstacle = obstacle.into();
        let id = self.state.terrain.add_obstacle(obstacle.clone())?;
        self.note_edit(obstacle.area().bounds(), CUTS);
        Ok(id)
    }

    /// Moves, turns or resizes an obstacle.
    pub fn replace_obstacle(
        &mut self,
        id: ObstacleId,
        obstacle: impl Into<Obstacle>,
    ) -> Result<(), Error> {
        let obstacle = obstacle.into();
        let old = self
            .state
            .terrain
            .replace_obstacle(id, obstacle.clone())?
            .ok_or(Error::StaleObstacle(id))?;
        self.note_edit(old.area().bounds(), OPENS);
        self.note_edit(obstacle.area().bounds(), CUTS);
        Ok(())
    }

    /// Takes an obstacle away.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<(), Error> {
        let old = self.state.terrain.remove_obstacle(id).ok_or(Error::StaleObstacle(id))?;
        self.note_edit(old.area().bounds(), OPENS);
        Ok(())
    }

    /// Lays out an area that paths avoid or prefer, or that is closed to some groups.
    pub fn add_zone(&mut self, zone: Zone) -> Result<ZoneId, Error> {
        let id = self.state.terrain.add_zone(zone.clone())?;
        self.rezone(zone.area()).map(|()| id)
    }

    /// Takes a zone away.
    pub fn remove_zone(&mut self, id: ZoneId) -> Result<(), Error> {
        let old = self.state.terrain.remove_zone(id).ok_or(Error::StaleZone(id))?;
        self.rezone(old.area())
    }

    /// Joins two points. [`World::crossing`] tells whether an agent is on the link.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, Error> {
        let id = self.state.terrain.add_link(link.clone())?;
        self.note_edit(reach_of(&link), OPENS);
        Ok(id)
    }

    /// Takes a link away. Agents that are on the link still get across.
    pub fn remove_link(&mut self, id: LinkId) -> Result<(), Error> {
        let old = self.state.terrain.remove_link(id).ok_or(Error::StaleLink(id))?;
        self.note_edit(reach_of(&old), CUTS);
        Ok(())
    }

    /// Lets the edits since the last call take effect. Nothing may use a mesh before that.
    pub(super) fn apply_edits(&mut self) {
        if self.edits.is_empty() {
            return;
        }
        self.state.terrain.rebuild();
        self.paths.planner.forget_searches();
        let edits = std::mem::take(&mut self.edits);
        (0..self.state.agents.len()).for_each(|row| self.notice_edits(row, &edits));
        for index in 0..self.state.groups.all.len() {
            let group = &self.state.groups.all[index];
            if let Some(goal) =
                self.goals.of_group.get_mut(&group.id).filter(|_| !group.is_yet_to_enter())
            {
                goal.notice_edits();
                self.notify(index, Change::GroundEdited(&edits));
            }
        }
    }

    /// Keeps what the edits have left valid of an agent's location and path.
    fn notice_edits(&mut self, row: usize, edits: &[GroundEdit]) {
        let (agents, task) = (&mut self.state.agents, &mut self.goals.tasks[row]);
        task.notice_edits();
        let mesh = self.state.terrain.current(agents.traits[row].mesh);
        let found =
            agents.mesh_point(row).and_then(|at| mesh.relocate(at, agents.position[row][2]));
        let (location, path) = (&mut agents.location[row], &mut self.paths.of_agent[row]);
        if let Some(at) = found {
            location.polygon = Some(PolygonRef::of(at));
            (location.wall_clearance, location.polygon_depth) = (0.0, 0.0);
            path.notice_edits(edits, mesh, at);
            if path.is_stale() {
                task.reconsider();
            }
        } else if !location.is_on_link {
            self.relocate(row);
        }
    }

    fn note_edit(&mut self, bounds: Bounds, [may_cut, may_shorten]: [bool; 2]) {
        self.edits.push(GroundEdit { bounds, may_cut, may_shorten });
    }

    fn rezone(&mut self, area: &Area) -> Result<(), Error> {
        self.note_edit(area.bounds(), [true; 2]);
        self.apply_edits();
        self.update_meshes()
    }

    /// A group to which a zone is closed walks on a mesh of its own.
    pub(super) fn update_meshes(&mut self) -> Result<(), Error> {
        for index in 0..self.state.groups.all.len() {
            let (party, mut last) = (self.state.groups.all[index].id.into(), None);
            for row in self.state.groups.all[index].members.clone() {
                let (terrain, traits) = (&mut self.state.terrain, self.state.agents.traits[row]);
                let mesh = match last {
                    Some((old, new)) if old == traits.mesh => new,
                    _ => terrain.mesh_id(terrain.current(traits.mesh).body().of_party(party))?,
                };
                last = Some((traits.mesh, mesh));
                self.set_traits(row, Traits { mesh, ..traits });
                if mesh != traits.mesh && !self.state.agents.location[row].is_on_link {
                    self.relocate(row);
                }
            }
            self.state.groups.all[index].update_traits(&self.state.agents);
        }
        Ok(())
    }
}

/// Whether an edit may cut a path, and whether it may shorten one.
const CUTS: [bool; 2] = [true, false];
const OPENS: [bool; 2] = [false, true];

/// The bounds of a link, with a margin because its ends may have been moved onto the mesh.
fn reach_of(link: &Link) -> Bounds {
    Bounds::of(link.ends().map(Point::xy)).grown(1.0)
}
