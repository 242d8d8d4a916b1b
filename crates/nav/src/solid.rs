//! The common form of the ground's edge, blocked tiles and obstacles.

use muster_geom::{Area, Bounds, DVec2};

use crate::{Body, Obstacle};

#[derive(Clone, Debug, Default)]
pub(crate) struct Solid {
    /// Anticlockwise rings that cover the solid.
    pub fills: Vec<Vec<DVec2>>,
    /// The edges, as rings with the solid on their left.
    pub walls: Vec<Vec<DVec2>>,
    /// A centre and a radius, instead of rings.
    pub circle: Option<(DVec2, f64)>,
    /// An upper bound on the distance across the solid.
    pub width: f64,
    /// The z of the foot and the top; `None` if the solid blocks at any height.
    pub span: Option<[f64; 2]>,
}

impl Solid {
    /// Everything outside an anticlockwise ring.
    pub fn outside(mut outline: Vec<DVec2>) -> Self {
        outline.reverse();
        Self { walls: vec![outline], width: f64::INFINITY, ..Self::default() }
    }

    pub fn of(obstacle: &Obstacle) -> Self {
        Self::on(obstacle.area(), Some(obstacle.span()))
    }

    pub fn on(area: &Area, span: Option<[f64; 2]>) -> Self {
        if let circle @ Some((_, radius)) = area.as_circle() {
            return Self { circle, width: 2.0 * radius, span, ..Self::default() };
        }
        let ring = area.ring();
        let centre = Bounds::of(ring.iter().copied()).centre();
        let width = 2.0 * ring.iter().map(|corner| corner.distance(centre)).fold(0.0, f64::max);
        Self { fills: vec![ring.clone()], walls: vec![ring], circle: None, width, span }
    }
}

/// Whether a solid with this span blocks a body whose feet are between these two heights.
pub(crate) fn blocks(span: Option<[f64; 2]>, body: Body, [lowest, highest]: [f64; 2]) -> bool {
    span.is_none_or(|[foot, top]| foot < highest + body.height && top > lowest)
}
