//! Edits of the ground. All that are made between two steps take effect together.

use muster_geom::{Area, Bounds};

use super::World;
use crate::routing::Edit;
use crate::traits::Traits;
use crate::{Error, Ground, Link, LinkId, Obstacle, ObstacleId, Point, Zone, ZoneId};

impl World {
    /// The ground that the world was made with.
    pub fn ground(&self) -> &Ground {
        self.terrain.ground()
    }

    /// The obstacles that stand, oldest first.
    pub fn obstacles(&self) -> impl Iterator<Item = (ObstacleId, &Obstacle)> {
        self.terrain.obstacles()
    }

    /// Puts up an obstacle, or one of the usual height on an [`Area`]. Whoever stands there walks out.
    pub fn add_obstacle(&mut self, obstacle: impl Into<Obstacle>) -> Result<ObstacleId, Error> {
        let obstacle = obstacle.into();
        let id = self.terrain.add_obstacle(obstacle.clone())?;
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
        let old =
            self.terrain.replace_obstacle(id, obstacle.clone())?.ok_or(Error::StaleObstacle(id))?;
        self.note_edit(old.area().bounds(), OPENS);
        self.note_edit(obstacle.area().bounds(), CUTS);
        Ok(())
    }

    /// Takes an obstacle away.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<(), Error> {
        let old = self.terrain.remove_obstacle(id).ok_or(Error::StaleObstacle(id))?;
        self.note_edit(old.area().bounds(), OPENS);
        Ok(())
    }

    /// Lays out an area that ways avoid or prefer, or that is closed to some groups.
    pub fn add_zone(&mut self, zone: Zone) -> Result<ZoneId, Error> {
        let id = self.terrain.add_zone(zone.clone())?;
        self.rezone(zone.area()).map(|()| id)
    }

    /// Takes a zone away.
    pub fn remove_zone(&mut self, id: ZoneId) -> Result<(), Error> {
        let old = self.terrain.remove_zone(id).ok_or(Error::StaleZone(id))?;
        self.rezone(old.area())
    }

    /// Joins two points. [`World::crossing`] tells of an agent who is on the link.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, Error> {
        let id = self.terrain.add_link(link.clone())?;
        self.note_edit(reach_of(&link), OPENS);
        Ok(id)
    }

    /// Takes a link away. Whoever is on it gets across.
    pub fn remove_link(&mut self, id: LinkId) -> Result<(), Error> {
        let old = self.terrain.remove_link(id).ok_or(Error::StaleLink(id))?;
        self.note_edit(reach_of(&old), CUTS);
        Ok(())
    }

    /// Lets the edits since the last call take effect. Nothing may use a mesh before that.
    pub(crate) fn settle_ground(&mut self) {
        if self.edits.is_empty() {
            return;
        }
        self.terrain.rebuild();
        self.router.forget_searches();
        (0..self.agents.len()).for_each(|row| self.agents.notice(row, &self.edits, &self.terrain));
        for group in self.groups.all.iter_mut().filter(|group| !group.is_yet_to_enter()) {
            group.formation.iter_mut().for_each(|formation| formation.notice(&self.edits));
            group.band.iter_mut().for_each(|band| band.notice_edits());
        }
        self.edits.clear();
    }

    fn note_edit(&mut self, bounds: Bounds, [may_cut, may_shorten]: [bool; 2]) {
        self.edits.push(Edit { bounds, may_cut, may_shorten });
    }

    fn rezone(&mut self, area: &Area) -> Result<(), Error> {
        self.note_edit(area.bounds(), [true; 2]);
        self.settle_ground();
        self.find_meshes()
    }

    /// A group to which a zone is closed walks on a mesh of its own.
    pub(super) fn find_meshes(&mut self) -> Result<(), Error> {
        let World { agents, groups, terrain, .. } = self;
        for group in &mut groups.all {
            let mut last = None;
            for &row in &group.members {
                let old = agents.traits[row].mesh;
                let new = match last {
                    Some((known, new)) if known == old => new,
                    _ => terrain.mesh_id(terrain.current(old).body().of_party(group.id.into()))?,
                };
                last = Some((old, new));
                agents.set_traits(row, Traits { mesh: new, ..agents.traits[row] });
                if new != old && !agents.footing[row].is_on_link {
                    agents.relocate(row, terrain);
                }
            }
            group.find_traits(agents);
        }
        Ok(())
    }
}

const CUTS: [bool; 2] = [true, false];
const OPENS: [bool; 2] = [false, true];

/// Its ends may have been moved onto the mesh.
fn reach_of(link: &Link) -> Bounds {
    Bounds::of(link.ends().map(Point::xy)).grown(1.0)
}
