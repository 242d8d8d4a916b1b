//! Following a curve. Each agent keeps to its own lane beside the curve, so a crowd keeps its width.

use muster_geom::{Point, Random};

use super::move_order::{MoveOrder, MoveState};
use super::steering::Steering;
use crate::state::AgentView;

/// Keeps the random numbers for an agent's lane apart from its other random numbers.
const LANE_STREAM: u64 = 5;
/// An agent walks towards the point of its lane that is this far ahead.
const LOOKAHEAD_SECONDS: f64 = 1.2;

/// How far to the left of the order's curve each agent keeps; empty if the order has no curve. A crowd
/// takes its lanes in the order in which it stands, and a stream at random.
pub(super) fn lane_offsets(
    agents: AgentView<'_>,
    rows: &[usize],
    order: &MoveOrder,
    is_stream: bool,
) -> Vec<f32> {
    let (Some(width), Some(left)) = (order.width, order.left_at(0)) else { return Vec::new() };
    let offset_at = |share: f64| (width * (share - 0.5)) as f32;
    if is_stream {
        let draw = |&row: &usize| Random::keyed(&[agents.seed(row), LANE_STREAM]).unit();
        return rows.iter().map(draw).map(offset_at).collect();
    }
    let (mut members, mut offsets) = ((0..rows.len()).collect::<Vec<_>>(), vec![0.0; rows.len()]);
    let leftward = |member: usize| agents.point(rows[member]).dot(left);
    members.sort_by(|&a, &b| leftward(a).total_cmp(&leftward(b)));
    for (rank, member) in members.into_iter().enumerate() {
        offsets[member] = offset_at((rank as f64 + 0.5) / rows.len() as f64);
    }
    offsets
}

/// Passes the curve's points that the agent has come level with, and finds its lane beside the next.
pub(super) fn advance(steering: &mut Steering<'_>, row: usize, state: &mut MoveState) {
    let Some(width) = state.order.width else { return };
    let (agents, mesh) = (steering.agents, steering.mesh(row));
    let lookahead = LOOKAHEAD_SECONDS * agents.traits(row).speed;
    let lane_offset = f64::from(state.extras_mut().lane_offset);
    while let Some((&stop, left)) =
        state.order.via.get(state.leg as usize).zip(state.order.left_at(state.leg as usize))
    {
        let offset = agents.point(row) - stop.xy();
        // A crowd that starts on the curve does not first walk back to its beginning.
        let is_level = left.perp_dot(offset) < lookahead
            && offset.length() < width + 2.0 * lookahead + 2.0 * state.order.crowd_radius;
        let is_in_sight = || {
            let target = state.lane_point().unwrap_or(stop);
            agents.mesh_point(row).is_some_and(|start| mesh.has_line_of_sight(start, target))
        };
        if !(is_level && is_in_sight()) {
            // A point inside a building is skipped, and a lane ends at a wall.
            let lane_point = || {
                let end = mesh.raycast_from(mesh.locate(stop)?, stop.xy() + left * lane_offset).end;
                Some(Point::on(end.point, mesh.point_of(end).z()))
            };
            state.extras_mut().lane_point = state.lane_point().or_else(lane_point);
            if state.lane_point().is_some() {
                return;
            }
        }
        state.pass_stop();
        steering.clear_path(row);
    }
}
