//! Edits of the ground. All edits between two steps take effect together.

use muster_geom::{Area, Bounds, Point};
use muster_nav::internal::{KnownTails, PolygonRef};
use muster_nav::{Ground, Link, LinkId, Obstacle, ObstacleId, Zone, ZoneId};

use super::World;
use crate::behaviour::interface::Change;
use crate::path::GroundEdit;
use crate::solver::Endangered;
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
        self.note_edit(obstacle.area().bounds(), PathEffect::Cuts);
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
        self.note_edit(old.area().bounds(), PathEffect::Shortens);
        self.note_edit(obstacle.area().bounds(), PathEffect::Cuts);
        Ok(())
    }

    /// Takes an obstacle away.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<(), Error> {
        let old = self.state.terrain.remove_obstacle(id).ok_or(Error::StaleObstacle(id))?;
        self.note_edit(old.area().bounds(), PathEffect::Shortens);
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
        self.note_edit(reach_of(&link), PathEffect::Shortens);
        Ok(id)
    }

    /// Takes a link away. Agents that are on the link still get across.
    pub fn remove_link(&mut self, id: LinkId) -> Result<(), Error> {
        let old = self.state.terrain.remove_link(id).ok_or(Error::StaleLink(id))?;
        self.note_edit(reach_of(&old), PathEffect::Cuts);
        Ok(())
    }

    /// Lets the edits since the last call take effect. Nothing may use a mesh before that.
    pub(super) fn apply_edits(&mut self) {
        if self.edits.is_empty() {
            return;
        }
        let edits = std::mem::take(&mut self.edits);
        let endangered = Endangered::by(&edits, &self.state);
        self.state.terrain.rebuild();
        self.paths.planner.forget_searches();
        self.solver.stir();
        let mut known = KnownTails::default();
        (0..self.state.agents.len()).for_each(|row| self.notice_edits(row, &edits, &mut known));
        self.solver.plan_escapes(&self.state, endangered);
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
    fn notice_edits(&mut self, row: usize, edits: &[GroundEdit], known: &mut KnownTails) {
        let (agents, task) = (&mut self.state.agents, &mut self.goals.tasks[row]);
        task.notice_edits();
        // A long body looks whether its nose or its tail has been built over.
        let (point, traits) = (agents.point(row), &agents.traits[row]);
        agents.location[row].is_resting &= !traits.is_long()
            || edits.iter().all(|edit| edit.bounds.distance(point) > traits.length);
        let mesh = self.state.terrain.current(traits.mesh);
        let found =
            agents.mesh_point(row).and_then(|at| mesh.relocate(at, agents.position[row][2]));
        let (location, path) = (&mut agents.location[row], &mut self.paths.of_agent[row]);
        if let Some(at) = found {
            location.polygon = Some(PolygonRef::of(at));
            (location.wall_clearance, location.polygon_depth) = (0.0, 0.0);
            path.notice_edits(edits, mesh, at, known);
            if path.is_stale() {
                task.reconsider();
            }
        } else if !location.is_on_link {
            self.relocate(row);
        }
    }

    pub(super) fn note_edit(&mut self, bounds: Bounds, effect: PathEffect) {
        let (may_cut, may_shorten) = (effect != PathEffect::Shortens, effect != PathEffect::Cuts);
        self.edits.push(GroundEdit { bounds, may_cut, may_shorten });
    }

    fn rezone(&mut self, area: &Area) -> Result<(), Error> {
        self.note_edit(area.bounds(), PathEffect::Either);
        self.apply_edits();
        self.update_meshes()
    }

    /// A group to which a zone is closed walks on a mesh of its own.
    pub(super) fn update_meshes(&mut self) -> Result<(), Error> {
        for index in 0..self.state.groups.all.len() {
            if self.state.groups.all[index].is_squad {
                continue;
            }
            let (party, mut last) = (self.state.groups.all[index].id.into(), None);
            for row in self.state.groups.all[index].everyone() {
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

/// What an edit may do to the paths near it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PathEffect {
    Cuts,
    Shortens,
    Either,
}

/// The bounds of a link, with a margin because its ends may have been moved onto the mesh.
fn reach_of(link: &Link) -> Bounds {
    Bounds::of(link.ends().map(Point::xy)).grown(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::{Go, Group, Settings};

    const STEP_SECONDS: f64 = 1.0 / 30.0;

    /// Returns how many paths were planned in these steps.
    fn plans_in(world: &mut World, steps: u32) -> u64 {
        let before = world.paths.planner.plan_count;
        (0..steps).for_each(|_| world.step(STEP_SECONDS));
        world.paths.planner.plan_count - before
    }

    /// One agent starts at each y, and is sent `distance` along x.
    fn walkers(ys: impl Iterator<Item = f64> + Clone, distance: f64) -> World {
        let mut world = World::new(Ground::endless()).unwrap();
        let crowd =
            world.add_group(Group::crowd().positions(ys.clone().map(|y| [0.0, y]))).unwrap();
        world.order(crowd, Go::each(ys.map(|y| [distance, y]))).unwrap();
        world
    }

    #[test]
    fn only_the_paths_that_an_edit_cuts_or_could_shorten_are_planned_again() {
        let ys = [0.0, 40.0, 80.0];
        let mut world = walkers(ys.into_iter(), 30.0);
        let walls =
            ys.map(|y| world.add_obstacle(Area::rectangle([15.0, y], [1.0, 6.0], 0.0)).unwrap());
        assert_eq!(plans_in(&mut world, 30), 3);
        let shed = world.add_obstacle(Area::circle([15.0, 20.0], 5.0)).unwrap();
        assert_eq!(plans_in(&mut world, 1), 0);
        world.remove_obstacle(shed).unwrap();
        assert_eq!(plans_in(&mut world, 30), 0);
        world.replace_obstacle(walls[1], Area::rectangle([15.0, 40.0], [1.0, 16.0], 10.0)).unwrap();
        assert_eq!(plans_in(&mut world, 30), 1);
        world.replace_obstacle(walls[2], Area::circle([15.0, 80.0], 0.5)).unwrap();
        assert_eq!(plans_in(&mut world, 30), 1);
        let route = world.route(world.ids()[2]).unwrap();
        assert!(route.points().skip(1).all(|corner| (corner.y() - 80.0).abs() < 1.0));
    }

    #[test]
    fn many_cut_paths_are_planned_over_several_steps() {
        let mut world = walkers((0..800).map(f64::from), 50.0);
        world.set_path_budget(Some(2000));
        assert_eq!(plans_in(&mut world, 15), 0);
        world.add_obstacle(Area::rectangle([25.0, 400.0], [1.0, 900.0], 0.0)).unwrap();
        let plans: Vec<u64> = (0..60).map(|_| plans_in(&mut world, 1)).collect();
        assert!(plans.iter().all(|&count| count <= 64));
        assert_eq!(plans.iter().sum::<u64>(), 800);
    }

    #[test]
    fn one_order_to_mixed_sizes_plans_each_path_once() {
        let mut world = World::new(Ground::endless()).unwrap();
        world.add_obstacle(Area::rectangle([60.0, 0.0], [2.0, 80.0], 0.0)).unwrap();
        for (radius, y) in [(0.4, -20.0), (0.7, 0.0), (1.2, 20.0)] {
            let crowd = Group::crowd().positions((0..20).map(|k| [-4.0 * f64::from(k), y]));
            world.add_group(crowd.settings(Settings::new().radius(radius))).unwrap();
        }
        let all = world.ids().to_vec();
        world.order(&all, Go::to([120.0, 5.0])).unwrap();
        assert_eq!(plans_in(&mut world, 2), 60);
        // One that is held up may look for a better path.
        assert!(plans_in(&mut world, 150) < 10);
    }
}
