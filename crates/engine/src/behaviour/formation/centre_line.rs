//! The line that a formation's centre follows, and the room beside it.

use muster_geom::moderate::are_moderate;
use muster_geom::{DVec2, Point, line, plane};
use muster_nav::Mesh;
use muster_nav::internal::MeshPoint;
use serde::{Deserialize, Serialize};

/// A formation shifts sideways by at most this many metres for each metre ahead.
const MAX_SIDEWAYS_SLOPE: f64 = 0.33;
/// A formation narrows on each side by at most this many metres for each metre ahead.
pub(super) const MAX_NARROWING_SLOPE: f64 = 0.5;
/// Each pass smooths the line over this share of the bounding radius, and then centres the line
/// between the walls.
const SMOOTHING_WINDOWS_RADII: [f64; 5] = [0.35, 0.35, 0.25, 0.15, 0.1];
const MIN_STATIONS: f64 = 16.0;
const MAX_STATIONS: f64 = 4000.0;

/// A line that a formation keeps to one side of while it passes another formation.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct PassingLine {
    pub middle: DVec2,
    /// The unit vector towards the forbidden side.
    pub normal: DVec2,
    pub half_length: f64,
    /// The half width that was allowed for the formation when the line was chosen.
    pub promised_half_width: f64,
}

impl PassingLine {
    /// A point's distance from the line, negative on the forbidden side; none beyond the line's
    /// ends.
    pub fn gap(&self, point: DVec2) -> Option<f64> {
        (self.normal.perp_dot(point - self.middle).abs() <= self.half_length)
            .then(|| self.normal.dot(self.middle - point))
    }

    /// Whether a line that was read from a snapshot can be kept clear of.
    pub(super) fn is_sound(&self) -> bool {
        are_moderate(&[&self.middle, &self.half_length, &self.promised_half_width])
            && self.normal.is_normalized()
    }
}

/// What a formation's centre line has to allow for.
#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    /// The mesh without the small obstacles that the formation flows past.
    pub mesh: &'a Mesh,
    pub passing_lines: &'a [PassingLine],
    /// The desired distance from the centre line to a wall.
    pub clearance: f64,
    /// The distance from the formation's centre to its farthest slot.
    pub bounding_radius: f64,
    pub spacing: f64,
}

/// A line of evenly spaced stations. Each station is a point on the mesh, and so has a storey.
#[derive(Clone, Debug)]
pub(super) struct CentreLine {
    pub stations: Vec<MeshPoint>,
    pub station_gap: f64,
}

impl CentreLine {
    /// Follows a path with rounded corners, at the desired clearance from walls where there is
    /// room.
    pub fn along(path: &[Point], surroundings: Surroundings<'_>) -> Option<Self> {
        let mut centre_line = Self::through(path, surroundings)?;
        let points = centre_line.points();
        let is_straight =
            plane::length(&points) < points[0].distance(points[points.len() - 1]) + 1e-9;
        if is_straight && centre_line.centred(surroundings) == points {
            return Some(centre_line);
        }
        for share in SMOOTHING_WINDOWS_RADII {
            let points = line::smoothed(
                &centre_line.points(),
                (share * surroundings.bounding_radius / centre_line.station_gap) as usize,
            );
            centre_line = centre_line.moved_to(&points, surroundings)?;
            centre_line = centre_line.moved_to(&centre_line.centred(surroundings), surroundings)?;
        }
        centre_line.moved_to(
            &line::smoothed(
                &centre_line.points(),
                (surroundings.spacing.max(0.2 * surroundings.bounding_radius)
                    / centre_line.station_gap)
                    .ceil() as usize,
            ),
            surroundings,
        )
    }

    pub fn points(&self) -> Vec<DVec2> {
        self.stations.iter().map(|station| station.point).collect()
    }

    /// The unit vector along the line at a station.
    pub fn tangent(&self, index: usize) -> DVec2 {
        let [before, after] = [index.saturating_sub(1), (index + 1).min(self.stations.len() - 1)];
        (self.stations[after].point - self.stations[before].point).normalize_or(DVec2::X)
    }

    fn through(path: &[Point], surroundings: Surroundings<'_>) -> Option<Self> {
        let flat: Vec<DVec2> = path.iter().map(|point| point.xy()).collect();
        let station_gap = (surroundings.spacing / 3.0).max(surroundings.bounding_radius / 40.0);
        let count = (plane::length(&flat) / station_gap).clamp(MIN_STATIONS, MAX_STATIONS).ceil();
        let (mut stations, mut last) =
            (Vec::new(), surroundings.mesh.nearest_mesh_point(*path.first()?, None)?);
        for (point, leg) in line::resampled(&flat, count as usize) {
            let raycast = surroundings.mesh.raycast_from(last, point);
            last = if raycast.is_clear() {
                raycast.end
            } else {
                surroundings.mesh.nearest_mesh_point(Point::on(point, path[leg].z()), None)?
            };
            stations.push(last);
        }
        Some(Self { stations, station_gap: (plane::length(&flat) / count).max(1e-9) })
    }

    /// The line with each station moved as near to its new point as the walls allow.
    fn moved_to(&self, points: &[DVec2], surroundings: Surroundings<'_>) -> Option<Self> {
        let moved = self.stations.iter().zip(points).map(|(&station, &point)| {
            surroundings.mesh.point_of(surroundings.mesh.raycast_from(station, point).end)
        });
        Self::through(&moved.collect::<Vec<_>>(), surroundings)
    }

    fn centred(&self, surroundings: Surroundings<'_>) -> Vec<DVec2> {
        let side_clearances: Vec<[f64; 2]> = (0..self.stations.len())
            .map(|index| {
                surroundings.side_clearances(self.stations[index], self.tangent(index), false)
            })
            .collect();
        let half_widths = side_clearances
            .iter()
            .map(|[left, right]| left.midpoint(*right).min(surroundings.clearance));
        let half_widths =
            line::tapered(half_widths.collect(), MAX_NARROWING_SLOPE * self.station_gap);
        // How far each station may move to each side; negative if it must move to the other side.
        let [to_left, to_right] = [0, 1].map(|side| {
            line::tapered(
                side_clearances
                    .iter()
                    .zip(&half_widths)
                    .map(|(room, half_width)| room[side] - half_width)
                    .collect(),
                MAX_SIDEWAYS_SLOPE * self.station_gap,
            )
        });
        let shift = |index: usize| {
            let (low, high) = (-to_right[index], to_left[index]);
            let max_shift = 2.0
                * MAX_SIDEWAYS_SLOPE
                * self.station_gap
                * index.min(self.stations.len() - 1 - index) as f64;
            (if low <= high { 0.0_f64.clamp(low, high) } else { low.midpoint(high) })
                .clamp(-max_shift, max_shift)
        };
        let shifts = line::smoothed(&(0..self.stations.len()).map(shift).collect::<Vec<_>>(), 2);
        shifts
            .iter()
            .enumerate()
            .map(|(index, shift)| self.stations[index].point + self.tangent(index).perp() * *shift)
            .collect()
    }
}

impl Surroundings<'_> {
    /// The distance to a wall or a passing line, on the left and on the right. With
    /// `uses_promised_width`, a passing line leaves at least its promised half width, even where
    /// the centre line could not get that far from it.
    pub fn side_clearances(
        &self,
        mesh_point: MeshPoint,
        tangent: DVec2,
        uses_promised_width: bool,
    ) -> [f64; 2] {
        [tangent.perp(), -tangent.perp()].map(|side| {
            let wall = self
                .mesh
                .raycast_from(mesh_point, mesh_point.point + side * 4.0 * self.clearance)
                .end
                .point
                .distance(mesh_point.point);
            let passing_lines = self
                .passing_lines
                .iter()
                .filter(|passing_line| passing_line.normal.dot(side) > 0.0);
            let gaps = passing_lines.filter_map(|passing_line| {
                Some(passing_line.gap(mesh_point.point)?.max(if uses_promised_width {
                    passing_line.promised_half_width
                } else {
                    f64::MIN
                }))
            });
            gaps.fold(wall, f64::min)
        })
    }

    /// Whether an outline round `centre` is clear of walls and passing lines.
    pub fn is_outline_clear(
        &self,
        centre: MeshPoint,
        outline: impl Iterator<Item = DVec2>,
    ) -> bool {
        let mut last = centre;
        outline.into_iter().all(|corner| {
            let raycast = self.mesh.raycast_from(last, corner);
            last = raycast.end;
            raycast.is_clear()
                && self.mesh.raycast_from(centre, corner).is_clear()
                && self.passing_lines.iter().all(|passing_line| {
                    passing_line.gap(corner).is_none_or(|gap| gap > -self.spacing / 4.0)
                })
        })
    }
}
