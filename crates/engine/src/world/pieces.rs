//! Levels that change: pieces of triangles, and the agents on them.

use muster_geom::{Bounds, Point};
use muster_nav::{Level, PieceId};

use super::World;
use super::ground::PathEffect;
use crate::types::Error;

/// Every path is checked against each area that has changed, so more than these count as one.
const MAX_SEPARATE_AREAS: usize = 64;

impl World {
    /// The pieces that have been added to the level, oldest first.
    pub fn pieces(&self) -> impl ExactSizeIterator<Item = PieceId> {
        self.state.terrain.pieces()
    }

    /// Adds triangles to a ground that is a level, as [`Level::new`] takes them.
    ///
    /// An edit of a piece is baked over the next steps, a few tiles in each, and then takes effect. It
    /// takes effect at once when an agent is put there or sent there, or at [`World::finish_baking`].
    ///
    /// ```
    /// use muster::{Go, Ground, Group, Level, World};
    ///
    /// let slab = |west: f64, east: f64| {
    ///     let [a, b, c, d] = [[west, 0.0, 0.0], [east, 0.0, 0.0], [east, 4.0, 0.0], [west, 4.0, 0.0]];
    ///     [[a, b, c], [a, c, d]]
    /// };
    /// let mut world = World::new(Ground::level(Level::empty()))?;
    /// world.add_piece(slab(0.0, 5.0))?;
    /// world.add_piece(slab(10.0, 15.0))?;
    /// let scout = world.add_group(Group::crowd().positions([[2.0, 2.0]]))?;
    /// world.order(scout, Go::to([13.0, 2.0]))?;
    /// let bridge = world.add_piece(slab(5.0, 10.0))?;
    /// (0..450).for_each(|_| world.step(1.0 / 30.0));
    /// assert!(world.positions()[0][0] > 12.0);
    /// world.remove_piece(bridge)?;
    /// # Ok::<(), muster::Error>(())
    /// ```
    pub fn add_piece(
        &mut self,
        triangles: impl IntoIterator<Item = [[f64; 3]; 3]>,
    ) -> Result<PieceId, Error> {
        Ok(self.state.terrain.add_piece(triangles)?)
    }

    /// Gives a piece other triangles.
    pub fn replace_piece(
        &mut self,
        id: PieceId,
        triangles: impl IntoIterator<Item = [[f64; 3]; 3]>,
    ) -> Result<(), Error> {
        self.state.terrain.replace_piece(id, triangles)?.then_some(()).ok_or(Error::StalePiece(id))
    }

    /// Takes a piece away. Agents on it drop to the floor below. Without one, they hurry off.
    pub fn remove_piece(&mut self, id: PieceId) -> Result<(), Error> {
        self.state.terrain.remove_piece(id).then_some(()).ok_or(Error::StalePiece(id))
    }

    /// Whether an edit of a piece has yet to take effect.
    pub fn is_baking(&self) -> bool {
        self.state.terrain.has_pending_pieces()
    }

    /// Lets all edits of pieces take effect now, however long their bake takes. Peers in lockstep
    /// have to call it alike.
    pub fn finish_baking(&mut self) {
        let areas = self.state.terrain.finish_baking();
        self.follow_level(areas);
    }

    /// One level of the ground's triangles and of all pieces, to draw or to save; none if the ground is
    /// no level.
    pub fn level(&self) -> Option<Level> {
        self.state.terrain.level()
    }

    /// Does a step's share of the baking.
    pub(super) fn bake_level(&mut self) {
        if self.ground().as_level().is_some() {
            let ahead = self.explore();
            let areas = self.state.terrain.bake_a_step(ahead);
            self.follow_level(areas);
        }
    }

    /// Lets the meshes and the agents follow the level, which has changed in these areas.
    pub(super) fn follow_level(&mut self, mut areas: Vec<Bounds>) {
        if areas.is_empty() {
            return;
        }
        // The change may have made the level vast.
        areas.extend(self.visit_under_walkers());
        if areas.len() > MAX_SEPARATE_AREAS {
            areas = areas.into_iter().reduce(Bounds::union).into_iter().collect();
        }
        areas.iter().for_each(|&area| self.note_edit(area, PathEffect::Either));
        let is_affected = |&row: &usize| {
            let point = self.state.agents.point(row);
            self.needs_floor(row) && areas.iter().any(|area| area.contains(point))
        };
        let rows: Vec<usize> = (0..self.state.agents.len()).filter(is_affected).collect();
        let landings: Vec<Option<f64>> = rows.iter().map(|&row| self.landing_of(row)).collect();
        for (&row, _) in rows.iter().zip(&landings).filter(|(_, landing)| landing.is_some()) {
            // Off the old mesh, it plans no escape along the floor that is gone.
            self.state.agents.location[row].polygon = None;
        }
        self.apply_edits();
        rows.into_iter().zip(landings).for_each(|(row, landing)| self.regain_footing(row, landing));
    }

    /// Whether the agent walks, stands or lies on the ground.
    pub(super) fn needs_floor(&self, row: usize) -> bool {
        let agents = &self.state.agents;
        !(agents.traits[row].flies() || agents.is_lifted(row) || agents.location[row].is_on_link)
    }

    /// For an agent whose floor is gone, the z of the nearest floor below it or new floor above it.
    /// Call this while the meshes are still the old ones.
    fn landing_of(&self, row: usize) -> Option<f64> {
        let (agents, terrain) = (&self.state.agents, &self.state.terrain);
        let (point, z, traits) = (agents.point(row), agents.position[row][2], &agents.traits[row]);
        let faces: Vec<f64> = terrain.faces_at(point).collect();
        if faces.iter().any(|face| (face - z).abs() <= traits.height / 2.0) {
            return None;
        }
        let is_new =
            |face: f64| !terrain.current(traits.mesh).contains(Point::on(point, Some(face)));
        let landings = faces.into_iter().filter(|&face| face < z || is_new(face));
        landings.min_by(|a, b| (a - z).abs().total_cmp(&(b - z).abs()))
    }

    fn regain_footing(&mut self, row: usize, landing: Option<f64>) {
        let agents = &mut self.state.agents;
        let mesh = self.state.terrain.current(agents.traits[row].mesh);
        match (agents.mesh_point(row), landing) {
            (None, Some(z)) => {
                agents.position[row][2] = z;
                self.solver.forget_escape(row);
                self.relocate(row);
            }
            // One that walks follows its floor's height by itself.
            (Some(at), _) if agents.velocity[row] == [0.0; 3] => {
                agents.position[row][2] = mesh.height(at);
                self.forget_positions_from(row);
            }
            _ => {}
        }
    }
}
