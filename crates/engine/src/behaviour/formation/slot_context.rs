//! A formation's members and its ground, as slot assignment sees them.

use muster_geom::{DVec2, DiscGrid, Point, dvec2};
use muster_nav::Mesh;
use muster_nav::internal::{MeshPoint, SharedSearch};

use super::layout::SlotContext;
use super::trajectory::{self, FrameState, Trajectory};
use crate::goal::Task;
use crate::spec::Part;
use crate::state::{AgentView, GroupState};

/// A slot in a wall is moved to a free point within this many widths of the shape.
const MAX_SEARCH_WIDTHS: f64 = 4.0;
/// A slot this near to open ground, as beside a tree, stays: its member only steps aside.
const STEP_ASIDE_SPACINGS: f64 = 0.3;
/// A moved slot must not overlap another slot's disc of this radius.
const SLOT_RADIUS_SPACINGS: f64 = 0.45;

pub(super) struct MembersOnGround<'a, P> {
    agents: AgentView<'a>,
    tasks: &'a [Task],
    members: &'a [usize],
    is_squad: bool,
    /// The mesh and the formation's centre on that mesh; none while the formation has a trajectory.
    ground: Option<(&'a Mesh, MeshPoint)>,
    frame: FrameState,
    spacing: f64,
    slot_to_world: P,
}

pub(super) fn slot_context_of<'a>(
    (agents, tasks): (AgentView<'a>, &'a [Task]),
    (members, is_squad): (&'a [usize], bool),
    mesh: &'a Mesh,
    trajectory: Option<&'a Trajectory>,
    frame: FrameState,
    spacing: f64,
) -> impl SlotContext {
    let centre = trajectory.is_none().then(|| centre_of(agents, members, frame));
    let ground = centre.and_then(|centre| Some((mesh, mesh.nearest_mesh_point(centre, None)?)));
    MembersOnGround {
        agents,
        tasks,
        members,
        is_squad,
        ground,
        frame,
        spacing,
        slot_to_world: trajectory::slot_to_world(trajectory, frame),
    }
}

/// The z of the members' lowest feet and highest head.
pub(super) fn span_of(agents: AgentView<'_>, group: &GroupState) -> [f64; 2] {
    let heights = group.members.iter().map(|&row| agents.xyz(row).z);
    let [low, high] = heights.fold([f64::MAX, f64::MIN], |[low, high], z| {
        [if z < low { z } else { low }, if z > high { z } else { high }]
    });
    [low, high + group.traits.height]
}

/// The frame's centre, on the frame's storey or else on the nearest member's.
pub(super) fn centre_of(agents: AgentView<'_>, members: &[usize], frame: FrameState) -> Point {
    let centre = frame.pose.centre;
    if frame.z.is_some() {
        return Point::on(centre, frame.z);
    }
    let to_centre = |row: usize| agents.point(row).distance_squared(centre);
    Point::on(
        centre,
        members
            .iter()
            .min_by(|&&a, &&b| to_centre(a).total_cmp(&to_centre(b)))
            .map(|&row| agents.xyz(row).z),
    )
}

impl<P: Fn(DVec2) -> DVec2> SlotContext for MembersOnGround<'_, P> {
    /// A member that is away on its own order counts as standing in its slot, which reserves the
    /// slot.
    fn member_points(&self, slots: &[DVec2]) -> Vec<DVec2> {
        let point = |(&row, &slot): (&usize, &DVec2)| {
            if self.tasks[row].is_in_ranks(self.is_squad) {
                self.agents.point(row)
            } else {
                self.to_world(slot)
            }
        };
        self.members.iter().zip(slots).map(point).collect()
    }

    fn roles(&self) -> Vec<Option<Part>> {
        self.members.iter().map(|&row| self.agents.role(row)).collect()
    }

    fn to_world(&self, slot: DVec2) -> DVec2 {
        (self.slot_to_world)(slot)
    }

    fn to_frame(&self, point: DVec2) -> DVec2 {
        self.frame.pose.offset_of(point)
    }

    /// Slots in or behind a wall move to the nearest free points of the same grid of ranks and
    /// files.
    fn fit(&self, slots: &mut [DVec2]) {
        let Some((mesh, centre)) = self.ground else { return };
        let (region, z) = (mesh.region_of(centre), mesh.point_of(centre).z());
        let mut search = SharedSearch::new(mesh, centre, centre.point, None);
        let mut is_free = |slot: DVec2, slack: f64| {
            let point = self.to_world(slot);
            let max_length = 1.2 * centre.point.distance(point) + 2.0 * self.spacing;
            let nearby_open_point = || {
                mesh.nearest_mesh_point(Point::on(point, z), Some(region))
                    .filter(|near| near.point.distance(point) <= slack)
            };
            // A slot behind a small obstacle counts as free: the path to it is nearly straight.
            mesh.raycast_from(centre, point).is_clear()
                || nearby_open_point()
                    .is_some_and(|near| search.path(mesh, near, max_length).is_some())
        };
        let blocked: Vec<usize> = (0..slots.len())
            .filter(|&index| !is_free(slots[index], STEP_ASIDE_SPACINGS * self.spacing))
            .collect();
        let Some(&first) = blocked.first() else { return };
        let mut taken = DiscGrid::new(SLOT_RADIUS_SPACINGS * self.spacing);
        (0..slots.len())
            .filter(|index| blocked.binary_search(index).is_err())
            .for_each(|index| taken.add(slots[index], SLOT_RADIUS_SPACINGS * self.spacing));
        let origin = slots[first] - (slots[first] / self.spacing).round() * self.spacing;
        let (mut found, max_ring) =
            (Vec::new(), (MAX_SEARCH_WIDTHS * (slots.len() as f64).sqrt()) as i32 + 4);
        // Searches square rings outwards, and one ring more than is needed, to round the corners
        // off.
        let mut last_ring = max_ring;
        for ring in 0..=max_ring {
            if ring > last_ring {
                break;
            }
            let cells = (-ring..=ring).flat_map(|x| {
                (-ring..=ring)
                    .step_by(if x.abs() == ring { 1 } else { 2 * ring as usize })
                    .map(move |y| [x, y])
            });
            let candidates = cells.map(|[x, y]| origin + dvec2(x.into(), y.into()) * self.spacing);
            found.extend(candidates.filter(|&slot| taken.gap(slot) >= 0.0 && is_free(slot, 0.0)));
            if found.len() >= blocked.len() {
                last_ring = last_ring.min(ring + 1);
            }
        }
        found.sort_by(|a, b| {
            (a.abs().max_element() + 0.2 * a.length())
                .total_cmp(&(b.abs().max_element() + 0.2 * b.length()))
        });
        blocked.into_iter().zip(found).for_each(|(index, slot)| slots[index] = slot);
    }
}
