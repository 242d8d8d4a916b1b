//! Changes of a terrain's level: pieces of triangles, and visits to a vast level.

use std::sync::Arc;

use muster_geom::{Bounds, DVec2, Invalid, Point, check};

use super::Terrain;
use crate::level::{Geometry, Piece, Square};
use crate::mesh_store::MeshId;
use crate::{Body, Level, Mesh, Method, PieceId};

/// [`Terrain::explore`] bakes this many squares before it searches again.
const SQUARES_PER_SEARCH: usize = 32;
/// An end of a path that is explored may lie this far from the mesh, beyond the body's radius.
const END_MARGIN_METRES: f64 = 2.0;

impl Terrain {
    /// The pieces that have been added to the level, oldest first.
    pub fn pieces(&self) -> impl ExactSizeIterator<Item = PieceId> {
        self.changes.latest().iter().map(|(id, _)| id)
    }

    /// Adds triangles to the level, as [`Level::new`] takes them. Fails on any other ground.
    pub fn add_piece(
        &mut self,
        triangles: impl IntoIterator<Item = [[f64; 3]; 3]>,
    ) -> Result<PieceId, Invalid> {
        let id = PieceId(self.next_number);
        self.put_piece(id, Piece::new(triangles)?)?;
        self.next_number += 1;
        Ok(id)
    }

    /// Gives a piece other triangles. Changes nothing, and returns false, if it has been removed.
    pub fn replace_piece(
        &mut self,
        id: PieceId,
        triangles: impl IntoIterator<Item = [[f64; 3]; 3]>,
    ) -> Result<bool, Invalid> {
        if self.changes.latest().get(id).is_none() {
            return Ok(false);
        }
        self.put_piece(id, Piece::new(triangles)?).map(|()| true)
    }

    /// Removes a piece. Returns false if it has been removed already.
    pub fn remove_piece(&mut self, id: PieceId) -> bool {
        self.changes.latest().get(id).is_some() && {
            self.changes.put(id, None);
            true
        }
    }

    /// One level of the ground's triangles and of all pieces; none if the ground is no level.
    pub fn level(&self) -> Option<Level> {
        self.latest_geometry().map(Geometry::merged)
    }

    /// Bakes as much of a [vast](Mesh::is_vast) level as it takes for the body's shortest path between
    /// two points to lie on baked ground, or to know that there is none.
    pub fn explore(
        &mut self,
        body: Body,
        from: impl Into<Point>,
        to: impl Into<Point>,
    ) -> Result<(), Invalid> {
        let ends = [from.into(), to.into()];
        if !self.mesh(body)?.is_vast() {
            return Ok(());
        }
        check::point("from", ends[0]).and(check::point("to", ends[1]))?;
        let around = |end: &Point| Bounds::of([end.xy()]).grown(body.radius + END_MARGIN_METRES);
        self.visit(ends.iter().map(around).flat_map(Square::all_in));
        loop {
            let id = self.mesh_id(body)?;
            let mesh = self.current(id);
            let [Some(from), Some(to)] = ends.map(|end| mesh.nearest(end)) else { return Ok(()) };
            let squares: Vec<Square> = match mesh.route(from, to, Method::Shortest) {
                Some(route) => Square::all_along(route.points().map(Point::xy)).collect(),
                None => {
                    mesh.region(from).map_or(Vec::new(), |it| mesh.squares_that_may_join(it, to))
                }
            };
            let new = squares.into_iter().filter(|&square| !self.has_visited(square));
            let new: Vec<Square> = new.take(SQUARES_PER_SEARCH).collect();
            if self.visit(new.into_iter()).is_empty() {
                return Ok(());
            }
        }
    }

    pub(super) fn latest_geometry(&self) -> Option<Geometry<'_>> {
        Some(Geometry::of(self.ground.as_level()?).with(self.changes.latest()))
    }

    fn put_piece(&mut self, id: PieceId, piece: Piece) -> Result<(), Invalid> {
        let Some(level) = self.ground.as_level() else {
            let remedy = "make the ground a level, which may be an empty one";
            return Err(Invalid::new("triangles", "only a 3D level takes pieces", remedy));
        };
        let pieces = self.changes.latest();
        let others = pieces.triangle_count() - pieces.get(id).map_or(0, |it| it.triangles().len());
        let count = level.triangles().len() + others + piece.triangles().len();
        check::number("triangles", count as f64, 0.0..=Level::MOST_TRIANGLES as f64, "")?;
        self.changes.put(id, Some(piece));
        Ok(())
    }

    /// Has the meshes and the airspace follow, if any area has changed.
    fn note_changes(&mut self, areas: Vec<Bounds>) -> Vec<Bounds> {
        self.is_layout_new |= !areas.is_empty();
        self.is_air_current &= areas.is_empty();
        areas
    }
}

/// The calls that return areas have changed the level there. The meshes follow at the next rebuild.
#[doc(hidden)]
impl Terrain {
    /// Whether an edit of a piece has yet to take effect.
    pub fn has_pending_pieces(&self) -> bool {
        self.changes.has_pending_pieces()
    }

    pub fn has_pending_pieces_in(&self, areas: &[Bounds]) -> bool {
        self.changes.has_pending_pieces_in(areas)
    }

    /// Whether the next call of [`Self::bake_a_step`] can take up squares.
    pub fn is_idle(&self) -> bool {
        self.changes.is_idle()
    }

    /// Does one step's baking, of the pieces that were edited and of the squares `ahead`.
    pub fn bake_a_step(&mut self, ahead: Vec<Square>) -> Vec<Bounds> {
        let Some(level) = self.ground.as_level() else { return Vec::new() };
        self.changes.start(level, self.meshes.bodies(), ahead);
        let areas = self.changes.advance(level, self.meshes.bodies());
        self.note_changes(areas)
    }

    /// Lets all edits of pieces take effect now.
    pub fn finish_baking(&mut self) -> Vec<Bounds> {
        let areas = self.changes.finish();
        self.note_changes(areas)
    }

    /// Whether a mesh in use is vast, or will be at the next rebuild.
    pub fn is_vast(&self) -> bool {
        self.ground.as_level().is_some_and(|it| self.changes.is_vast(it, self.meshes.bodies()))
    }

    pub fn has_visited(&self, square: Square) -> bool {
        self.changes.built().visited.contains(&square)
    }

    /// Has these squares of a vast level baked now.
    pub fn visit(&mut self, squares: impl Iterator<Item = Square>) -> Vec<Bounds> {
        let areas = self.changes.visit(squares);
        self.is_layout_new |= !areas.is_empty();
        areas
    }

    /// A mesh with all edits of pieces, also those that have yet to take effect for its walkers.
    pub fn preview(&mut self, id: MeshId) -> &Mesh {
        if self.has_pending_pieces() {
            self.meshes.preview(id, &Arc::new(self.changes.latest_layout()))
        } else {
            self.current(id)
        }
    }

    /// The heights of the level's triangles that face up at a point, with the pieces in effect.
    pub fn faces_at(&self, point: DVec2) -> impl Iterator<Item = f64> {
        let geometry = self.ground.as_level().map(|level| self.changes.built().geometry(level));
        geometry.into_iter().flat_map(move |geometry| geometry.heights_at(point))
    }

    /// Whether there is any ground or piece under a point, even if a wall stands on it.
    pub fn lies_under(&self, point: DVec2) -> bool {
        self.ground.lies_under(point) || self.faces_at(point).next().is_some()
    }
}
