use muster_geom::{DVec2, Invalid, Point};
use muster_keys::keys;
use serde::{Deserialize, Serialize};

keys! {
    /// An order to go round a closed pattern, again and again.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    pub struct Patrol as "`patrol`" {
        /// The pattern's corners.
        points: Vec<Point> [required("[[0, 0], [9, 0], [9, 9]]")];
        /// If true, agents step from tile to tile.
        #[serde(default)]
        tiles: bool [default(false)];
        /// If true, the pattern is moved so that it starts where each agent stands.
        #[serde(default)]
        normalised: bool [default(false), alias("normalized")];
    }
    rules Self::check_pattern;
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

    /// How far the pattern is moved for an agent that stands here.
    pub(crate) fn shift_for(&self, start: DVec2) -> DVec2 {
        if self.normalised { start - self.points[0].xy() } else { DVec2::ZERO }
    }

    /// The points for an agent that stands here.
    pub(crate) fn points_for(&self, start: DVec2) -> Vec<Point> {
        let shift = self.shift_for(start);
        self.points.iter().map(|point| Point::on(point.xy() + shift, point.z())).collect()
    }

    fn check_pattern(&self) -> Result<(), Invalid> {
        if self.points.iter().all(|point| *point == self.points[0]) {
            let cause = "a pattern needs two different points";
            return Err(Invalid::new("points", cause, "list more, or order `go`"));
        }
        Ok(())
    }
}
