//! Where shepherds stand to move some animals in one direction.

use muster_geom::{DVec2, Point, plane};

use crate::goal::Steering;
use crate::state::DesiredMotion;

/// A shepherd's distance from the animals, as a share of their fear radius: behind them, and while
/// going round them.
const DRIVING_FEAR_SHARE: f64 = 0.45;
const FLANKING_FEAR_SHARE: f64 = 0.7;
/// A shepherd goes round the animals by this angle at a time.
const FLANKING_STEP_RADIANS: f64 = 0.7;
/// Shepherds that drive together spread over this arc behind the herd.
const ARC_RADIANS: f64 = 1.8;
/// Each shepherd weaves across its sector of the arc once in this time.
const WEAVE_PERIOD_SECONDS: f64 = 9.0;

/// The animals that are to be moved in one direction.
pub(super) struct DrivenAnimals<'a> {
    /// Each animal's row and direction; never empty.
    animals: &'a [(usize, DVec2)],
    centroid: DVec2,
    /// A unit vector.
    direction: DVec2,
}

impl<'a> DrivenAnimals<'a> {
    pub fn of(steering: &Steering<'_>, animals: &'a [(usize, DVec2)]) -> Self {
        let centroid = plane::mean(animals.iter().map(|&(row, _)| steering.agents.point(row)));
        let direction =
            animals.iter().map(|&(_, direction)| direction).sum::<DVec2>().normalize_or(DVec2::X);
        Self { animals, centroid, direction }
    }

    /// Each shepherd takes the sector of the arc on its own side, so that their paths do not cross.
    pub fn drive(&self, steering: &mut Steering<'_>, drivers: &mut [usize], fear: f64) {
        let side =
            |row: usize| (steering.agents.point(row) - self.centroid).perp_dot(self.direction);
        drivers.sort_by(|&a, &b| side(a).total_cmp(&side(b)));
        let sector = ARC_RADIANS / drivers.len() as f64;
        let weave =
            plane::direction(std::f64::consts::TAU * steering.time / WEAVE_PERIOD_SECONDS).y;
        for (index, &row) in drivers.iter().enumerate() {
            self.steer_to_post(
                steering,
                row,
                fear,
                sector * (index as f64 + 0.5 + 0.35 * weave) - ARC_RADIANS / 2.0,
            );
        }
    }

    /// Sends a shepherd round the animals to its post, at `angle` from straight behind them.
    pub fn steer_to_post(&self, steering: &mut Steering<'_>, row: usize, fear: f64, angle: f64) {
        let (point, mesh) = (steering.agents.point(row), steering.mesh(row));
        let (outward, from_centroid) = (point - self.centroid).normalize_and_length();
        let post = plane::direction(angle).rotate(-self.direction);
        let turn = plane::angle_of(DVec2::new(outward.dot(post), outward.perp_dot(post)));
        let flanking = plane::ease(turn.abs() / FLANKING_STEP_RADIANS - 0.7);
        let bearing = plane::direction(turn.clamp(-FLANKING_STEP_RADIANS, FLANKING_STEP_RADIANS))
            .rotate(outward);
        let clearance =
            fear * (DRIVING_FEAR_SHARE + (FLANKING_FEAR_SHARE - DRIVING_FEAR_SHARE) * flanking);
        let (distance, nearest) = self.post_distance(steering, bearing, clearance);
        let spot = steering.agents.feet(nearest);
        let mut goal = Point::on(self.centroid + bearing * distance, spot.z());
        // A post beyond a wall from the animals would move none of them.
        if let Some(start) = mesh.nearest_mesh_point(spot, None) {
            let ray = mesh.raycast_from(start, goal.xy());
            let is_hidden = !ray.is_clear() && (flanking < 0.5 || !mesh.contains(goal));
            goal = if is_hidden { mesh.point_of(ray.end) } else { goal };
        }
        let Some(waypoint) = steering.next_waypoint(row, goal, None) else { return };
        let (traits, distance_left) =
            (steering.agents.traits(row), steering.path(row).distance_from(point));
        let velocity =
            (waypoint - point).normalize_or_zero() * (1.2 * distance_left).min(traits.speed);
        let facing = (from_centroid > 0.0).then(|| plane::angle_of(-outward).to_degrees());
        steering.desire(row, DesiredMotion::at(velocity).facing(facing));
    }

    /// How far from the centroid along `bearing` a post is clear of all animals, and the row of the
    /// animal nearest to that post.
    fn post_distance(
        &self,
        steering: &Steering<'_>,
        bearing: DVec2,
        clearance: f64,
    ) -> (f64, usize) {
        let reach = |&(row, _): &(usize, DVec2)| {
            let offset = steering.agents.point(row) - self.centroid;
            let aside = bearing.perp_dot(offset).abs();
            // If no animal is within `clearance` of the line, the animal nearest to the line
            // counts.
            let clear = (clearance * clearance - aside * aside).max(0.0).sqrt()
                - (aside - clearance).max(0.0);
            (offset.dot(bearing) + clear, row)
        };
        self.animals.iter().map(reach).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
    }
}
