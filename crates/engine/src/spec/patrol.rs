use muster_geom::{DVec2, Invalid, Point, check};
use serde::{Deserialize, Serialize};

/// An order to go round a closed pattern, again and again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Patrol {
    pub(crate) points: Vec<Point>,
    #[serde(default)]
    pub(crate) tiles: bool,
    #[serde(default, alias = "normalized")]
    pub(crate) normalised: bool,
}

impl Patrol {
    /// Through these points, and from the last back to the first.
    pub fn through(points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self { points: super::points(points), tiles: false, normalised: false }
    }

    /// The legs are Bresenham lines, walked from tile to tile. Off a tile map, tiles are 1 m wide
    /// and the first point is the middle of one.
    #[must_use]
    pub fn tiles(self) -> Self {
        Self { tiles: true, ..self }
    }

    /// The pattern is moved so that its first point is where the agent stands: for a formation, a
    /// flock or a herd, its centre.
    #[must_use]
    pub fn normalised(self) -> Self {
        Self { normalised: true, ..self }
    }

    /// How far the pattern is moved for one who stands here.
    pub(crate) fn shift_for(&self, start: DVec2) -> DVec2 {
        if self.normalised { start - self.points[0].xy() } else { DVec2::ZERO }
    }

    /// The points for one who stands here.
    pub(crate) fn points_for(&self, start: DVec2) -> Vec<Point> {
        let shift = self.shift_for(start);
        self.points.iter().map(|point| Point::on(point.xy() + shift, point.z())).collect()
    }

    pub(super) fn check(&self) -> Result<(), Invalid> {
        check::points("points", &self.points)?;
        if self.points.iter().all(|point| *point == self.points[0]) {
            let cause = "a pattern needs two different points";
            return Err(Invalid::new("points", cause, "list more, or order `go`"));
        }
        Ok(())
    }
}
