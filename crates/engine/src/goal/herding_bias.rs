//! Herding biases: the direction in which each animal of a driven herd tends to move.

use muster_geom::{DVec2, Point, plane};
use muster_nav::Mesh;
use muster_nav::internal::MeshPoint;

use super::centroid::Centroid;
use super::pen::Pen;
use super::steering::Steering;
use super::swarm_progress::solo_velocity;

/// An animal this far from the herd's centroid is a stray to be fetched.
pub(crate) const STRAY_HERD_RADII: f64 = 1.8;
/// A stray this near to the herd's centroid has rejoined the herd.
pub(crate) const REJOINED_HERD_RADII: f64 = 1.2;
/// The herd is driven towards the point this far along the centroid's path to the pen.
const LEAD_HERD_RADII: f64 = 2.0;
/// An animal this deep inside the pen needs no more driving.
const PENNED_DEPTH_RADII: f64 = 3.0;
/// An animal this deep inside the pen has all the room that it needs.
const FULL_DEPTH_RADII: f64 = 8.0;

/// While more animals are to come, those in the pen keep this far from where they come in.
const ENTRANCE_ROOM_HERD_RADII: f64 = 2.0;

/// What a drive means to one animal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct HerdingBias {
    /// The unit vector along the animal's path: back to the herd for a stray, and else on with the
    /// herd.
    pub direction: DVec2,
    /// For an animal in the pen: the share of its speed at which it clears the way in for the rest.
    pub onward: DVec2,
    pub is_stray: bool,
    pub is_in_pen: bool,
    pub is_centroid_in_pen: bool,
    /// The velocity of an animal that follows its path alone.
    pub solo: Option<DVec2>,
    /// From 0 at the pen's edge to 1 well inside.
    pub depth_share: f64,
    /// The animal is not in the pen yet, and a path leads there.
    pub needs_driving: bool,
    /// How far a stray is from the herd, in the herd's radii; 0 for other animals.
    pub stray_radii: f64,
    /// The length of the rest of the animal's path, in metres.
    pub distance_left: f64,
}

impl HerdingBias {
    /// Damps the outward part of the velocity of an animal in the pen, fully at the pen's edge.
    pub fn kept_in_pen(&self, velocity: DVec2) -> DVec2 {
        if self.is_in_pen {
            velocity
                - self.direction * velocity.dot(self.direction).min(0.0) * (1.0 - self.depth_share)
        } else {
            velocity
        }
    }
}

/// Finds the herding bias of each animal of one herd during one step.
#[derive(Clone, Copy)]
pub(super) struct BiasFinder<'a> {
    pub pen: &'a Pen,
    centroid: Centroid,
    is_centroid_in_pen: bool,
    lead_point: Point,
    /// The herd was penned in the last step, so an animal counts as outside only beyond the edge.
    was_done: bool,
    /// The pen's middle on the last animal's mesh, if that point is inside the pen.
    inside: Option<(&'a Mesh, Option<MeshPoint>)>,
}

impl<'a> BiasFinder<'a> {
    pub fn new(pen: &'a mut Pen, centroid: Centroid, mesh: &Mesh, was_done: bool) -> Self {
        let lead_point = pen.lead_point(mesh, centroid.point, LEAD_HERD_RADII * centroid.radius);
        let is_centroid_in_pen = pen.depth(centroid.point.xy()) > 0.0;
        Self { pen, centroid, is_centroid_in_pen, lead_point, was_done, inside: None }
    }

    /// Also tells whether the animal is outside the pen with no path in.
    pub fn bias<'b: 'a>(
        &mut self,
        steering: &mut Steering<'b>,
        row: usize,
        bolts: bool,
    ) -> (HerdingBias, bool) {
        let (Self { pen, centroid, is_centroid_in_pen, lead_point, .. }, point) =
            (*self, steering.agents.point(row));
        let [min_depth, full_depth] = [PENNED_DEPTH_RADII, FULL_DEPTH_RADII]
            .map(|radii| radii * steering.agents.traits(row).radius);
        let [min_depth, full_depth] =
            [min_depth.min(0.3 * pen.middle_depth), full_depth.min(0.8 * pen.middle_depth)];
        let (depth, can_get_in) = (pen.depth(point), self.can_get_in(steering, row));
        let is_out = depth < if self.was_done { 0.0 } else { min_depth };
        let has_bolted = steering.tasks[row].swarm_progress_mut().is_some_and(|own| {
            own.has_broken_away =
                (own.has_broken_away || bolts) && can_get_in && depth < full_depth;
            own.has_broken_away
        });
        // Animals near the lead point are ahead of the herd, and are no strays.
        let from_herd = point.distance(centroid.point.xy()).min(point.distance(lead_point.xy()));
        let is_stray =
            depth < 0.0 && !is_centroid_in_pen && from_herd > REJOINED_HERD_RADII * centroid.radius;
        let goal = match () {
            () if depth > 0.0 || has_bolted => pen.middle,
            () if is_stray => centroid.point,
            () => lead_point,
        };
        let waypoint = steering.next_waypoint(row, goal, Some(centroid.radius));
        let direction =
            waypoint.map_or(DVec2::ZERO, |waypoint| (waypoint - point).normalize_or_zero());
        let onward = pen.entrance.filter(|_| depth > 0.0).map_or(DVec2::ZERO, |entrance| {
            let (away, distance) = (point - entrance).normalize_and_length();
            let room = (ENTRANCE_ROOM_HERD_RADII * centroid.radius)
                .min(2.0 * pen.middle.xy().distance(entrance));
            let inward = direction * (1.0 - plane::ease(depth / full_depth));
            (away + 1.5 * inward).normalize_or_zero() * plane::ease(4.0 * (1.0 - distance / room))
        });
        let bias = HerdingBias {
            direction,
            onward,
            is_stray: is_stray || (depth < 0.0 && is_centroid_in_pen),
            is_in_pen: depth > 0.0,
            is_centroid_in_pen,
            solo: waypoint.and_then(|waypoint| {
                solo_velocity(&mut steering.as_chunk().0, row, waypoint, has_bolted)
            }),
            depth_share: plane::ease(depth / full_depth),
            needs_driving: is_out && can_get_in,
            distance_left: steering.path(row).distance_from(point),
            stray_radii: if is_stray { from_herd / centroid.radius } else { 0.0 },
        };
        (bias, is_out && !can_get_in)
    }

    fn can_get_in<'b: 'a>(&mut self, steering: &Steering<'b>, row: usize) -> bool {
        let (mesh, pen) = (steering.mesh(row), self.pen);
        let find = || {
            (mesh, mesh.nearest_mesh_point(pen.middle, None).filter(|it| pen.depth(it.point) > 0.0))
        };
        let cached = self.inside.filter(|cached| std::ptr::eq(cached.0, mesh));
        let (_, inside) = *self.inside.insert(cached.unwrap_or_else(find));
        steering.agents.mesh_point(row).is_none_or(|mesh_point| {
            inside.is_some_and(|inside| {
                mesh.leads(mesh.region_of(mesh_point), mesh.region_of(inside))
            })
        })
    }
}
