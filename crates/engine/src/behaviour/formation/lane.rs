//! The line that a formation's centre follows, and the room beside it.

use muster_geom::{DVec2, Point, line, plane};
use muster_nav::Mesh;
use muster_nav::internal::MeshPoint;
use serde::{Deserialize, Serialize};

/// A formation edges sideways, and narrows on each side, by at most this much for each metre ahead.
const SLANT: f64 = 0.33;
pub(super) const TAPER: f64 = 0.5;
/// Each round rounds the corners over this share of the formation's reach, and then centres the line.
const ROUNDS: [f64; 5] = [0.35, 0.35, 0.25, 0.15, 0.1];
const STATIONS: [f64; 2] = [16.0, 4000.0];

/// A line that a formation keeps to one side of, as it passes another.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Fence {
    pub middle: DVec2,
    /// The unit vector towards the forbidden side.
    pub beyond: DVec2,
    pub half_length: f64,
    /// The half width that the formation was promised.
    pub room: f64,
}

impl Fence {
    /// How far short of it a point is, if it is alongside.
    pub fn gap(&self, point: DVec2) -> Option<f64> {
        (self.beyond.perp_dot(point - self.middle).abs() <= self.half_length)
            .then(|| self.beyond.dot(self.middle - point))
    }
}

/// What a formation's line has to allow for.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    /// Without the obstacles that it flows past.
    pub mesh: &'a Mesh,
    pub fences: &'a [Fence],
    /// The room that it would like on each side, and the distance from its centre to its farthest slot.
    pub clearance: f64,
    pub reach: f64,
    pub spacing: f64,
}

/// Stations at even strides, each on the mesh, and so on its storey.
#[derive(Clone, Debug)]
pub(super) struct Lane {
    pub stations: Vec<MeshPoint>,
    pub stride: f64,
}

impl Lane {
    /// Along a route, with rounded corners, and as far from walls as the formation would like.
    pub fn along(route: &[Point], site: Site<'_>) -> Option<Self> {
        let mut lane = Self::through(route, site)?;
        for share in ROUNDS {
            let points =
                line::smoothed(&lane.points(), (share * site.reach / lane.stride) as usize);
            lane = lane.moved_to(&points, site)?;
            lane = lane.moved_to(&lane.centred(site), site)?;
        }
        lane.moved_to(
            &line::smoothed(
                &lane.points(),
                (site.spacing.max(0.2 * site.reach) / lane.stride).ceil() as usize,
            ),
            site,
        )
    }

    pub fn points(&self) -> Vec<DVec2> {
        self.stations.iter().map(|station| station.point).collect()
    }

    /// The unit vector along it at a station.
    pub fn ahead(&self, index: usize) -> DVec2 {
        let [before, after] = [index.saturating_sub(1), (index + 1).min(self.stations.len() - 1)];
        (self.stations[after].point - self.stations[before].point).normalize_or(DVec2::X)
    }

    fn through(route: &[Point], site: Site<'_>) -> Option<Self> {
        let flat: Vec<DVec2> = route.iter().map(|point| point.xy()).collect();
        let stride = (site.spacing / 3.0).max(site.reach / 40.0);
        let count = (plane::length(&flat) / stride).clamp(STATIONS[0], STATIONS[1]).ceil();
        let (mut stations, mut last) =
            (Vec::new(), site.mesh.nearest_mesh_point(*route.first()?, None)?);
        for (point, leg) in line::resampled(&flat, count as usize) {
            let sight = site.mesh.raycast_from(last, point);
            last = if sight.is_clear() {
                sight.end
            } else {
                site.mesh.nearest_mesh_point(Point::on(point, route[leg].z()), None)?
            };
            stations.push(last);
        }
        Some(Self { stations, stride: (plane::length(&flat) / count).max(1e-9) })
    }

    /// With each station as near to its new point as the walls allow.
    fn moved_to(&self, points: &[DVec2], site: Site<'_>) -> Option<Self> {
        let moved = self.stations.iter().zip(points).map(|(&station, &point)| {
            site.mesh.point_of(site.mesh.raycast_from(station, point).end)
        });
        Self::through(&moved.collect::<Vec<_>>(), site)
    }

    fn centred(&self, site: Site<'_>) -> Vec<DVec2> {
        let rooms: Vec<[f64; 2]> = (0..self.stations.len())
            .map(|index| site.rooms(self.stations[index], self.ahead(index), false))
            .collect();
        let halves = rooms.iter().map(|[left, right]| left.midpoint(*right).min(site.clearance));
        let halves = line::tapered(halves.collect(), TAPER * self.stride);
        // How far each station may move to each side; less than 0 if it must move to the other.
        let [to_left, to_right] = [0, 1].map(|side| {
            line::tapered(
                rooms.iter().zip(&halves).map(|(room, half)| room[side] - half).collect(),
                SLANT * self.stride,
            )
        });
        let shift = |index: usize| {
            let (low, high) = (-to_right[index], to_left[index]);
            let most =
                2.0 * SLANT * self.stride * index.min(self.stations.len() - 1 - index) as f64;
            (if low <= high { 0.0_f64.clamp(low, high) } else { low.midpoint(high) })
                .clamp(-most, most)
        };
        let shifts = line::smoothed(&(0..self.stations.len()).map(shift).collect::<Vec<_>>(), 2);
        shifts
            .iter()
            .enumerate()
            .map(|(index, shift)| self.stations[index].point + self.ahead(index).perp() * *shift)
            .collect()
    }
}

impl Site<'_> {
    /// How far it is to a wall or a fence, on the left and on the right. If it `keeps_promises`, a
    /// fence leaves the room that was promised, even where the line could not get clear of it.
    pub fn rooms(&self, place: MeshPoint, ahead: DVec2, keeps_promises: bool) -> [f64; 2] {
        [ahead.perp(), -ahead.perp()].map(|side| {
            let wall = self
                .mesh
                .raycast_from(place, place.point + side * 4.0 * self.clearance)
                .end
                .point
                .distance(place.point);
            let fences = self.fences.iter().filter(|fence| fence.beyond.dot(side) > 0.0);
            let gaps = fences.filter_map(|fence| {
                Some(fence.gap(place.point)?.max(if keeps_promises {
                    fence.room
                } else {
                    f64::MIN
                }))
            });
            gaps.fold(wall, f64::min)
        })
    }

    /// Whether an outline round a place is clear of walls and fences.
    pub fn admits(&self, centre: MeshPoint, outline: impl Iterator<Item = DVec2>) -> bool {
        let mut last = centre;
        outline.into_iter().all(|corner| {
            let sight = self.mesh.raycast_from(last, corner);
            last = sight.end;
            sight.is_clear()
                && self.mesh.raycast_from(centre, corner).is_clear()
                && self
                    .fences
                    .iter()
                    .all(|fence| fence.gap(corner).is_none_or(|gap| gap > -self.spacing / 4.0))
        })
    }
}
