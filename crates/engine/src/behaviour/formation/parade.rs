//! A formation's members and its ground, as the dealing of slots sees them.

use muster_geom::{DVec2, Point, dvec2};
use muster_nav::Mesh;
use muster_nav::internal::{MeshPoint, SharedSearch};

use super::march::{self, March, Stance};
use super::ranks::Parade;
use crate::goal::Task;
use crate::spec::Part;
use crate::state::AgentView;
use muster_geom::DiscGrid;

/// A slot in a wall is replaced from at most this many widths of the shape around it.
const SEARCH_WIDTHS: f64 = 4.0;
/// One that is within this many spacings of open ground, as beside a tree, only steps aside.
const STEP_ASIDE: f64 = 0.3;

pub(super) struct OnParade<'a, P> {
    agents: AgentView<'a>,
    tasks: &'a [Task],
    members: &'a [usize],
    /// The ground, if the formation stands, and its centre there.
    ground: Option<(&'a Mesh, MeshPoint)>,
    stance: Stance,
    spacing: f64,
    placer: P,
}

pub(super) fn on_parade<'a>(
    (agents, tasks): (AgentView<'a>, &'a [Task]),
    members: &'a [usize],
    mesh: &'a Mesh,
    march: Option<&'a March>,
    stance: Stance,
    spacing: f64,
) -> impl Parade {
    let centre = march.is_none().then(|| centre_of(agents, members, stance.pose.centre));
    let ground = centre.and_then(|centre| Some((mesh, mesh.nearest_mesh_point(centre, None)?)));
    OnParade {
        agents,
        tasks,
        members,
        ground,
        stance,
        spacing,
        placer: march::placer(march, stance),
    }
}

/// A point, on the storey of the member who is nearest to it.
pub(super) fn centre_of(agents: AgentView<'_>, members: &[usize], centre: DVec2) -> Point {
    let apart = |row: usize| agents.point(row).distance_squared(centre);
    Point::on(
        centre,
        members
            .iter()
            .min_by(|&&a, &&b| apart(a).total_cmp(&apart(b)))
            .map(|&row| agents.xyz(row).z),
    )
}

impl<P: Fn(DVec2) -> DVec2> Parade for OnParade<'_, P> {
    /// One who is away on its own order counts as standing in its slot, which keeps that free.
    fn points(&self, slots: &[DVec2]) -> Vec<DVec2> {
        let point = |(&row, &slot): (&usize, &DVec2)| {
            if self.tasks[row].is_with_group() { self.agents.point(row) } else { self.place(slot) }
        };
        self.members.iter().zip(slots).map(point).collect()
    }

    fn roles(&self) -> Vec<Option<Part>> {
        self.members.iter().map(|&row| self.agents.role(row)).collect()
    }

    fn place(&self, slot: DVec2) -> DVec2 {
        (self.placer)(slot)
    }

    fn offset(&self, point: DVec2) -> DVec2 {
        self.stance.pose.offset_of(point)
    }

    /// Those that lie in or behind a wall go to the nearest free points of the same ranks and files.
    fn fit(&self, slots: &mut [DVec2]) {
        let Some((mesh, centre)) = self.ground else { return };
        let (region, z) = (mesh.region_of(centre), mesh.point_of(centre).z());
        let mut search = SharedSearch::new(mesh, centre, centre.point, None);
        let mut is_free = |slot: DVec2, slack: f64| {
            let point = self.place(slot);
            let longest = 1.2 * centre.point.distance(point) + 2.0 * self.spacing;
            let beside = || {
                mesh.nearest_mesh_point(Point::on(point, z), Some(region))
                    .filter(|near| near.point.distance(point) <= slack)
            };
            // What is hidden only by something small is hardly farther off than it looks.
            mesh.raycast_from(centre, point).is_clear()
                || beside().is_some_and(|near| search.path(mesh, near, longest).is_some())
        };
        let lost: Vec<usize> = (0..slots.len())
            .filter(|&index| !is_free(slots[index], STEP_ASIDE * self.spacing))
            .collect();
        let Some(&first) = lost.first() else { return };
        let mut taken = DiscGrid::new(0.45 * self.spacing);
        (0..slots.len())
            .filter(|index| lost.binary_search(index).is_err())
            .for_each(|index| taken.add(slots[index], 0.45 * self.spacing));
        let origin = slots[first] - (slots[first] / self.spacing).round() * self.spacing;
        let (mut found, most) =
            (Vec::new(), (SEARCH_WIDTHS * (slots.len() as f64).sqrt()) as i32 + 4);
        // Frame by frame, and far enough beyond the last that is needed to round the corners off.
        let mut last_frame = most;
        for frame in 0..=most {
            if frame > last_frame {
                break;
            }
            let cells = (-frame..=frame).flat_map(|x| {
                (-frame..=frame)
                    .step_by(if x.abs() == frame { 1 } else { 2 * frame as usize })
                    .map(move |y| [x, y])
            });
            let points = cells.map(|[x, y]| origin + dvec2(x.into(), y.into()) * self.spacing);
            found.extend(points.filter(|&slot| taken.gap(slot) >= 0.0 && is_free(slot, 0.0)));
            if found.len() >= lost.len() {
                last_frame = last_frame.min(frame + 1);
            }
        }
        found.sort_by(|a, b| {
            (a.abs().max_element() + 0.2 * a.length())
                .total_cmp(&(b.abs().max_element() + 0.2 * b.length()))
        });
        lost.into_iter().zip(found).for_each(|(index, slot)| slots[index] = slot);
    }
}
