//! Where shepherds stand to move some animals one way.

use muster_geom::{DVec2, Point, plane};

use crate::goal::Steering;
use crate::state::DesiredMotion;

/// A shepherd keeps these shares of the animals' fear from them: to drive them, and to get round them.
const DRIVING: f64 = 0.45;
const SKIRTING: f64 = 0.7;
/// It goes round them by this angle at a time, in radians.
const ROUNDING: f64 = 0.7;
/// Those who drive together spread over this arc behind the herd, and weave across their part of it
/// in this many seconds.
const ARC: f64 = 1.8;
const WEAVE: f64 = 9.0;

/// The animals that are to be moved one way.
pub(super) struct Drove<'a> {
    /// Each one's row and way; at least one.
    animals: &'a [(usize, DVec2)],
    centre: DVec2,
    /// A unit vector.
    way: DVec2,
}

impl<'a> Drove<'a> {
    pub fn of(steering: &Steering<'_>, animals: &'a [(usize, DVec2)]) -> Self {
        let centre = plane::mean(animals.iter().map(|&(row, _)| steering.agents.point(row)));
        let way = animals.iter().map(|&(_, way)| way).sum::<DVec2>().normalize_or(DVec2::X);
        Self { animals, centre, way }
    }

    /// Each takes the part of the arc on its own side, so that their ways do not cross.
    pub fn drive(&self, steering: &mut Steering<'_>, drivers: &mut [usize], fear: f64) {
        let side = |row: usize| (steering.agents.point(row) - self.centre).perp_dot(self.way);
        drivers.sort_by(|&a, &b| side(a).total_cmp(&side(b)));
        let part = ARC / drivers.len() as f64;
        let weave = plane::direction(std::f64::consts::TAU * steering.time / WEAVE).y;
        for (rank, &row) in drivers.iter().enumerate() {
            self.push(steering, row, fear, part * (rank as f64 + 0.5 + 0.35 * weave) - ARC / 2.0);
        }
    }

    /// Sends a shepherd to its post, at an angle from straight behind, without crossing the drove.
    pub fn push(&self, steering: &mut Steering<'_>, row: usize, fear: f64, angle: f64) {
        let (point, mesh) = (steering.agents.point(row), steering.mesh(row));
        let (outward, apart) = (point - self.centre).normalize_and_length();
        let post = plane::direction(angle).rotate(-self.way);
        let turn = plane::angle_of(DVec2::new(outward.dot(post), outward.perp_dot(post)));
        let wide = plane::ease(turn.abs() / ROUNDING - 0.7);
        let bearing = plane::direction(turn.clamp(-ROUNDING, ROUNDING)).rotate(outward);
        let berth = fear * (DRIVING + (SKIRTING - DRIVING) * wide);
        let (distance, nearest) = self.edge(steering, bearing, berth);
        let spot = steering.agents.feet(nearest);
        let mut goal = Point::on(self.centre + bearing * distance, spot.z());
        // A post beyond a wall from the animals would move none of them.
        if let Some(start) = mesh.nearest_mesh_point(spot, None) {
            let sight = mesh.raycast_from(start, goal.xy());
            let is_hidden = !sight.is_clear() && (wide < 0.5 || !mesh.contains(goal));
            goal = if is_hidden { mesh.point_of(sight.end) } else { goal };
        }
        let Some(aim) = steering.next_waypoint(row, goal, None) else { return };
        let (traits, left) = (steering.agents.traits(row), steering.path(row).distance_from(point));
        let velocity = (aim - point).normalize_or_zero() * (1.2 * left).min(traits.speed);
        let facing = (apart > 0.0).then(|| plane::angle_of(-outward).to_degrees());
        steering.desire(row, DesiredMotion::at(velocity).facing(facing));
    }

    /// How far out along a bearing from the centre one is `berth` from all, and the row of the nearest.
    fn edge(&self, steering: &Steering<'_>, bearing: DVec2, berth: f64) -> (f64, usize) {
        let reach = |&(row, _): &(usize, DVec2)| {
            let offset = steering.agents.point(row) - self.centre;
            let aside = bearing.perp_dot(offset).abs();
            // Where none is that near to the line, the one who misses it least counts.
            let clear = (berth * berth - aside * aside).max(0.0).sqrt() - (aside - berth).max(0.0);
            (offset.dot(bearing) + clear, row)
        };
        self.animals.iter().map(reach).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
    }
}
